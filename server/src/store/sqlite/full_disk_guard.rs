//! Keeps the store usable on a nearly full disk.
//!
//! Copying the write-ahead log (WAL) into the database may need as much free space as the WAL takes. So the
//! WAL is emptied early, and the store stops growing while there is still enough space to delete runs.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::Connection;

use super::files::{file_size, wal_path};
use crate::store::{Result, StoreError};

const LOW_SPACE_BYTES: u64 = 64 << 20;
/// Bytes kept free for deleting runs, and for the files that opening the store creates.
const RESERVED_BYTES: u64 = 512 << 10;
const MAX_PAGES: u64 = u32::MAX as u64 - 1;

pub(super) fn available(path: &Path) -> u64 {
    let stats = fs4::statvfs(path).ok().filter(|stats| stats.total_space() > 0);
    // A file system that reports no size counts as unlimited.
    stats.map_or(u64::MAX, |stats| stats.available_space())
}

pub(super) struct DiskSpace {
    folder: PathBuf,
    wal: PathBuf,
    pub is_low: bool,
}

impl DiskSpace {
    pub(super) fn new(folder: &Path, database: &Path) -> Self {
        Self { folder: folder.to_owned(), wal: wal_path(database), is_low: false }
    }

    pub(super) fn prepare_to_grow(&mut self, db: &Connection) -> Result<()> {
        let (wal, free) = self.trim_wal(db);
        if wal > free {
            return Err(StoreError::Full);
        }
        let growth = (free < LOW_SPACE_BYTES).then(|| free.saturating_sub(RESERVED_BYTES + wal));
        Ok(self.limit_growth(db, growth)?)
    }

    /// Removes the limit on the database's size. Call before a write that grows only the write-ahead log.
    pub(super) fn remove_size_limit(&mut self, db: &Connection) -> Result<()> {
        self.trim_wal(db);
        Ok(self.limit_growth(db, None)?)
    }

    /// Empties the write-ahead log if it is large. Doing so sets the `busy_timeout` of `db` to 0.
    /// Returns the log's size and the free disk space, in bytes.
    pub(super) fn trim_wal(&self, db: &Connection) -> (u64, u64) {
        let measure = || (file_size(&self.wal), available(&self.folder));
        match measure() {
            (wal, free) if wal > free / 4 => {
                // Do not wait for readers, which would stall games. The next write tries again.
                db.busy_timeout(Duration::ZERO)
                    .and_then(|()| db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)"))
                    .ok();
                measure()
            }
            sizes => sizes,
        }
    }

    fn limit_growth(&mut self, db: &Connection, bytes: Option<u64>) -> rusqlite::Result<()> {
        let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, u64>(0));
        let pages = match bytes {
            Some(bytes) => pragma("page_count")? + bytes / pragma("page_size")?,
            None if self.is_low => MAX_PAGES,
            None => return Ok(()),
        };
        self.is_low = bytes.is_some();
        db.pragma_update(None, "max_page_count", pages)
    }
}

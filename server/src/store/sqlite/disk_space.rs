//! Keeps the store usable on a disk that is nearly full.
//!
//! A checkpoint may need as much room as the write-ahead log takes. So the log is emptied early, and the
//! store stops growing while there is still room to delete something.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::Connection;

use super::files::{log_of, size_of};
use crate::store::StoreError;

/// With more room than this, the store's size is not limited.
const AMPLE: u64 = 64 << 20;
/// Left free for deleting runs, and for the files that a start makes.
const RESERVE: u64 = 512 << 10;
const MOST_PAGES: u64 = u32::MAX as u64 - 1;

/// In bytes. A file system that does not say is taken to have room.
pub(super) fn available(path: &Path) -> u64 {
    let stats = fs4::statvfs(path).ok().filter(|stats| stats.total_space() > 0);
    stats.map_or(u64::MAX, |stats| stats.available_space())
}

pub(super) struct Space {
    folder: PathBuf,
    log: PathBuf,
    is_limited: bool,
}

impl Space {
    pub(super) fn new(folder: &Path, database: &Path) -> Self {
        Self { folder: folder.to_owned(), log: log_of(database), is_limited: false }
    }

    pub(super) fn is_low(&self) -> bool {
        self.is_limited
    }

    /// Before a write that may make the store larger.
    pub(super) fn prepare_to_grow(&mut self, db: &Connection) -> Result<(), StoreError> {
        let (log, free) = self.trim_log(db);
        if log > free {
            return Err(StoreError::Full);
        }
        let growth = (free < AMPLE).then(|| free.saturating_sub(RESERVE + log));
        Ok(self.limit_growth(db, growth)?)
    }

    /// Before a write that takes no new room, except in the log.
    pub(super) fn allow_reserve(&mut self, db: &Connection) -> Result<(), StoreError> {
        self.trim_log(db);
        Ok(self.limit_growth(db, None)?)
    }

    /// Returns the size of the log afterwards, and the room on the disk. It leaves no busy timeout set.
    pub(super) fn trim_log(&self, db: &Connection) -> (u64, u64) {
        let measure = || (size_of(&self.log), available(&self.folder));
        match measure() {
            (log, free) if log > free / 4 => {
                // Games must not wait for a reader. If there is one, the next write tries again.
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
            None if self.is_limited => MOST_PAGES,
            None => return Ok(()),
        };
        self.is_limited = bytes.is_some();
        db.pragma_update(None, "max_page_count", pages)
    }
}

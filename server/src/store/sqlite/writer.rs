//! Every write goes through here, and succeeds only once it is in a file that still exists.

use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use super::disk_space::Space;
use super::file_watch::{FileIds, FileWatch};
use super::files::{self, FILE};
use super::process_lock;
use super::process_lock::Owner;
use super::wal_flusher::Flusher;
use super::{Durability, OpenStoreError, backups, journal, schema};
use crate::store::{StoreError, StoredContent};

/// Another program's transaction is waited for this long.
const BUSY_WAIT: Duration = Duration::from_secs(3);
/// A log that has grown past its usual size, as it does during a backup, is cut back to this.
const LONGEST_LOG: u64 = 40 << 20;
const FILES_LOST: &str = "its data has been deleted, moved or replaced";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Write {
    /// Only journal rows. Backups see those by their numbers, which saves a page in nearly every commit.
    Append,
    Change,
    /// It takes no new room, so a disk that is nearly full allows it.
    NoGrowth,
}

pub(super) struct Writer {
    flusher: Option<Flusher>,
    watch: FileWatch,
    space: Space,
    /// When a write last failed because another program had the lock.
    found_busy: Option<Instant>,
    pub content: Option<StoredContent>,
    pub owner: Owner,
}

impl Writer {
    /// Makes or migrates the store if need be. The connection is to be dropped before the writer.
    pub(super) fn open(folder: &Path, durability: Durability) -> Result<(Self, Connection), OpenStoreError> {
        let path = folder.join(FILE);
        let io_error = |error| OpenStoreError::writing(folder, error);
        let failed = |error| OpenStoreError::sqlite(&path, error);
        let _alone = process_lock::opening_lock(folder).map_err(io_error)?;
        files::move_stray_log(&path).map_err(io_error)?;
        if !path.exists() {
            files::create_private_file(&path).map_err(io_error)?;
        }
        let mut db = Connection::open(&path).map_err(failed)?;
        if db.is_readonly(rusqlite::MAIN_DB).map_err(failed)? {
            return Err(OpenStoreError::ReadOnly(path, "the file is read-only".into()));
        }
        let version = schema::checked_version(&db, &path)?;
        configure(&db, durability).map_err(failed)?;
        let space = Space::new(folder, &path);
        space.trim_log(&db);
        db.busy_timeout(BUSY_WAIT).map_err(failed)?;
        match version {
            0 => backups::warn_if_any(folder),
            old if old < schema::VERSION => backups::take_before_migration(&db, folder),
            _ => {}
        }
        schema::migrate(&mut db, version, schema::MIGRATIONS).map_err(failed)?;
        // The first read in WAL mode opens the log, which must exist before it can be watched.
        db.execute_batch("PRAGMA schema_version").map_err(failed)?;

        let owner = Owner::register(folder).map_err(io_error)?;
        let watch = FileWatch::new(&path).map_err(io_error)?;
        let flusher = (durability == Durability::EverySecond).then(|| Flusher::start(watch.ids.clone()));
        Ok((Self { flusher, watch, space, found_busy: None, content: None, owner }, db))
    }

    pub(super) fn file_ids(&self) -> FileIds {
        self.watch.ids.clone()
    }

    /// Also keeps the write-ahead log from ruining a file that has replaced the database.
    pub(super) fn has_lost_its_files(&mut self, db: &Connection) -> bool {
        let is_lost = self.watch.is_lost();
        if is_lost && self.watch.ids.log_has_another_database() {
            // This empties the log into the file that the connection has open, wherever that is now.
            db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").ok();
        }
        is_lost
    }

    /// How many rows the journals' shared table may keep.
    pub(super) fn recent_rows(&self) -> i64 {
        if self.space.is_low() { journal::RECENT_ON_A_SMALL_DISK } else { journal::RECENT }
    }

    pub(super) fn transact<T>(
        &mut self,
        db: &mut Connection,
        write: Write,
        work: impl FnOnce(&Connection, &Self) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        if self.has_lost_its_files(db) {
            return Err(StoreError::Unreachable(FILES_LOST.into()));
        }
        match write {
            Write::NoGrowth => self.space.allow_reserve(db)?,
            Write::Append | Write::Change => self.space.prepare_to_grow(db)?,
        }
        let transaction = self.begin(db)?;
        let changes = transaction.total_changes();
        let result = work(&transaction, self)?;
        if write != Write::Append && transaction.total_changes() != changes {
            transaction.prepare_cached("UPDATE identity SET revision = random()")?.execute([])?;
        }
        transaction.commit()?;
        if self.has_lost_its_files(db) {
            return Err(StoreError::Failed(FILES_LOST.into()));
        }
        self.flusher.iter().for_each(Flusher::note_write);
        Ok(result)
    }

    fn begin<'db>(&mut self, db: &'db mut Connection) -> Result<rusqlite::Transaction<'db>, StoreError> {
        // While the lock stays taken, each queued request must not wait for it in turn.
        let was_busy = self.found_busy.take().is_some_and(|at| at.elapsed() < BUSY_WAIT);
        db.busy_timeout(if was_busy { Duration::ZERO } else { BUSY_WAIT })?;
        db.transaction_with_behavior(TransactionBehavior::Immediate).map_err(|error| {
            if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) {
                return error.into();
            }
            self.found_busy = Some(Instant::now());
            StoreError::Unreachable("another program has its store locked".into())
        })
    }
}

fn configure(db: &Connection, durability: Durability) -> rusqlite::Result<()> {
    db.set_prepared_statement_cache_capacity(48);
    // Where there is a flusher, a checkpoint here finds little left to do, and only starts the log afresh.
    let (synchronous, pages) =
        if durability == Durability::EveryCommit { ("FULL", 1000) } else { ("NORMAL", 8000) };
    db.execute_batch(&format!(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = {synchronous}; PRAGMA fullfsync = ON;
         PRAGMA wal_autocheckpoint = {pages}; PRAGMA journal_size_limit = {LONGEST_LOG};"
    ))
}

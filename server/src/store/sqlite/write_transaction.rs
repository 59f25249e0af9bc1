//! Runs write transactions, and checks before and after each that the store's files are still in place.

use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use super::file_watch::FileWatch;
use super::files::{self, DATABASE_FILE};
use super::full_disk_guard::DiskSpace;
use super::live_processes;
use super::live_processes::ProcessLock;
use super::wal_flusher::WalFlusher;
use super::{Durability, OpenStoreError, backups, journal, schema};
use crate::store::{Result, StoreError, StoredContent};

const BUSY_TIMEOUT: Duration = Duration::from_secs(3);
/// The write-ahead log is truncated to this size if it has grown larger, as it can during a backup.
const MAX_WAL_BYTES: u64 = 40 << 20;
const FILES_LOST: &str = "its data has been deleted, moved or replaced";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum WriteKind {
    /// A write that only adds journal rows. Backups notice new rows, so the store's revision need not change.
    Append,
    Change,
    /// Does not enlarge the database, and so is allowed on a nearly full disk.
    NoGrowth,
}

pub(super) struct Writer {
    flusher: Option<WalFlusher>,
    pub watch: FileWatch,
    space: DiskSpace,
    last_busy_at: Option<Instant>,
    pub content: Option<StoredContent>,
    pub owner: ProcessLock,
}

impl Writer {
    /// The caller must drop the returned `Connection` before it drops the `Writer`.
    pub(super) fn open(folder: &Path, durability: Durability) -> Result<(Self, Connection), OpenStoreError> {
        let path = folder.join(DATABASE_FILE);
        let io_error = |error| OpenStoreError::from_write_error(folder, error);
        let db_error = |error| OpenStoreError::from_sqlite(&path, error);
        let _opening_lock = live_processes::opening_lock(folder).map_err(io_error)?;
        files::move_orphaned_wal(&path).map_err(io_error)?;
        if !path.exists() {
            files::create_private_file(&path).map_err(io_error)?;
        }
        let mut db = Connection::open(&path).map_err(db_error)?;
        if db.is_readonly(rusqlite::MAIN_DB).map_err(db_error)? {
            return Err(OpenStoreError::ReadOnly(path, "the file is read-only".into()));
        }
        let version = schema::checked_version(&db, &path)?;
        configure(&db, durability).map_err(db_error)?;
        let space = DiskSpace::new(folder, &path);
        space.trim_wal(&db);
        db.busy_timeout(BUSY_TIMEOUT).map_err(db_error)?;
        match version {
            0 => backups::warn_if_backups_exist(folder),
            old if old < schema::VERSION => backups::take_before_migration(&db, folder),
            _ => {}
        }
        schema::migrate(&mut db, version, schema::MIGRATIONS).map_err(db_error)?;
        // The first read creates the WAL file, which must exist before it can be watched.
        db.execute_batch("PRAGMA schema_version").map_err(db_error)?;

        let owner = ProcessLock::register(folder).map_err(io_error)?;
        let watch = FileWatch::new(&path).map_err(io_error)?;
        let flusher = (durability == Durability::EverySecond).then(|| WalFlusher::start(watch.ids.clone()));
        Ok((Self { flusher, watch, space, last_busy_at: None, content: None, owner }, db))
    }

    /// Whether the store's files are gone. Empties the WAL if it could corrupt a replacement database.
    pub(super) fn files_are_lost(&mut self, db: &Connection) -> bool {
        let is_lost = self.watch.is_lost();
        if is_lost && self.watch.ids.wal_is_orphaned() {
            // The checkpoint writes to the original file, which the connection still has open.
            db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").ok();
        }
        is_lost
    }

    pub(super) fn max_recent_rows(&self) -> i64 {
        if self.space.is_low { journal::MAX_RECENT_ROWS_LOW_SPACE } else { journal::MAX_RECENT_ROWS }
    }

    pub(super) fn transact<T>(
        &mut self,
        db: &mut Connection,
        kind: WriteKind,
        work: impl FnOnce(&Connection, &Self) -> Result<T>,
    ) -> Result<T> {
        if self.files_are_lost(db) {
            return Err(StoreError::Unreachable(FILES_LOST.into()));
        }
        match kind {
            WriteKind::NoGrowth => self.space.remove_size_limit(db)?,
            WriteKind::Append | WriteKind::Change => self.space.prepare_to_grow(db)?,
        }
        let transaction = self.begin(db)?;
        let changes = transaction.total_changes();
        let result = work(&transaction, self)?;
        if kind != WriteKind::Append && transaction.total_changes() != changes {
            transaction.prepare_cached("UPDATE identity SET revision = random()")?.execute([])?;
        }
        transaction.commit()?;
        if self.files_are_lost(db) {
            return Err(StoreError::Failed(FILES_LOST.into()));
        }
        self.flusher.iter().for_each(WalFlusher::notify_write);
        Ok(result)
    }

    fn begin<'db>(&mut self, db: &'db mut Connection) -> Result<rusqlite::Transaction<'db>> {
        // After one timeout, fail at once for a while, so that queued requests do not each wait in turn.
        let was_busy = self.last_busy_at.take().is_some_and(|at| at.elapsed() < BUSY_TIMEOUT);
        db.busy_timeout(if was_busy { Duration::ZERO } else { BUSY_TIMEOUT })?;
        db.transaction_with_behavior(TransactionBehavior::Immediate).map_err(|error| {
            if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) {
                return error.into();
            }
            self.last_busy_at = Some(Instant::now());
            StoreError::Unreachable("another program has its store locked".into())
        })
    }
}

fn configure(db: &Connection, durability: Durability) -> rusqlite::Result<()> {
    db.set_prepared_statement_cache_capacity(48);
    // With `Durability::EverySecond`, a background thread runs checkpoints, so SQLite's own can be rare.
    let (synchronous, pages) =
        if durability == Durability::EveryCommit { ("FULL", 1000) } else { ("NORMAL", 8000) };
    db.execute_batch(&format!(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = {synchronous}; PRAGMA fullfsync = ON;
         PRAGMA wal_autocheckpoint = {pages}; PRAGMA journal_size_limit = {MAX_WAL_BYTES};"
    ))
}

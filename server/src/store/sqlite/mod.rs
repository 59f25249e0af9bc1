//! The default store: one SQLite file in WAL mode, which several processes may share.

mod backups;
mod error;
mod file_watch;
mod files;
mod full_disk_guard;
mod game_content;
pub(super) mod journal;
mod lease_cache;
mod live_processes;
mod prune_and_repair;
mod read_only;
mod run_leases_and_commits;
pub(super) mod schema;
mod summaries;
#[cfg(test)]
mod tests;
mod wal_flusher;
#[cfg(test)]
mod wal_reset_tests;
mod write_transaction;

use std::path::Path;

use backups::BackupThread;
pub use backups::{RestoreError, Restored, back_up, restore};
pub use error::OpenStoreError;
use files::DATABASE_FILE;
use lease_cache::LeaseCache;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, params, params_from_iter};
use write_transaction::{WriteKind, Writer};

use super::*;

/// How often the store syncs to disk, which bounds what a power cut loses. A process crash loses nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Durability {
    EverySecond,
    EveryCommit,
}

/// `writer` must drop last, because its lock tells other processes that the store is open.
pub struct SqliteStore {
    _backups: Option<BackupThread>,
    db: Connection,
    leases: LeaseCache,
    /// `None` if the store is read-only.
    writer: Option<Writer>,
}

impl SqliteStore {
    pub fn open(folder: &Path, durability: Durability) -> Result<Self, OpenStoreError> {
        let (writer, db) = Writer::open(folder, durability)?;
        let backups = BackupThread::start(folder, writer.watch.ids.clone());
        Ok(Self { _backups: Some(backups), db, leases: LeaseCache::default(), writer: Some(writer) })
    }

    /// Every write fails, and the folder is never changed. A missing store reads as empty.
    pub fn open_read_only(folder: &Path) -> Result<Self, OpenStoreError> {
        let path = folder.join(DATABASE_FILE);
        let failed = |error| OpenStoreError::from_sqlite(&path, error);
        let (db, version) = match path.try_exists() {
            Ok(false) => (Connection::open_in_memory().map_err(failed)?, 0),
            _ => read_only::open(&path)?,
        };
        if version < schema::VERSION {
            schema::add_missing_tables_in_memory(&db).map_err(failed)?;
        }
        Ok(Self { _backups: None, db, leases: LeaseCache::default(), writer: None })
    }

    pub fn open_or_read_only(folder: &Path, durability: Durability) -> Result<Self, OpenStoreError> {
        match Self::open(folder, durability) {
            Err(OpenStoreError::ReadOnly(..)) => Self::open_read_only(folder),
            opened => opened,
        }
    }

    pub fn exists(folder: &Path) -> bool {
        folder.join(DATABASE_FILE).exists()
    }

    /// Lists unfinished private runs, most recently played first.
    pub fn private_runs(folder: &Path) -> Result<Vec<RunCard>, OpenStoreError> {
        let cards = summaries::private_and_unfinished(&Self::open_read_only(folder)?.db);
        cards.map_err(|error| OpenStoreError::from_sqlite(&folder.join(DATABASE_FILE), error))
    }

    /// Runs `work` in one transaction. Fails if another process has a game open.
    pub(in crate::store) fn read_exclusively<T>(
        &mut self,
        work: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        self.write(WriteKind::NoGrowth, |db, writer| {
            let mut query = db.prepare("SELECT DISTINCT owner FROM runs WHERE owner IS NOT NULL")?;
            let owners: Vec<String> = query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
            if owners.iter().any(|owner| writer.owner.is_other_alive(owner)) {
                return Err(StoreError::Failed("a server is playing its games; stop that first".into()));
            }
            work(db)
        })
    }

    fn writer(&self) -> Result<&Writer> {
        self.writer.as_ref().ok_or_else(read_only_error)
    }

    fn write<T>(
        &mut self,
        kind: WriteKind,
        work: impl FnOnce(&Connection, &Writer) -> Result<T>,
    ) -> Result<T> {
        self.leases = LeaseCache::default();
        self.writer.as_mut().ok_or_else(read_only_error)?.transact(&mut self.db, kind, work)
    }
}

fn read_only_error() -> StoreError {
    StoreError::Unreachable("its data folder is read-only".into())
}

impl Drop for SqliteStore {
    fn drop(&mut self) {
        // If the database file was deleted or replaced, skip the WAL checkpoint, which could corrupt a new
        // file.
        if self.writer.as_mut().is_some_and(|writer| writer.files_are_lost(&self.db)) {
            self.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).ok();
        }
    }
}

impl Store for SqliteStore {
    fn acquire(&mut self, selector: &RunSelector) -> Result<Option<SavedRun>> {
        self.write(WriteKind::Change, |db, writer| run_leases_and_commits::acquire(db, writer, selector))
    }

    fn peek(&mut self, selector: &RunSelector) -> Result<Option<PeekedRun>> {
        Ok(run_leases_and_commits::peek(&self.db, selector)?)
    }

    fn commit(&mut self, batch: &[Commit]) -> Vec<Result<()>> {
        let only_appends = batch.iter().all(|commit| matches!(commit.change, Change::Append(_)));
        let kind = if only_appends { WriteKind::Append } else { WriteKind::Change };
        // Commits change no lease, so this is the one write that keeps the cache, and only if it succeeds.
        let mut leases = std::mem::take(&mut self.leases);
        let results = self.write(kind, |db, writer| {
            leases.clear_if_others_have_written(db)?;
            batch.iter().map(|it| run_leases_and_commits::apply_commit(db, writer, &mut leases, it)).collect()
        });
        match results {
            Ok(results) => {
                self.leases = leases;
                results
            }
            // Retry each commit alone, so that one game's corrupt page does not fail the others.
            Err(StoreError::Damaged(_)) if batch.len() > 1 => {
                batch.chunks(1).flat_map(|one| self.commit(one)).collect()
            }
            Err(error) => vec![Err(error); batch.len()],
        }
    }

    fn release(&mut self, lease: &RunLease) -> Result<()> {
        self.write(WriteKind::NoGrowth, |db, _| Ok(run_leases_and_commits::release(db, lease)?))
    }

    fn replay_page(&mut self, run: &RunId, skip: usize) -> Result<Vec<Vec<u8>>> {
        let mut query = self.db.prepare_cached(
            "SELECT chunk FROM replays JOIN runs ON run = key WHERE id = ? ORDER BY number LIMIT ? OFFSET ?",
        )?;
        let chunks = query.query_map(params![&*run.0, CHUNKS_PER_PAGE, skip], |row| row.get(0))?;
        Ok(chunks.collect::<Result<_, _>>()?)
    }

    fn list_runs(&mut self, query: &RunQuery, audience: Audience) -> Result<Vec<RunCard>> {
        summaries::read(&self.db, query, audience)
    }

    fn delete(&mut self, selector: &RunSelector) -> Result<Option<String>> {
        self.write(WriteKind::NoGrowth, |db, _| {
            let Some(found) = run_leases_and_commits::find(db, selector)? else { return Ok(None) };
            let run = run_leases_and_commits::delete(db, found.key)?;
            db.execute("DELETE FROM cards WHERE run = ?", [&run])?;
            db.execute("UPDATE history SET entry = NULL WHERE run = ?", [&run])?;
            Ok(Some(found.name))
        })
    }

    fn set_content(&mut self, content: StoredContent) {
        if let Some(writer) = &mut self.writer {
            writer.content = Some(content);
        }
    }

    fn maintenance(&mut self) -> Option<&mut dyn Maintenance> {
        self.writer.is_some().then_some(self)
    }
}

impl TextTables for SqliteStore {
    fn run_sql(&mut self, access: Access, sql: &str, params: &[Option<&str>]) -> Result<Vec<TextRow>> {
        let kind = match access {
            Access::Read => return run_sql(&self.db, sql, params),
            Access::Write => WriteKind::Change,
            Access::UrgentWrite => WriteKind::NoGrowth,
        };
        self.write(kind, |db, _| run_sql(db, sql, params))
    }
}

pub(super) fn run_sql(db: &Connection, sql: &str, params: &[Option<&str>]) -> Result<Vec<TextRow>> {
    let mut query = db.prepare_cached(sql)?;
    let columns = query.column_count();
    let rows = query.query_map(params_from_iter(params), |row| (0..columns).map(|i| row.get(i)).collect())?;
    Ok(rows.collect::<Result<_, _>>()?)
}

//! Backups and pruning.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};

use super::{FILE, OpenStoreError, SqliteStore, cards, schema};
use crate::store::StoreError;

impl SqliteStore {
    /// Copies the store as it is at one moment, while games go on. Returns how many runs it holds.
    pub fn back_up(folder: &Path, to: &Path) -> Result<u64, OpenStoreError> {
        let path = folder.join(FILE);
        fs::metadata(&path).map_err(|error| OpenStoreError::Io(path.clone(), error))?;
        let db = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_WRITE);
        let db = db.map_err(|error| OpenStoreError::Sqlite(path.clone(), error))?;
        schema::checked_version(&db, &path)?;

        let io_error = |error| OpenStoreError::Io(to.to_owned(), error);
        let name = std::path::absolute(to).map_err(io_error)?;
        let name = name.to_str().ok_or_else(|| io_error(io::Error::other("its name is not Unicode")))?;
        let mut private = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut private, 0o600);
        let file = private.write(true).create_new(true).open(to).map_err(io_error)?;
        let copied = db.execute("VACUUM INTO ?", [name]).and_then(|_| Connection::open(to));
        let runs = copied.and_then(|copy| copy.query_row("SELECT count(*) FROM runs", [], |row| row.get(0)));
        // Half a backup would pass for a whole one.
        let runs = runs
            .inspect_err(|_| _ = fs::remove_file(to))
            .map_err(|error| io_error(io::Error::other(error)))?;
        file.sync_all().map(|()| runs).map_err(io_error)
    }

    /// For reading it whole, in one transaction. It is refused while another process has a game open.
    pub(in crate::store) fn read_at_rest<T>(
        &mut self,
        work: impl FnOnce(&Connection) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.write(|db, owner| {
            let mut query = db.prepare("SELECT DISTINCT owner FROM runs WHERE owner IS NOT NULL")?;
            let holders: Vec<String> = query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
            if holders.iter().any(|holder| owner.is_another_and_alive(holder)) {
                return Err(StoreError::Failed("a server is playing its games; stop that first".into()));
            }
            work(db)
        })
    }

    pub fn exists(folder: &Path) -> bool {
        folder.join(FILE).exists()
    }

    /// Deletes the runs, ended or not, that no process has open and no one has played for so long.
    /// Their scores stay.
    pub fn prune(&mut self, unplayed_for: Duration) -> Result<usize, StoreError> {
        self.write(|db, owner| {
            let mut query = db.prepare("SELECT key, owner FROM runs WHERE played_at < unixepoch() - ?")?;
            let rows =
                query.query_map([unplayed_for.as_secs()], |row| <(i64, Option<String>)>::try_from(row))?;
            let mut old: Vec<_> = rows.collect::<Result<_, _>>()?;
            old.retain(|(_, holder)| {
                !holder.as_ref().is_some_and(|holder| owner.is_another_and_alive(holder))
            });
            for (key, _) in &old {
                cards::prune(db, &delete_run(db, *key)?)?;
            }
            Ok(old.len())
        })
    }
}

/// All but its card. Returns its id.
pub(super) fn delete_run(db: &Connection, key: i64) -> rusqlite::Result<String> {
    for table in ["snapshots", "journal", "marks", "replays"] {
        db.execute(&format!("DELETE FROM {table} WHERE run = ?"), [key])?;
    }
    db.execute("DELETE FROM players WHERE run = (SELECT id FROM runs WHERE key = ?)", [key])?;
    db.query_row("DELETE FROM runs WHERE key = ? RETURNING id", [key], |row| row.get(0))
}

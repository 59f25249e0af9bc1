//! The default store: one SQLite file in WAL mode, which several processes may share.

mod cards;
mod credentials;
mod flusher;
pub(super) mod journal;
mod owners;
mod reader;
mod schema;
#[cfg(test)]
mod tests;
mod upkeep;
#[cfg(test)]
mod wal_reset_tests;

use std::fs::File;
use std::io;
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use flusher::Flusher;
use owners::Owner;
use protocol::RunCard;
use rusqlite::{Connection, ErrorCode, OptionalExtension, TransactionBehavior, params};

use super::{
    Audience, CHUNKS_IN_A_PART, Change, Commit, Credential, Fold, Lease, Peeked, RunId, Saved, Shelf, Store,
    StoreError, Wanted,
};

const FILE: &str = "games.sqlite";

/// What a power cut may cost. A crash of the process costs nothing either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Durability {
    EverySecond,
    EveryCommit,
}

#[derive(Debug, thiserror::Error)]
pub enum OpenStoreError {
    #[error("Cannot use {0}: {1}.")]
    Io(PathBuf, io::Error),
    #[error("Cannot use {0}: {1}. It is left as it is.")]
    Sqlite(PathBuf, rusqlite::Error),
    #[error(
        "{0} is from a newer release of Torchbound, and is left as it is. Update, or choose another --data."
    )]
    Newer(PathBuf),
}

pub struct SqliteStore {
    flusher: Option<Flusher>,
    db: Connection,
    owner: Owner,
}

impl SqliteStore {
    pub fn open(folder: &Path, durability: Durability) -> Result<Self, OpenStoreError> {
        let path = folder.join(FILE);
        let io_error = |error| OpenStoreError::Io(folder.to_owned(), error);
        let _alone = owners::opening_lock(folder).map_err(io_error)?;
        create_privately(&path).map_err(io_error)?;
        let db = schema::open(&path, durability)?;
        let owner = Owner::register(folder).map_err(io_error)?;
        let flusher = (durability == Durability::EverySecond).then(|| Flusher::start(&path));
        Ok(Self { flusher, db, owner })
    }

    /// The cards of all the private runs that go on, the latest played first. It only reads.
    pub fn private_runs(folder: &Path) -> Result<Vec<RunCard>, OpenStoreError> {
        if !Self::exists(folder) {
            return Ok(Vec::new());
        }
        let path = folder.join(FILE);
        match reader::open(&path)? {
            (_, 0) => Ok(Vec::new()),
            (db, _) => {
                cards::private_and_unfinished(&db).map_err(|error| OpenStoreError::Sqlite(path, error))
            }
        }
    }

    fn write<T>(
        &mut self,
        work: impl FnOnce(&Connection, &Owner) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let attempt = || {
            let transaction = self.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let result = work(&transaction, &self.owner)?;
            transaction.commit()?;
            Ok(result)
        };
        let result = attempt();
        self.flusher.iter().for_each(Flusher::note_write);
        result
    }
}

impl Store for SqliteStore {
    fn claim(&mut self, wanted: &Wanted) -> Result<Option<Saved>, StoreError> {
        self.write(|db, owner| {
            let (query, key) = match wanted {
                Wanted::Named(name) => {
                    ("SELECT key, id, epoch, owner FROM runs WHERE name = ? AND status = 'playing'", name)
                }
                Wanted::Run(run) => ("SELECT key, id, epoch, owner FROM runs WHERE id = ?", &run.0),
            };
            let found = db
                .prepare_cached(query)?
                .query_row([&**key], |row| <(i64, String, u64, Option<String>)>::try_from(row));
            let Some((key, id, epoch, holder)) = found.optional()? else { return Ok(None) };
            if holder.is_some_and(|holder| owner.is_another_and_alive(&holder)) {
                return Err(StoreError::Taken);
            }
            let lease = Lease { run: RunId(id.into()), epoch: epoch + 1 };
            // Opening counts as playing: after a crash, no fold is left to say so, and pruning would strike.
            db.execute(
                "UPDATE runs SET epoch = ?, owner = ?, played_at = unixepoch() WHERE key = ?",
                params![lease.epoch, owner.id(), key],
            )?;
            load(db, key, lease).map(Some)
        })
    }

    fn peek(&mut self, wanted: &Wanted) -> Result<Option<Peeked>, StoreError> {
        let mut query = self.db.prepare_cached(
            "SELECT id, name, status <> 'playing', blob FROM runs LEFT JOIN snapshots ON run = key
             WHERE name = ? AND status = 'playing' OR id = ?",
        )?;
        let found = query.query_row(wanted.keys(), |row| <(String, _, _, _)>::try_from(row)).optional()?;
        Ok(found.map(|(id, name, is_over, snapshot)| Peeked {
            run: RunId(id.into()),
            name,
            is_over,
            snapshot,
        }))
    }

    fn commit(&mut self, batch: &[Commit]) -> Vec<Result<(), StoreError>> {
        let together = self.write(|db, owner| batch.iter().map(|commit| apply(db, owner, commit)).collect());
        match together {
            Ok(results) => results,
            // One game's damaged page must not fail the others.
            Err(StoreError::Damaged(_)) if batch.len() > 1 => {
                batch.chunks(1).flat_map(|one| self.commit(one)).collect()
            }
            Err(error) => vec![Err(error); batch.len()],
        }
    }

    fn release(&mut self, lease: &Lease) -> Result<(), StoreError> {
        let release = "UPDATE runs SET owner = NULL WHERE id = ? AND epoch = ? RETURNING key";
        self.write(|db, _| {
            let key =
                db.query_row(release, params![&*lease.run.0, lease.epoch], |row| row.get(0)).optional()?;
            Ok(key.map_or(Ok(()), |key| journal::close(db, key))?)
        })
    }

    fn replay_part(&mut self, run: &RunId, skip: usize) -> Result<Vec<Vec<u8>>, StoreError> {
        let mut query = self.db.prepare_cached(
            "SELECT chunk FROM replays JOIN runs ON run = key WHERE id = ? ORDER BY number LIMIT ? OFFSET ?",
        )?;
        let chunks = query.query_map(params![&*run.0, CHUNKS_IN_A_PART, skip], |row| row.get(0))?;
        Ok(chunks.collect::<Result<_, _>>()?)
    }

    fn cards(&mut self, shelf: &Shelf, audience: Audience) -> Result<Vec<RunCard>, StoreError> {
        cards::read(&self.db, shelf, audience)
    }

    fn secret(&mut self, fresh: &str) -> Result<String, StoreError> {
        self.write(|db, _| {
            db.execute("INSERT INTO server SELECT ? WHERE NOT EXISTS (SELECT * FROM server)", [fresh])?;
            Ok(db.query_row("SELECT secret FROM server", [], |row| row.get(0))?)
        })
    }

    fn keepsake(&mut self, guest: &str) -> Result<Option<String>, StoreError> {
        Ok(self
            .db
            .query_row("SELECT keepsake FROM guests WHERE id = ?", [guest], |row| row.get(0))
            .optional()?)
    }

    fn keep(&mut self, guest: &str, keepsake: &str) -> Result<(), StoreError> {
        self.write(|db, _| {
            Ok(db.execute("REPLACE INTO guests VALUES (?, ?)", [guest, keepsake]).map(drop)?)
        })
    }

    fn credential(&mut self, hash: &str) -> Result<Option<Credential>, StoreError> {
        Ok(credentials::find(&self.db, hash)?)
    }

    fn credentials_of(&mut self, player: &str) -> Result<Vec<Credential>, StoreError> {
        Ok(credentials::of_player(&self.db, player)?)
    }

    fn add_credential(&mut self, credential: &Credential) -> Result<(), StoreError> {
        self.write(|db, _| Ok(credentials::add(db, credential)?))
    }

    fn revoke_credentials(&mut self, player: &str, except_hash: &str) -> Result<(), StoreError> {
        self.write(|db, _| Ok(credentials::revoke(db, player, except_hash)?))
    }

    fn delete(&mut self, wanted: &Wanted) -> Result<Option<String>, StoreError> {
        self.write(|db, _| {
            let query = "SELECT key, name FROM runs WHERE name = ? AND status = 'playing' OR id = ?";
            let found = db.query_row(query, wanted.keys(), |row| <(i64, String)>::try_from(row));
            let Some((key, name)) = found.optional()? else { return Ok(None) };
            db.execute("DELETE FROM cards WHERE run = ?", [upkeep::delete_run(db, key)?])?;
            Ok(Some(name))
        })
    }

    fn set_ban(&mut self, address: IpAddr, banned: bool) -> Result<bool, StoreError> {
        let change = if banned {
            "INSERT OR IGNORE INTO bans VALUES (?)"
        } else {
            "DELETE FROM bans WHERE address = ?"
        };
        self.write(|db, _| Ok(db.execute(change, [address.to_string()])? > 0))
    }

    fn is_banned(&mut self, address: IpAddr) -> Result<bool, StoreError> {
        Ok(self.db.prepare_cached("SELECT 1 FROM bans WHERE address = ?")?.exists([address.to_string()])?)
    }

    fn bans(&mut self) -> Result<Vec<IpAddr>, StoreError> {
        let mut query = self.db.prepare("SELECT address FROM bans")?;
        let texts: Vec<String> = query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        Ok(texts.iter().filter_map(|text| text.parse().ok()).collect())
    }
}

/// Where SQLite keeps the write-ahead log of a database.
fn log_of(database: &Path) -> PathBuf {
    let mut log = database.as_os_str().to_owned();
    log.push("-wal");
    log.into()
}

/// It will hold the secret behind the ssh host key. SQLite gives its other files the same mode.
fn create_privately(path: &Path) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // Closing a descriptor of a store that this process has open would take SQLite's locks away.
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

fn load(db: &Connection, key: i64, lease: Lease) -> Result<Saved, StoreError> {
    let snapshot = db.query_row("SELECT blob FROM snapshots WHERE run = ?", [key], |row| row.get(0))?;
    Ok(Saved { lease, snapshot, journal: journal::open(db, key)? })
}

/// The outer error ends the whole transaction. The inner one is this commit's alone, and wrote nothing.
fn apply(db: &Connection, owner: &Owner, commit: &Commit) -> Result<Result<(), StoreError>, StoreError> {
    let Commit { lease, change, card } = commit;
    if let Change::Create { name, .. } = change {
        let create = "INSERT INTO runs (id, name, owner) VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
        if db.prepare_cached(create)?.execute([&*lease.run.0, name, owner.id()])? == 0 {
            return Ok(Err(StoreError::Taken));
        }
    }
    let mut held =
        db.prepare_cached("SELECT key FROM runs WHERE id = ? AND epoch = ? AND owner IS NOT NULL")?;
    let Some(key) =
        held.query_row(params![&*lease.run.0, lease.epoch], |row| row.get::<_, i64>(0)).optional()?
    else {
        return Ok(Err(StoreError::Taken));
    };
    match change {
        Change::Append(rows) => journal::append(db, key, rows)?,
        Change::Create { first, .. } | Change::Fold(first) => fold(db, key, first)?,
    }
    card.iter().try_for_each(|card| cards::write(db, card))?;
    Ok(Ok(()))
}

fn fold(db: &Connection, key: i64, fold: &Fold) -> rusqlite::Result<()> {
    db.prepare_cached("UPDATE runs SET status = ?, played_at = unixepoch() WHERE key = ?")?
        .execute(params![fold.status_name(), key])?;
    db.prepare_cached("REPLACE INTO snapshots (run, blob) VALUES (?, ?)")?
        .execute(params![key, fold.snapshot])?;
    journal::empty(db, key)?;
    db.prepare_cached("INSERT INTO replays (run, chunk) VALUES (?, ?)")?
        .execute(params![key, fold.replay_chunk])?;
    Ok(())
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::Error::*;
        match (error.sqlite_error_code(), &error) {
            (Some(ErrorCode::DiskFull), _) => Self::Full,
            (Some(ErrorCode::DatabaseCorrupt | ErrorCode::ConstraintViolation), _)
            | (
                None,
                QueryReturnedNoRows
                | InvalidColumnType(..)
                | IntegralValueOutOfRange(..)
                | FromSqlConversionFailure(..),
            ) => Self::Damaged(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

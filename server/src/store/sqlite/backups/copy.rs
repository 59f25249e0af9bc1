use std::path::Path;
use std::{fs, io};

use rusqlite::Connection;

use crate::store::StoreError;
use crate::store::envelope::{self, EnvelopeError};
use crate::store::sqlite::journal::ALL_ROWS;
use crate::store::sqlite::{OpenStoreError, files};

#[derive(Debug, thiserror::Error)]
pub(super) enum CopyError {
    #[error("it is damaged ({0})")]
    Damaged(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<rusqlite::Error> for CopyError {
    fn from(error: rusqlite::Error) -> Self {
        match StoreError::from(error) {
            StoreError::Damaged(cause) => Self::Damaged(cause),
            other => Self::Io(io::Error::other(other)),
        }
    }
}

impl From<OpenStoreError> for CopyError {
    fn from(error: OpenStoreError) -> Self {
        match error {
            OpenStoreError::Damaged(_, cause) => Self::Damaged(cause),
            OpenStoreError::Io(_, error) => Self::Io(error),
            OpenStoreError::ReadOnly(_, why) => Self::Io(io::Error::other(why)),
            OpenStoreError::Full(_) => Self::Io(io::ErrorKind::StorageFull.into()),
            OpenStoreError::Sqlite(_, error) => error.into(),
            OpenStoreError::Unreleased(_) => {
                Self::Io(io::Error::other("it is not from any release of Torchbound"))
            }
            OpenStoreError::Newer(_) => {
                Self::Io(io::Error::other("it is from a newer release of Torchbound"))
            }
        }
    }
}

/// Writes and syncs a new file that only its owner can read. Returns a connection to the copy.
pub(super) fn write(db: &Connection, to: &Path) -> Result<Connection, CopyError> {
    let name = std::path::absolute(to)?;
    let name = name.to_str().ok_or_else(|| io::Error::other("its name is not Unicode"))?;
    let file = files::create_private_file(to)?;
    let copy = || {
        db.execute("VACUUM INTO ?", [name])?;
        file.sync_all()?;
        Ok(Connection::open(to)?)
    };
    // Delete a partial copy, which could be mistaken for a complete backup.
    copy().inspect_err(|_| _ = fs::remove_file(to))
}

pub(super) fn check(db: &Connection) -> Result<(), CopyError> {
    let verdict: String = db.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(CopyError::Damaged(verdict.replace('\n', " ")));
    }
    for (table, column) in [("snapshots", "blob"), (ALL_ROWS, "blob"), ("replays", "chunk")] {
        let mut query =
            db.prepare(&format!("SELECT id, name, {column} FROM {table} JOIN runs ON run = key"))?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            if envelope::decode(&row.get::<_, Vec<u8>>(2)?) == Err(EnvelopeError::Damaged) {
                let (run, game): (String, String) = (row.get(0)?, row.get(1)?);
                return Err(CopyError::Damaged(format!("run {run} of the game {game:?} fails its checksum")));
            }
        }
    }
    Ok(())
}

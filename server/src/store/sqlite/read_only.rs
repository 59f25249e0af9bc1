use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use url::Url;

use super::files::wal_path;
use super::{OpenStoreError, schema};

/// A reader has to wait only while another connection recovers or removes the WAL.
const BUSY_TIMEOUT: Duration = Duration::from_secs(1);
const LOCKLESS_VFS: &str = if cfg!(windows) { "win32-none" } else { "unix-none" };

/// Returns the connection and its schema version. Changes no files.
pub(super) fn open(path: &Path) -> Result<(Connection, usize), OpenStoreError> {
    let io_error = |error| OpenStoreError::Io(path.to_owned(), error);
    fs::metadata(path).map_err(io_error)?;
    let has_wal = wal_path(path).exists();
    // Opening creates a write-ahead log (WAL) if there is none. Removing it on close needs write access.
    let access = if has_wal { OpenFlags::SQLITE_OPEN_READ_ONLY } else { OpenFlags::SQLITE_OPEN_READ_WRITE };
    let db = match Connection::open_with_flags(path, access).and_then(probe) {
        Err(error) if is_shm_error(&error) => {
            let url = Url::from_file_path(std::path::absolute(path).map_err(io_error)?);
            open_without_shm(&url.map_err(|()| io_error(io::ErrorKind::InvalidFilename.into()))?, has_wal)
        }
        other => other,
    };
    let db = db.map_err(|error| OpenStoreError::from_sqlite(path, error))?;
    let version = schema::checked_version(&db, path)?;
    Ok((db, version))
}

/// Reads from the database so that any error shows now, since SQLite opens its files lazily.
fn probe(db: Connection) -> rusqlite::Result<Connection> {
    db.busy_timeout(BUSY_TIMEOUT)?;
    db.execute_batch("PRAGMA temp_store = MEMORY; PRAGMA schema_version")?;
    Ok(db)
}

/// Whether SQLite failed to create its shared-memory (`-shm`) file, which implies that no server is running.
fn is_shm_error(error: &rusqlite::Error) -> bool {
    use ErrorCode::*;
    matches!(error.sqlite_error_code(), Some(CannotOpen | ReadOnly | DiskFull | SystemIoFailure))
}

fn open_without_shm(file: &Url, has_wal: bool) -> rusqlite::Result<Connection> {
    // `immutable` mode ignores the write-ahead log (WAL), so if there is one, turn off file locking instead.
    let url = if has_wal { format!("{file}?vfs={LOCKLESS_VFS}") } else { format!("{file}?immutable=1") };
    let db = Connection::open_with_flags(url, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    db.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    probe(db)
}

//! Opens a store for reading only, even in a folder that cannot be written.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use url::Url;

use super::files::log_of;
use super::{OpenStoreError, schema};

/// A reader waits only while another connection recovers or removes the write-ahead log.
const BUSY_WAIT: Duration = Duration::from_secs(1);
const NO_LOCKS: &str = if cfg!(windows) { "win32-none" } else { "unix-none" };

/// Returns the connection and the version of its schema. The files are left as they were.
pub(super) fn open(path: &Path) -> Result<(Connection, usize), OpenStoreError> {
    let io_error = |error| OpenStoreError::Io(path.to_owned(), error);
    fs::metadata(path).map_err(io_error)?;
    let has_log = log_of(path).exists();
    // Only a connection that may write removes the empty log that opening makes.
    let access = if has_log { OpenFlags::SQLITE_OPEN_READ_ONLY } else { OpenFlags::SQLITE_OPEN_READ_WRITE };
    let db = match Connection::open_with_flags(path, access).and_then(probe) {
        Err(error) if cannot_share(&error) => {
            let url = Url::from_file_path(std::path::absolute(path).map_err(io_error)?);
            open_unshared(&url.map_err(|()| io_error(io::ErrorKind::InvalidFilename.into()))?, has_log)
        }
        other => other,
    };
    let db = db.map_err(|error| OpenStoreError::sqlite(path, error))?;
    let version = schema::checked_version(&db, path)?;
    Ok((db, version))
}

/// SQLite touches no file until the first read.
fn probe(db: Connection) -> rusqlite::Result<Connection> {
    db.busy_timeout(BUSY_WAIT)?;
    db.execute_batch("PRAGMA temp_store = MEMORY; PRAGMA schema_version")?;
    Ok(db)
}

/// Whether the `-shm` file could not be made. Any server that had the store open would have made it.
fn cannot_share(error: &rusqlite::Error) -> bool {
    use ErrorCode::*;
    matches!(error.sqlite_error_code(), Some(CannotOpen | ReadOnly | DiskFull | SystemIoFailure))
}

fn open_unshared(file: &Url, has_log: bool) -> rusqlite::Result<Connection> {
    // `immutable` ignores the log. In exclusive mode, SQLite reads it with an index in memory instead.
    let url = if has_log { format!("{file}?vfs={NO_LOCKS}") } else { format!("{file}?immutable=1") };
    let db = Connection::open_with_flags(url, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    db.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    probe(db)
}

use std::path::{Path, PathBuf};
use std::{fs, io};

use rusqlite::Connection;

use super::FOLDER;
use super::catalog::{Catalog, Summary};
use super::copy::{self, CopyError};
use crate::store::sqlite::files::{self, DATABASE_FILE};
use crate::store::sqlite::{live_processes, read_only};

const TEMP_FILE: &str = "restoring.tmp";

pub struct Restored {
    pub from: PathBuf,
    pub runs: u64,
    pub replaced: Option<PathBuf>,
    /// Newer backups that failed verification, each with the reason.
    pub skipped: Vec<(PathBuf, String)>,
}

#[derive(Debug, thiserror::Error)]
pub enum RestoreError {
    #[error("There is no automatic backup in {0}. Name a file, or the server's folder with --data.")]
    NoBackup(PathBuf),
    #[error("Cannot restore {0}: {1}. Nothing is changed; name another backup.")]
    BadBackup(PathBuf, String),
    #[error("A server has the store in {0} open. Stop it, or quit the game, and try again.")]
    InUse(PathBuf),
    #[error("Cannot restore into {0}: {1}.")]
    Io(PathBuf, io::Error),
}

/// Without a `file`, restores the latest automatic backup that passes verification.
pub fn restore(folder: &Path, file: Option<&Path>) -> Result<Restored, RestoreError> {
    let candidates = match file {
        Some(file) => vec![file.to_owned()],
        None => Catalog::read(folder).restore_order(),
    };
    let mut skipped = Vec::new();
    for from in candidates {
        match open_checked(&from) {
            Ok((backup, runs)) => {
                return Ok(Restored { replaced: install(backup, folder)?, from, runs, skipped });
            }
            Err(error) => skipped.push((from, error.to_string())),
        }
    }
    Err(match skipped.into_iter().next() {
        Some((file, why)) => RestoreError::BadBackup(file, why),
        None => RestoreError::NoBackup(folder.join(FOLDER)),
    })
}

fn open_checked(file: &Path) -> Result<(Connection, u64), CopyError> {
    let (db, version) = read_only::open(file)?;
    if version == 0 || !db.table_exists(None, "snapshots")? {
        return Err(io::Error::other("it is not a backup of Torchbound's").into());
    }
    copy::check(&db)?;
    let runs = Summary::of(&db)?.runs;
    Ok((db, runs))
}

/// Copies `backup` into `folder`, and only then moves the old store aside. Returns where the old store went.
fn install(backup: Connection, folder: &Path) -> Result<Option<PathBuf>, RestoreError> {
    let io_error = |error| RestoreError::Io(folder.to_owned(), error);
    let _opening_lock = live_processes::opening_lock(folder).map_err(io_error)?;
    if live_processes::any_is_alive(folder).map_err(io_error)? {
        return Err(RestoreError::InUse(folder.to_owned()));
    }
    let temp_file = folder.join(TEMP_FILE);
    fs::remove_file(&temp_file).ok();
    copy::write(&backup, &temp_file).map_err(|error| io_error(io::Error::other(error)))?;
    drop(backup);
    chown_to_folder_owner(folder, &[TEMP_FILE, live_processes::FOLDER, live_processes::OPENING_LOCK]);
    let replaced = files::move_aside(folder).map_err(io_error)?;
    fs::rename(&temp_file, folder.join(DATABASE_FILE)).map_err(io_error)?;
    files::sync_folder(folder);
    Ok(replaced)
}

/// Gives the files to the folder's owner, so that a server can still open a store that root restored.
#[cfg(unix)]
fn chown_to_folder_owner(folder: &Path, names: &[&str]) {
    use std::os::unix::fs::{MetadataExt, lchown};
    let Ok(owner) = fs::metadata(folder) else { return };
    for name in names {
        lchown(folder.join(name), Some(owner.uid()), Some(owner.gid())).ok();
    }
}

#[cfg(not(unix))]
fn chown_to_folder_owner(_: &Path, _: &[&str]) {}

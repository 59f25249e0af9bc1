//! Puts a backup in the store's place.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rusqlite::Connection;

use super::FOLDER;
use super::catalog::{Catalog, Summary};
use super::copy::{self, CopyError};
use crate::store::sqlite::files::{self, FILE};
use crate::store::sqlite::{process_lock, read_only};

/// The backup has this name in the data folder until it is whole.
const INCOMING: &str = "restoring.tmp";

pub struct Restored {
    pub from: PathBuf,
    pub runs: u64,
    /// The folder that now has the files that were replaced, if there were any.
    pub replaced: Option<PathBuf>,
    /// Automatic backups that were tried first, each with what is wrong with it.
    pub passed_over: Vec<(PathBuf, String)>,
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

/// Restores this file, or else the latest automatic backup that passes its check.
pub fn restore(folder: &Path, file: Option<&Path>) -> Result<Restored, RestoreError> {
    let candidates = match file {
        Some(file) => vec![file.to_owned()],
        None => Catalog::read(folder).in_order_of_preference(),
    };
    let mut passed_over = Vec::new();
    for from in candidates {
        match open_checked(&from) {
            Ok((backup, runs)) => {
                return Ok(Restored { replaced: install(backup, folder)?, from, runs, passed_over });
            }
            Err(error) => passed_over.push((from, error.to_string())),
        }
    }
    Err(match passed_over.into_iter().next() {
        Some((file, why)) => RestoreError::BadBackup(file, why),
        None => RestoreError::NoBackup(folder.join(FOLDER)),
    })
}

/// Also returns how many runs it holds.
fn open_checked(file: &Path) -> Result<(Connection, u64), CopyError> {
    let (db, version) = read_only::open(file)?;
    if version == 0 || !db.table_exists(None, "snapshots")? {
        return Err(io::Error::other("it is not a backup of Torchbound's").into());
    }
    copy::check(&db)?;
    let runs = Summary::of(&db)?.runs;
    Ok((db, runs))
}

/// The store is touched only once the copy is whole. Returns where its files went.
fn install(backup: Connection, folder: &Path) -> Result<Option<PathBuf>, RestoreError> {
    let io_error = |error| RestoreError::Io(folder.to_owned(), error);
    let _alone = process_lock::opening_lock(folder).map_err(io_error)?;
    if process_lock::any_is_alive(folder).map_err(io_error)? {
        return Err(RestoreError::InUse(folder.to_owned()));
    }
    let incoming = folder.join(INCOMING);
    fs::remove_file(&incoming).ok();
    copy::write(&backup, &incoming).map_err(|error| io_error(io::Error::other(error)))?;
    drop(backup);
    give_to_folders_owner(folder, &[INCOMING, process_lock::FOLDER, process_lock::OPENING_LOCK]);
    let replaced = files::move_aside(folder).map_err(io_error)?;
    fs::rename(&incoming, folder.join(FILE)).map_err(io_error)?;
    files::sync_folder(folder);
    Ok(replaced)
}

/// When root restores for a service, the service must still be able to open its files.
#[cfg(unix)]
fn give_to_folders_owner(folder: &Path, names: &[&str]) {
    use std::os::unix::fs::{MetadataExt, lchown};
    let Ok(owner) = fs::metadata(folder) else { return };
    for name in names {
        lchown(folder.join(name), Some(owner.uid()), Some(owner.gid())).ok();
    }
}

#[cfg(not(unix))]
fn give_to_folders_owner(_: &Path, _: &[&str]) {}

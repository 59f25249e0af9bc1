mod catalog;
mod copy;
mod restore;
mod scheduler;

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use catalog::{Catalog, Summary};
use copy::CopyError;
pub use restore::{RestoreError, Restored, restore};
use rusqlite::Connection;
pub(super) use scheduler::BackupThread;

use super::files::{self, DATABASE_FILE};
use super::{OpenStoreError, full_disk_guard, read_only};
use crate::store::RESTORE_ADVICE;

const FOLDER: &str = "backups";
/// Held while a backup is taken, since several processes may share the store.
const LOCK_FILE: &str = "backups.lock";
const PARTIAL_FILE: &str = "partial.tmp";
/// The latest copy that failed verification. It is never restored automatically.
const DAMAGED_FILE: &str = "damaged.copy";
const MIN_FREE_BYTES: u64 = 32 << 20;

/// Writes a consistent copy of the store, even while games are played. Returns the number of runs.
pub fn back_up(folder: &Path, to: &Path) -> Result<u64, OpenStoreError> {
    let path = folder.join(DATABASE_FILE);
    let (db, _) = read_only::open(&path)?;
    let runs = copy::write(&db, to).and_then(|copy| Ok(Summary::of(&copy)?.runs));
    runs.map_err(|error| match error {
        CopyError::Damaged(cause) => OpenStoreError::Damaged(path, cause),
        CopyError::Io(error) => OpenStoreError::Io(to.to_owned(), error),
    })
}

/// A failed backup is only logged, since a migration is atomic and so is safe to run without one.
pub(super) fn take_before_migration(db: &Connection, folder: &Path) {
    take_if_changed(db, folder).inspect_err(log_error).ok();
}

/// Call this when creating a store: any existing backups suggest that an earlier store was lost.
pub(super) fn warn_if_backups_exist(folder: &Path) {
    if !Catalog::read(folder).is_empty() {
        tracing::warn!(
            ?folder,
            "the store is new and empty, but an earlier one was backed up; {RESTORE_ADVICE}"
        );
    }
}

fn log_error(error: &CopyError) {
    match error {
        CopyError::Damaged(cause) => tracing::error!(
            how = cause,
            "the store is damaged, so no backup is taken and the earlier ones are kept; {RESTORE_ADVICE}"
        ),
        CopyError::Io(error) => tracing::warn!(%error, "no backup could be taken"),
    }
}

fn take_if_changed(db: &Connection, folder: &Path) -> Result<(), CopyError> {
    let store = Summary::of(db)?;
    // Never back up an empty store, since its backups would push out the useful older ones.
    if store.runs == 0 {
        return Ok(());
    }
    let lock = File::create(folder.join(LOCK_FILE))?;
    if lock.try_lock().is_err() {
        return Ok(());
    }
    let (backups, catalog) = (folder.join(FOLDER), Catalog::read(folder));
    let partial = backups.join(PARTIAL_FILE);
    fs::remove_file(&partial).ok();
    if catalog.is_up_to_date(&store) {
        return Ok(());
    }
    // Not recursive, so that a deleted data folder is not recreated.
    if !backups.is_dir() {
        files::private_folder().create(&backups)?;
    }
    make_space(db, &store, &catalog, &backups)?;
    let checked = copy::write(db, &partial).and_then(|copy| copy::check(&copy).and(Ok(Summary::of(&copy)?)));
    let summary = checked.inspect_err(|_| _ = fs::rename(&partial, backups.join(DAMAGED_FILE)))?;
    let file = backups.join(catalog.next_name(SystemTime::now()));
    fs::rename(&partial, &file)?;
    files::sync_folder(&backups);
    tracing::info!(?file, runs = summary.runs, "backed up the store");
    for expired in Catalog::read(folder).expired(&summary) {
        fs::remove_file(expired)?;
    }
    Ok(())
}

/// Deletes the store's oldest backups if that frees enough space. Always keeps the latest.
fn make_space(db: &Connection, store: &Summary, catalog: &Catalog, backups: &Path) -> Result<(), CopyError> {
    let needed = store.bytes + MIN_FREE_BYTES;
    if full_disk_guard::available(backups) >= needed {
        return Ok(());
    }
    let older = Vec::from_iter(catalog.backups_of(store).skip(1));
    if full_disk_guard::available(backups) + older.iter().map(|path| files::file_size(path)).sum::<u64>()
        < needed
    {
        let why = format!("it needs {} MiB free on the disk", needed.div_ceil(1 << 20));
        return Err(io::Error::new(io::ErrorKind::StorageFull, why).into());
    }
    copy::check(db)?;
    for oldest in older.iter().rev().take_while(|_| full_disk_guard::available(backups) < needed) {
        fs::remove_file(oldest)?;
    }
    Ok(())
}

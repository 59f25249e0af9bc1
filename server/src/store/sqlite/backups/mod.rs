//! Backups: those that are taken automatically, and those that are asked for.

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

use super::files::{self, FILE};
use super::{OpenStoreError, disk_space, read_only};
use crate::store::RESTORE_ADVICE;

const FOLDER: &str = "backups";
/// Held while a backup is taken, since several processes may share the store.
const LOCK: &str = "backups.lock";
/// A backup has this name until it is whole and checked.
const PARTIAL: &str = "partial.tmp";
/// The latest copy that failed its check. It is never restored automatically.
const DAMAGED: &str = "damaged.copy";
/// A backup is taken only if it leaves this much of the disk free.
const SPARE_ROOM: u64 = 32 << 20;

/// Copies the store as it is at one moment, while games go on. Returns how many runs it holds.
pub fn back_up(folder: &Path, to: &Path) -> Result<u64, OpenStoreError> {
    let path = folder.join(FILE);
    let (db, _) = read_only::open(&path)?;
    let runs = copy::write(&db, to).and_then(|copy| Ok(Summary::of(&copy)?.runs));
    runs.map_err(|error| match error {
        CopyError::Damaged(how) => OpenStoreError::Damaged(path, how),
        CopyError::Io(error) => OpenStoreError::Io(to.to_owned(), error),
    })
}

/// A migration is one transaction, so it goes ahead even if this fails.
pub(super) fn take_before_migration(db: &Connection, folder: &Path) {
    take_if_changed(db, folder).inspect_err(report).ok();
}

/// For a store that is about to be made.
pub(super) fn warn_if_any(folder: &Path) {
    if !Catalog::read(folder).is_empty() {
        tracing::warn!(
            ?folder,
            "the store is new and empty, but an earlier one was backed up; {RESTORE_ADVICE}"
        );
    }
}

fn report(error: &CopyError) {
    match error {
        CopyError::Damaged(how) => tracing::error!(
            how,
            "the store is damaged, so no backup is taken and the earlier ones are kept; {RESTORE_ADVICE}"
        ),
        CopyError::Io(error) => tracing::warn!(%error, "no backup could be taken"),
    }
}

fn take_if_changed(db: &Connection, folder: &Path) -> Result<(), CopyError> {
    let store = Summary::of(db)?;
    // An emptied store must not take the place of its backups.
    if store.runs == 0 {
        return Ok(());
    }
    let lock = File::create(folder.join(LOCK))?;
    if lock.try_lock().is_err() {
        return Ok(());
    }
    let (backups, catalog) = (folder.join(FOLDER), Catalog::read(folder));
    let partial = backups.join(PARTIAL);
    fs::remove_file(&partial).ok();
    if catalog.has_backed_up(&store) {
        return Ok(());
    }
    // Not recursive: a data folder that has been deleted must not come back.
    if !backups.is_dir() {
        files::private_folder().create(&backups)?;
    }
    make_room(db, &store, &catalog, &backups)?;
    let checked = copy::write(db, &partial).and_then(|copy| copy::check(&copy).and(Ok(Summary::of(&copy)?)));
    let summary = checked.inspect_err(|_| _ = fs::rename(&partial, backups.join(DAMAGED)))?;
    let file = backups.join(catalog.next_name(SystemTime::now()));
    fs::rename(&partial, &file)?;
    files::sync_folder(&backups);
    tracing::info!(?file, runs = summary.runs, "backed up the store");
    for surplus in Catalog::read(folder).surplus(&summary) {
        fs::remove_file(surplus)?;
    }
    Ok(())
}

/// Deletes the store's oldest backups if that makes enough room, but never its latest.
fn make_room(db: &Connection, store: &Summary, catalog: &Catalog, backups: &Path) -> Result<(), CopyError> {
    let needed = store.bytes + SPARE_ROOM;
    if disk_space::available(backups) >= needed {
        return Ok(());
    }
    let older = Vec::from_iter(catalog.backups_of(store).skip(1));
    if disk_space::available(backups) + older.iter().map(|path| files::size_of(path)).sum::<u64>() < needed {
        let why = format!("it needs {} MiB free on the disk", needed.div_ceil(1 << 20));
        return Err(io::Error::new(io::ErrorKind::StorageFull, why).into());
    }
    copy::check(db)?;
    for oldest in older.iter().rev().take_while(|_| disk_space::available(backups) < needed) {
        fs::remove_file(oldest)?;
    }
    Ok(())
}

//! Detects that the store's files were deleted, moved or replaced, which SQLite itself does not notice.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::files::{WAL_MODE, journal_mode, with_suffix};

/// The device and inode numbers that the store's files had when it was opened.
#[derive(Clone)]
pub(super) struct FileIds {
    pub database: PathBuf,
    ids: [(PathBuf, Option<(u64, u64)>); 3],
}

impl FileIds {
    pub(super) fn of(database: &Path) -> Self {
        let paths = ["", "-wal", "-shm"].map(|suffix| with_suffix(database, suffix));
        let ids = paths.map(|path| (path.clone(), file_id(&path)));
        Self { database: database.to_owned(), ids }
    }

    pub(super) fn are_in_place(&self) -> bool {
        self.ids.iter().all(|(path, id)| file_id(path) == *id)
    }

    /// Whether the database file was replaced and the WAL was not.
    pub(super) fn wal_is_orphaned(&self) -> bool {
        let [(database, database_id), (wal, wal_id), _] = &self.ids;
        file_id(database).is_some_and(|id| Some(id) != *database_id) && file_id(wal) == *wal_id
    }
}

#[cfg(unix)]
fn file_id(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    std::fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
}

/// File ids are not needed on Windows, where a file that SQLite has open cannot be deleted or moved.
#[cfg(not(unix))]
fn file_id(_: &Path) -> Option<(u64, u64)> {
    None
}

pub(super) struct FileWatch {
    pub ids: FileIds,
    /// This file must outlive every connection, since closing it would release SQLite's locks.
    database: File,
    was_lost: bool,
}

impl FileWatch {
    pub(super) fn new(database: &Path) -> io::Result<Self> {
        Ok(Self { ids: FileIds::of(database), database: File::open(database)?, was_lost: false })
    }

    pub(super) fn is_lost(&mut self) -> bool {
        let is_lost = !self.ids.are_in_place() || journal_mode(&self.database) != Some(WAL_MODE);
        let store = &self.ids.database;
        match (std::mem::replace(&mut self.was_lost, is_lost), is_lost) {
            (false, true) => tracing::error!(
                ?store,
                "the store's files have been deleted, moved, replaced or damaged, so every act is refused; \
                 put them back, or stop the server and run `torchbound restore`"
            ),
            (true, false) => tracing::info!(?store, "the store's files are back"),
            _ => {}
        }
        is_lost
    }
}

//! Detects that the store's files were deleted, moved, replaced or overwritten. SQLite would go on writing.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::files::{WAL_MODE, mode_of, with_suffix};

/// Which files the store's paths led to when it was opened.
#[derive(Clone)]
pub(super) struct FileIds {
    pub database: PathBuf,
    ids: [(PathBuf, Option<(u64, u64)>); 3],
}

impl FileIds {
    pub(super) fn of(database: &Path) -> Self {
        let ids = ["", "-wal", "-shm"].map(|suffix| with_suffix(database, suffix)).map(|path| {
            let id = id_of(&path);
            (path, id)
        });
        Self { database: database.to_owned(), ids }
    }

    pub(super) fn are_in_place(&self) -> bool {
        self.ids.iter().all(|(path, id)| id_of(path) == *id)
    }

    /// Whether another file has taken the database's name, and so would be opened with this store's log.
    pub(super) fn log_has_another_database(&self) -> bool {
        let [(database, database_id), (log, log_id), _] = &self.ids;
        id_of(database).is_some_and(|id| Some(id) != *database_id) && id_of(log) == *log_id
    }
}

#[cfg(unix)]
fn id_of(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    std::fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
}

/// Windows lets no one delete or move a file that SQLite has open.
#[cfg(not(unix))]
fn id_of(_: &Path) -> Option<(u64, u64)> {
    None
}

/// Notices when the store's files are deleted, moved, replaced or overwritten. SQLite would go on writing.
pub(super) struct FileWatch {
    pub ids: FileIds,
    /// Must outlive every connection to the database.
    database: File,
    was_lost: bool,
}

impl FileWatch {
    pub(super) fn new(database: &Path) -> io::Result<Self> {
        Ok(Self { ids: FileIds::of(database), database: File::open(database)?, was_lost: false })
    }

    /// Logs each change of the answer.
    pub(super) fn is_lost(&mut self) -> bool {
        let is_lost = !self.ids.are_in_place() || mode_of(&self.database) != Some(WAL_MODE);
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

//! Tracks which processes have the store open. Each process locks a file of its own, and writes that file's
//! name into `runs.owner`. A crash releases the lock, and so frees all of the process's runs at once.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::files;
use crate::secret;

pub(super) const FOLDER: &str = "owners";
pub(super) const OPENING_LOCK: &str = "games.lock";

pub(super) struct ProcessLock {
    folder: PathBuf,
    pub id: String,
    _lock: File,
}

/// Held while opening the store, so that two processes never migrate or clean up at the same time.
pub(super) fn opening_lock(data: &Path) -> io::Result<File> {
    files::private_folder().recursive(true).create(data.join(FOLDER))?;
    let lock = File::create(data.join(OPENING_LOCK))?;
    lock.lock().map(|()| lock)
}

/// Whether any process has the store open for writing. Call this while holding the opening lock.
pub(super) fn any_is_alive(data: &Path) -> io::Result<bool> {
    Ok(fs::read_dir(data.join(FOLDER))?.flatten().any(|entry| is_locked(&entry.path())))
}

impl ProcessLock {
    pub(super) fn register(data: &Path) -> io::Result<Self> {
        let (folder, id) = (data.join(FOLDER), secret::random());
        for stale in fs::read_dir(&folder)?.flatten().filter(|entry| !is_locked(&entry.path())) {
            fs::remove_file(stale.path()).ok();
        }
        let lock = File::create_new(folder.join(&id))?;
        lock.lock()?;
        Ok(Self { folder, id, _lock: lock })
    }

    pub(super) fn is_alive(&self, id: &str) -> bool {
        id == self.id || self.is_other_alive(id)
    }

    pub(super) fn is_other_alive(&self, id: &str) -> bool {
        id != self.id && id.bytes().all(|byte| byte.is_ascii_hexdigit()) && is_locked(&self.folder.join(id))
    }
}

impl Drop for ProcessLock {
    fn drop(&mut self) {
        fs::remove_file(self.folder.join(&self.id)).ok();
    }
}

/// Errors count as locked: wrongly blocking a run is safer than giving it two owners.
fn is_locked(path: &Path) -> bool {
    match File::open(path) {
        Ok(file) => file.try_lock_shared().is_err(),
        Err(error) => error.kind() != io::ErrorKind::NotFound,
    }
}

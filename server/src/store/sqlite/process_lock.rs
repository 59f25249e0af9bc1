//! Each process holds a lock on a file of its own, and marks its games with that file's name. A
//! crash frees the lock at once, and with it every game, at the cost of one descriptor in all.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::files;
use crate::secret;

pub(super) const FOLDER: &str = "owners";
pub(super) const OPENING_LOCK: &str = "games.lock";

pub(super) struct Owner {
    folder: PathBuf,
    id: String,
    _lock: File,
}

/// Keeps processes that start together from migrating, or tidying up after, each other.
pub(super) fn opening_lock(data: &Path) -> io::Result<File> {
    files::private_folder().recursive(true).create(data.join(FOLDER))?;
    let lock = File::create(data.join(OPENING_LOCK))?;
    lock.lock().map(|()| lock)
}

/// Whether any process has the store open for writing. The answer holds while the opening lock is held.
pub(super) fn any_is_alive(data: &Path) -> io::Result<bool> {
    Ok(fs::read_dir(data.join(FOLDER))?.flatten().any(|entry| is_locked(&entry.path())))
}

impl Owner {
    pub(super) fn register(data: &Path) -> io::Result<Self> {
        let (folder, id) = (data.join(FOLDER), secret::random());
        for left_by_a_crash in fs::read_dir(&folder)?.flatten().filter(|entry| !is_locked(&entry.path())) {
            fs::remove_file(left_by_a_crash.path()).ok();
        }
        let lock = File::create_new(folder.join(&id))?;
        lock.lock()?;
        Ok(Self { folder, id, _lock: lock })
    }

    pub(super) fn id(&self) -> &str {
        &self.id
    }

    /// Whether a run with this owner is open in any process, this one included.
    pub(super) fn is_alive(&self, id: &str) -> bool {
        id == self.id || self.is_another_and_alive(id)
    }

    pub(super) fn is_another_and_alive(&self, id: &str) -> bool {
        id != self.id && id.bytes().all(|byte| byte.is_ascii_hexdigit()) && is_locked(&self.folder.join(id))
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        fs::remove_file(self.folder.join(&self.id)).ok();
    }
}

/// In doubt it is: a game that stays taken is better than one with two owners.
fn is_locked(path: &Path) -> bool {
    match File::open(path) {
        Ok(file) => matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock | TryLockError::Error(_))),
        Err(error) => error.kind() != io::ErrorKind::NotFound,
    }
}

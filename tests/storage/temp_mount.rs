//! Mounts a temporary file system for the tests of full and read-only disks. Needs root.

use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::{TempDir, tempdir};

use super::*;

pub(super) struct Mount(TempDir);

impl Mount {
    pub(super) fn small_disk(mebibytes: u64) -> Option<Self> {
        Self::new(&["-t", "tmpfs", "-o", &format!("size={mebibytes}m"), "tmpfs"])
    }

    pub(super) fn read_only_view(folder: &Path) -> Option<Self> {
        Self::new(&["-o", "bind,ro", folder.to_str().unwrap()])
    }

    fn new(arguments: &[&str]) -> Option<Self> {
        let point = tempdir().unwrap();
        let arguments = [arguments, &[point.path().to_str().unwrap()]].concat();
        prerequisites::can_run("mount", &arguments, "the right to mount").then(|| Self(point))
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Mount {
    fn drop(&mut self) {
        Command::new("umount").arg("--lazy").arg(self.path()).stderr(Stdio::null()).status().ok();
    }
}

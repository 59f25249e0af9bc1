//! Without a sync on each commit, SQLite syncs its log only at a checkpoint, which a quiet game may
//! not reach for hours. This thread syncs it soon after every write, and keeps no commit waiting.

use std::fs::OpenOptions;
use std::path::Path;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::Duration;

/// Half of the promised second; the other half is for the disk.
const GATHER: Duration = Duration::from_millis(500);

pub(super) struct Flusher {
    written: SyncSender<()>,
}

impl Flusher {
    pub(super) fn start(database: &Path) -> Self {
        let mut log = database.as_os_str().to_owned();
        log.push("-wal");
        let (written, writes) = mpsc::sync_channel(1);
        thread::spawn(move || {
            for () in writes {
                // SQLite holds no lock on the log, so closing this descriptor takes none away.
                match OpenOptions::new().append(true).open(&log).and_then(|file| file.sync_data()) {
                    Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
                        tracing::warn!(%error, "the store's log could not be synced to disk");
                    }
                    _ => {}
                }
                thread::sleep(GATHER);
            }
        });
        Self { written }
    }

    pub(super) fn note_write(&self) {
        self.written.try_send(()).ok();
    }
}

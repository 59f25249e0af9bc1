//! Without a sync on each commit, SQLite syncs its log only at a checkpoint, which a quiet game may
//! not reach for hours. This thread syncs it soon after every write, and keeps no commit waiting.
//! It also does the bulk of each checkpoint, which would hold every game up for two more syncs.

use std::fs::{self, OpenOptions};
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use rusqlite::{Connection, OpenFlags};

use super::file_watch::FileIds;
use super::files::log_of;

/// Half of the promised second; the other half is for the disk.
const GATHER: Duration = Duration::from_millis(500);

/// The size of the log from which it is worth moving into the main file.
const LONG_LOG: u64 = 4 * 1024 * 1024;

pub(super) struct Flusher {
    written: SyncSender<()>,
}

impl Flusher {
    pub(super) fn start(files: FileIds) -> Self {
        let log = log_of(&files.database);
        let (written, writes) = mpsc::sync_channel(1);
        thread::spawn(move || {
            for () in writes {
                let began = Instant::now();
                // SQLite holds no lock on the log, so closing this descriptor takes none away.
                match OpenOptions::new().append(true).open(&log).and_then(|file| file.sync_data()) {
                    Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
                        tracing::warn!(%error, "the store's log could not be synced to disk");
                    }
                    _ => {}
                }
                if fs::metadata(&log).is_ok_and(|log| log.len() > LONG_LOG) && files.are_in_place() {
                    // If it fails, the store's own checkpoint does the work later.
                    let db = Connection::open_with_flags(&files.database, OpenFlags::SQLITE_OPEN_READ_WRITE);
                    db.and_then(|db| {
                        db.execute_batch("PRAGMA fullfsync = ON; PRAGMA wal_checkpoint(PASSIVE)")
                    })
                    .ok();
                }
                thread::sleep(GATHER.saturating_sub(began.elapsed()));
            }
        });
        Self { written }
    }

    pub(super) fn note_write(&self) {
        self.written.try_send(()).ok();
    }
}

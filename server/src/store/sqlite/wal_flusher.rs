//! A thread that syncs the write-ahead log (WAL) soon after each write, so that commits need not wait for the
//! disk. By itself SQLite syncs only at a WAL checkpoint, which can be hours away in a quiet game.
//!
//! The thread also does most of each WAL checkpoint, which would otherwise stall every game for two syncs.

use std::fs::{self, OpenOptions};
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use rusqlite::{Connection, OpenFlags};

use super::file_watch::FileIds;
use super::files::wal_path;

/// Half of the one second of play that a power cut may lose. The other half allows for the disk sync itself.
const MIN_SYNC_INTERVAL: Duration = Duration::from_millis(500);

const CHECKPOINT_BYTES: u64 = 4 * 1024 * 1024;

pub(super) struct WalFlusher {
    written: SyncSender<()>,
}

impl WalFlusher {
    pub(super) fn start(files: FileIds) -> Self {
        let wal = wal_path(&files.database);
        let (written, writes) = mpsc::sync_channel(1);
        thread::spawn(move || {
            for () in writes {
                let started = Instant::now();
                // Closing this descriptor is safe, because SQLite holds no lock on the WAL file.
                match OpenOptions::new().append(true).open(&wal).and_then(|file| file.sync_data()) {
                    Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
                        tracing::warn!(%error, "the store's log could not be synced to disk");
                    }
                    _ => {}
                }
                if fs::metadata(&wal).is_ok_and(|wal| wal.len() > CHECKPOINT_BYTES) && files.are_in_place() {
                    // If this checkpoint fails, SQLite's automatic checkpoint does the work later.
                    let db = Connection::open_with_flags(&files.database, OpenFlags::SQLITE_OPEN_READ_WRITE);
                    let checkpoint = "PRAGMA fullfsync = ON; PRAGMA wal_checkpoint(PASSIVE)";
                    db.and_then(|db| db.execute_batch(checkpoint)).ok();
                }
                thread::sleep(MIN_SYNC_INTERVAL.saturating_sub(started.elapsed()));
            }
        });
        Self { written }
    }

    pub(super) fn notify_write(&self) {
        self.written.try_send(()).ok();
    }
}

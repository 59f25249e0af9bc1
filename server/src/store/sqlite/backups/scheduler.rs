//! Backs an open store up at its start, daily and at its close, on a connection of its own.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, SystemTime};

use super::catalog::{Catalog, Summary};
use super::copy::CopyError;
use crate::store::sqlite::file_watch::FileIds;
use crate::store::sqlite::read_only;

const DAY: Duration = Duration::from_hours(24);
/// Pauses between looks double from the first to the longest, so that a new store's first game is
/// backed up soon.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_mins(5);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_hours(1);
/// A larger store is not backed up at its close, which would hold up the stop, but at its next start.
const LARGEST_AT_CLOSE: u64 = 64 << 20;
/// A backup that takes longer is abandoned if the process ends.
const CLOSE_WAIT: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
enum Occasion {
    Start,
    Daily,
    Close,
}

pub(in crate::store::sqlite) struct BackupThread {
    close: Sender<()>,
    /// Disconnects when the thread ends.
    ended: Receiver<()>,
}

impl BackupThread {
    pub(in crate::store::sqlite) fn start(folder: &Path, files: FileIds) -> Self {
        let ((close, closing), (running, ended)) = (mpsc::channel(), mpsc::channel());
        let job = Job { folder: folder.to_owned(), files };
        thread::spawn(move || {
            job.run(&closing);
            drop(running);
        });
        Self { close, ended }
    }
}

impl Drop for BackupThread {
    fn drop(&mut self) {
        self.close.send(()).ok();
        self.ended.recv_timeout(CLOSE_WAIT).ok();
    }
}

struct Job {
    folder: PathBuf,
    files: FileIds,
}

impl Job {
    fn run(&self, closing: &Receiver<()>) {
        let (mut occasion, mut pause) = (Occasion::Start, FIRST_PAUSE);
        loop {
            let outcome = self.back_up(occasion).inspect_err(super::report);
            let wait = if outcome.is_ok() { pause } else { PAUSE_AFTER_FAILURE };
            if closing.recv_timeout(wait) != Err(RecvTimeoutError::Timeout) {
                break;
            }
            (occasion, pause) = (Occasion::Daily, LONGEST_PAUSE.min(2 * pause));
        }
        self.back_up(Occasion::Close).inspect_err(super::report).ok();
    }

    fn back_up(&self, occasion: Occasion) -> Result<(), CopyError> {
        if !self.files.are_in_place() {
            return Ok(());
        }
        let (db, _) = read_only::open(&self.files.database)?;
        let (store, now) = (Summary::of(&db)?, SystemTime::now());
        let is_due = match occasion {
            Occasion::Start => true,
            Occasion::Daily => !Catalog::read(&self.folder).has_one_since(&store, now - DAY, now),
            Occasion::Close => store.bytes <= LARGEST_AT_CLOSE,
        };
        if is_due { super::take_if_changed(&db, &self.folder) } else { Ok(()) }
    }
}

use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, SystemTime};

use super::catalog::{Catalog, Summary};
use super::copy::CopyError;
use crate::store::sqlite::file_watch::FileIds;
use crate::store::sqlite::read_only;

const DAY: Duration = Duration::from_hours(24);
/// The first wait between backup checks, short so that a new store is backed up soon. Later waits double.
const MIN_INTERVAL: Duration = Duration::from_secs(1);
const MAX_INTERVAL: Duration = Duration::from_mins(5);
const RETRY_INTERVAL: Duration = Duration::from_hours(1);
/// A store larger than this is not backed up at shutdown, which would take too long.
const MAX_BYTES_AT_CLOSE: u64 = 64 << 20;
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
enum Trigger {
    Start,
    Daily,
    Close,
}

pub(crate) struct BackupThread {
    close: Sender<()>,
    /// This channel disconnects when the thread ends.
    ended: Receiver<()>,
}

impl BackupThread {
    pub(crate) fn start(folder: &Path, files: FileIds) -> Self {
        let ((close, closing), (running, ended)) = (mpsc::channel(), mpsc::channel());
        let folder = folder.to_owned();
        thread::spawn(move || {
            run(&folder, &files, &closing);
            drop(running);
        });
        Self { close, ended }
    }
}

impl Drop for BackupThread {
    fn drop(&mut self) {
        self.close.send(()).ok();
        self.ended.recv_timeout(CLOSE_TIMEOUT).ok();
    }
}

fn run(folder: &Path, files: &FileIds, closing: &Receiver<()>) {
    let (mut trigger, mut interval) = (Trigger::Start, MIN_INTERVAL);
    loop {
        let outcome = back_up(folder, files, trigger).inspect_err(super::log_error);
        let wait = if outcome.is_ok() { interval } else { RETRY_INTERVAL };
        if closing.recv_timeout(wait) != Err(RecvTimeoutError::Timeout) {
            break;
        }
        (trigger, interval) = (Trigger::Daily, MAX_INTERVAL.min(2 * interval));
    }
    back_up(folder, files, Trigger::Close).inspect_err(super::log_error).ok();
}

fn back_up(folder: &Path, files: &FileIds, trigger: Trigger) -> Result<(), CopyError> {
    if !files.are_in_place() {
        return Ok(());
    }
    let (db, _) = read_only::open(&files.database)?;
    let (store, now) = (Summary::of(&db)?, SystemTime::now());
    let is_due = match trigger {
        Trigger::Start => true,
        Trigger::Daily => !Catalog::read(folder).has_backup_since(&store, now - DAY, now),
        Trigger::Close => store.bytes <= MAX_BYTES_AT_CLOSE,
    };
    if is_due { super::take_if_changed(&db, folder) } else { Ok(()) }
}

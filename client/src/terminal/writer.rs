//! Writes to the terminal on a thread of its own, so that a terminal that stops reading blocks nothing else.

use std::io::{self, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use tokio::sync::watch;

enum Job {
    Write(Vec<u8>),
    /// Answered once all earlier bytes are written.
    Confirm(mpsc::Sender<()>),
}

#[derive(Clone)]
pub(super) struct Writer {
    jobs: mpsc::Sender<Job>,
    /// The number of writes that have yet to finish.
    pending: watch::Sender<usize>,
}

impl Writer {
    pub(super) fn spawn() -> Self {
        let ((jobs, queue), pending) = (mpsc::channel(), watch::Sender::new(0_usize));
        let writer = Self { jobs, pending: pending.clone() };
        thread::spawn(move || {
            for job in queue {
                match job {
                    Job::Write(bytes) => {
                        // Errors are ignored, because a closed window is detected when reading input.
                        let mut stdout = io::stdout().lock();
                        stdout.write_all(&bytes).and_then(|()| stdout.flush()).ok();
                        pending.send_modify(|count| *count -= 1);
                    }
                    Job::Confirm(done) => _ = done.send(()),
                }
            }
        });
        writer
    }

    pub(super) fn write(&self, bytes: Vec<u8>) {
        self.pending.send_modify(|count| *count += 1);
        self.jobs.send(Job::Write(bytes)).ok();
    }

    pub(super) fn is_idle(&self) -> bool {
        *self.pending.borrow() == 0
    }

    pub(super) async fn until_idle(&self) {
        self.pending.subscribe().wait_for(|&count| count == 0).await.ok();
    }

    /// Blocks until everything is written. Returns false if that takes longer than `limit`.
    pub(super) fn flush_within(&self, limit: Duration) -> bool {
        let (done, confirmed) = mpsc::channel();
        self.jobs.send(Job::Confirm(done)).is_ok() && confirmed.recv_timeout(limit).is_ok()
    }
}

//! The bounded queue from a game to one client's connection.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::mpsc::{self, error::TrySendError};
use tokio::task::coop::unconstrained;

use super::Outgoing;
use crate::save::replay_recorder::Frame;

/// The limit while the client's socket takes no more data.
const MAX_UNREAD_FRAMES: usize = 1024;
/// The limit otherwise. It is higher, since a connection's task that waits for a CPU is not the client's fault.
const MAX_FRAMES: usize = 16 * MAX_UNREAD_FRAMES;
/// No further frame is added to a write that has reached this size.
const MAX_WRITE_BYTES: usize = 16 * 1024;

pub(crate) struct QueueFull;

pub(crate) struct QueueSender {
    frames: mpsc::Sender<Outgoing>,
    is_blocked: Arc<AtomicBool>,
}

pub(crate) struct QueueReceiver {
    frames: mpsc::Receiver<Outgoing>,
    /// What ended the last batch of frames, and comes next.
    peeked: Option<Outgoing>,
    is_blocked: Arc<AtomicBool>,
}

pub(crate) fn send_queue() -> (QueueSender, QueueReceiver) {
    let ((sender, receiver), is_blocked) = (mpsc::channel(MAX_FRAMES), Arc::<AtomicBool>::default());
    let sender = QueueSender { frames: sender, is_blocked: is_blocked.clone() };
    (sender, QueueReceiver { frames: receiver, peeked: None, is_blocked })
}

impl QueueSender {
    /// A closed connection is not an error, because its last messages may still wait in the game's mailbox.
    /// Its `GameMsg::Disconnect` comes after them.
    pub(crate) fn try_send(&self, outgoing: Outgoing) -> Result<(), QueueFull> {
        let queued = MAX_FRAMES - self.frames.capacity();
        if queued >= MAX_UNREAD_FRAMES && self.is_blocked.load(Ordering::Relaxed) {
            return Err(QueueFull);
        }
        match self.frames.try_send(outgoing) {
            Ok(()) | Err(TrySendError::Closed(_)) => Ok(()),
            Err(TrySendError::Full(_)) => Err(QueueFull),
        }
    }
}

impl QueueReceiver {
    /// Safe to cancel.
    pub(crate) async fn recv(&mut self) -> Option<Outgoing> {
        match self.peeked.take() {
            None => self.frames.recv().await,
            peeked => peeked,
        }
    }

    /// `first`, and the frames that are queued straight behind it.
    pub(crate) fn batch_from(&mut self, first: Frame) -> Vec<Frame> {
        let (mut bytes, mut batch) = (first.len(), vec![first]);
        while bytes < MAX_WRITE_BYTES {
            match self.frames.try_recv().ok() {
                Some(Outgoing::Frame(frame)) => {
                    bytes += frame.len();
                    batch.push(frame);
                }
                other => {
                    self.peeked = other;
                    break;
                }
            }
        }
        batch
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.peeked.is_none() && self.frames.is_empty()
    }

    /// Runs a write to the client's socket, and lets the sender see whether it is blocked.
    pub(crate) async fn write<T>(&self, write: impl Future<Output = T>) -> T {
        // Unconstrained, so that yielding to other tasks is not mistaken for a full socket.
        let mut write = pin!(unconstrained(write));
        poll_fn(|context| {
            let poll = write.as_mut().poll(context);
            self.is_blocked.store(poll.is_pending(), Ordering::Relaxed);
            poll
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};

    use futures_util::FutureExt;

    use super::*;

    fn fill(sender: &QueueSender) -> usize {
        (0..).take_while(|_| sender.try_send(Outgoing::Redirect).is_ok()).count()
    }

    #[test]
    fn a_batch_has_the_queued_frames_up_to_its_size_or_a_close() {
        let ((sender, mut receiver), large) = (send_queue(), "x".repeat(MAX_WRITE_BYTES));
        let frames = ["a", &large, "b", "c"].map(|text| Outgoing::Frame(text.into()));
        assert!(frames.into_iter().chain([Outgoing::Redirect]).all(|it| sender.try_send(it).is_ok()));
        let mut next_batch = || match receiver.recv().now_or_never() {
            Some(Some(Outgoing::Frame(first))) => Ok(receiver.batch_from(first)),
            other => Err(matches!(other, Some(Some(Outgoing::Redirect)))),
        };
        assert_eq!(next_batch(), Ok(vec!["a".into(), large.as_str().into()]));
        assert_eq!(next_batch(), Ok(vec!["b".into(), "c".into()]));
        assert_eq!([next_batch(), next_batch()], [Err(true), Err(false)]);
    }

    #[test]
    fn only_a_blocked_socket_counts_against_the_client() {
        let (sender, receiver) = send_queue();
        receiver.write(pending::<()>()).now_or_never();
        assert_eq!(fill(&sender), MAX_UNREAD_FRAMES);
        receiver.write(ready(())).now_or_never();
        assert_eq!(fill(&sender), MAX_FRAMES - MAX_UNREAD_FRAMES);
    }
}

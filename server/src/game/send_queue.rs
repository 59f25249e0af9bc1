//! The bounded queue from a game to one client's connection. It is not a Tokio channel, because an empty one of
//! those takes 1.8 KiB, and gives its messages out one at a time.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;

use futures_util::task::AtomicWaker;
use tokio::task::coop::{cooperative, unconstrained};

use super::Outgoing;
use crate::save::replay_recorder::Frame;

/// The limit while the client's socket takes no more data.
const MAX_UNREAD_FRAMES: usize = 1024;
/// The limit otherwise. It is higher, since a connection's task that waits for a CPU is not the client's fault.
const MAX_FRAMES: usize = 16 * MAX_UNREAD_FRAMES;
/// No further frame is added to a write that has reached this size.
const MAX_WRITE_BYTES: usize = 16 * 1024;
/// The room that an empty queue keeps after a burst.
const IDLE_CAPACITY: usize = 16;

pub(crate) struct QueueFull;

pub(crate) struct QueueSender(Arc<Shared>);

pub(crate) struct QueueReceiver(Arc<Shared>);

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    receiver: AtomicWaker,
    is_blocked: AtomicBool,
}

#[derive(Default)]
struct Queue {
    messages: VecDeque<Outgoing>,
    /// Either end has been dropped.
    is_closed: bool,
}

pub(crate) fn send_queue() -> (QueueSender, QueueReceiver) {
    let shared = Arc::<Shared>::default();
    (QueueSender(shared.clone()), QueueReceiver(shared))
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl QueueSender {
    /// A closed connection is not an error, because its last messages may still wait in the game's mailbox.
    /// Its `GameMsg::Disconnect` comes after them.
    pub(crate) fn try_send(&self, outgoing: Outgoing) -> Result<(), QueueFull> {
        let limit = if self.0.is_blocked.load(Ordering::Relaxed) { MAX_UNREAD_FRAMES } else { MAX_FRAMES };
        match &mut *self.0.lock() {
            Queue { is_closed: true, .. } => {}
            Queue { messages, .. } if messages.len() >= limit => return Err(QueueFull),
            Queue { messages, .. } => messages.push_back(outgoing),
        }
        self.0.receiver.wake();
        Ok(())
    }
}

impl Drop for QueueSender {
    fn drop(&mut self) {
        self.0.lock().is_closed = true;
        self.0.receiver.wake();
    }
}

impl Drop for QueueReceiver {
    fn drop(&mut self) {
        self.0.lock().is_closed = true;
    }
}

impl QueueReceiver {
    /// `None` once the sender is gone and the queue is empty. Safe to cancel.
    pub(crate) async fn recv(&mut self) -> Option<Outgoing> {
        cooperative(poll_fn(|context| {
            self.0.receiver.register(context.waker());
            let mut queue = self.0.lock();
            match queue.messages.pop_front() {
                None if !queue.is_closed => {
                    queue.messages.shrink_to(IDLE_CAPACITY);
                    Poll::Pending
                }
                next => Poll::Ready(next),
            }
        }))
        .await
    }

    /// `first`, and the frames that are queued straight behind it.
    pub(crate) fn batch_from(&mut self, first: Frame) -> Vec<Frame> {
        let (mut bytes, mut batch, mut queue) = (first.len(), vec![first], self.0.lock());
        while bytes < MAX_WRITE_BYTES
            && let Some(Outgoing::Frame(frame)) =
                queue.messages.pop_front_if(|it| matches!(it, Outgoing::Frame(_)))
        {
            bytes += frame.len();
            batch.push(frame);
        }
        batch
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.lock().messages.is_empty()
    }

    /// Runs a write to the client's socket, and lets the sender see whether it is blocked.
    pub(crate) async fn write<T>(&self, write: impl Future<Output = T>) -> T {
        // Unconstrained, so that yielding to other tasks is not mistaken for a full socket.
        let mut write = pin!(unconstrained(write));
        poll_fn(|context| {
            let poll = write.as_mut().poll(context);
            self.0.is_blocked.store(poll.is_pending(), Ordering::Relaxed);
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
    fn the_receiver_gets_what_was_queued_before_it_learns_that_the_sender_is_gone() {
        let (sender, mut receiver) = send_queue();
        assert!(receiver.recv().now_or_never().is_none());
        assert!(sender.try_send(Outgoing::Redirect).is_ok());
        drop(sender);
        assert!(matches!(receiver.recv().now_or_never(), Some(Some(Outgoing::Redirect))));
        assert!(matches!(receiver.recv().now_or_never(), Some(None)));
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

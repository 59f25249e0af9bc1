//! The bounded queue from a game to one client's connection.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::mpsc::{self, error::TrySendError};
use tokio::task::coop::unconstrained;

use super::Outgoing;

/// The limit while the client's socket takes no more data.
const MAX_UNREAD_FRAMES: usize = 1024;
/// The limit otherwise. It is higher, since a connection's task that waits for a CPU is not the client's fault.
const MAX_FRAMES: usize = 16 * MAX_UNREAD_FRAMES;

pub(crate) struct QueueFull;

pub(crate) struct QueueSender {
    frames: mpsc::Sender<Outgoing>,
    is_blocked: Arc<AtomicBool>,
}

pub(crate) struct QueueReceiver {
    pub frames: mpsc::Receiver<Outgoing>,
    is_blocked: Arc<AtomicBool>,
}

pub(crate) fn send_queue() -> (QueueSender, QueueReceiver) {
    let ((sender, receiver), is_blocked) = (mpsc::channel(MAX_FRAMES), Arc::<AtomicBool>::default());
    let sender = QueueSender { frames: sender, is_blocked: is_blocked.clone() };
    (sender, QueueReceiver { frames: receiver, is_blocked })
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
    fn only_a_blocked_socket_counts_against_the_client() {
        let (sender, receiver) = send_queue();
        receiver.write(pending::<()>()).now_or_never();
        assert_eq!(fill(&sender), MAX_UNREAD_FRAMES);
        receiver.write(ready(())).now_or_never();
        assert_eq!(fill(&sender), MAX_FRAMES - MAX_UNREAD_FRAMES);
    }
}

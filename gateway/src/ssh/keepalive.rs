//! Notices a client that has stopped answering.
//!
//! The keepalives of russh start before sign-in, where OpenSSH takes one for a protocol error and exits.

use std::sync::Arc;
use std::time::Duration;

use russh::server::Handle;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use super::SILENCE;

const PROBE_EVERY: Duration = Duration::from_secs(5);

/// Clones watch the same connection.
#[derive(Clone, Default)]
pub(super) struct Keepalive {
    signed_in: Arc<Notify>,
    input: Arc<Notify>,
}

impl Keepalive {
    pub(super) fn start(&self) {
        self.signed_in.notify_one();
    }

    /// On a slow line, a probe waits behind the screen's bytes, and keys may come before its answer.
    pub(super) fn record_input(&self) {
        self.input.notify_waiters();
    }

    /// Returns once a client that has signed in has been silent for [`SILENCE`].
    pub(super) async fn expired(&self, connection: &Handle) {
        self.signed_in.notified().await;
        loop {
            sleep(PROBE_EVERY).await;
            let sign_of_life = async {
                // A handle cannot send a keepalive. A client refuses this request in the same way (RFC 4254, 7.1).
                tokio::select! {
                    _ = connection.cancel_forward_tcpip(String::new(), 0) => {}
                    () = self.input.notified() => {}
                }
            };
            if timeout(SILENCE - PROBE_EVERY, sign_of_life).await.is_err() {
                return;
            }
        }
    }
}

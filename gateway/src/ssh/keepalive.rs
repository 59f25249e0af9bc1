//! Detects an ssh client that has stopped answering.
//!
//! The russh library's keepalives are not used: they start before sign-in, which makes OpenSSH disconnect.

use std::sync::Arc;
use std::time::Duration;

use russh::server::Handle;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::session::PEER_TIMEOUT;

const PROBE_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Clone, Default)]
pub(super) struct Keepalive {
    signed_in: Arc<Notify>,
    input: Arc<Notify>,
}

impl Keepalive {
    pub(super) fn start(&self) {
        self.signed_in.notify_one();
    }

    /// Counts a key press as a sign of life, since on a slow connection our probe waits behind screen data.
    pub(super) fn record_input(&self) {
        self.input.notify_waiters();
    }

    /// Returns once a signed-in client has been silent for [`PEER_TIMEOUT`].
    pub(super) async fn expired(&self, connection: &Handle) {
        self.signed_in.notified().await;
        loop {
            sleep(PROBE_INTERVAL).await;
            let reply = async {
                // russh has no ping call, so send a request that a live client must refuse (RFC 4254, 7.1).
                tokio::select! {
                    _ = connection.cancel_forward_tcpip(String::new(), 0) => {}
                    () = self.input.notified() => {}
                }
            };
            if timeout(PEER_TIMEOUT - PROBE_INTERVAL, reply).await.is_err() {
                return;
            }
        }
    }
}

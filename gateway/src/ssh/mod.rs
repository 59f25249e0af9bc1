//! The ssh server. It offers only the game: no shell, command, subsystem or forwarding.

mod guest_session;
mod keepalive;
mod latency;
mod sign_in;
mod terminal_modes;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use keepalive::Keepalive;
use protocol::Failure;
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{HashAlg, PrivateKey};
use russh::server::Config;
use russh::{Disconnect, MethodKind, MethodSet};
use server::{Listener, Server};
use sign_in::SshHandler;
use socket2::SockRef;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::session::{CLOSE_TIMEOUT, PEER_TIMEOUT};

/// Gives a person time to check the server's fingerprint and to type their key's passphrase.
const SIGN_IN_TIMEOUT: Duration = Duration::from_secs(120);
/// Kept small, so that stale frames do not pile up on a slow connection.
const SEND_BUFFER_BYTES: usize = 32 * 1024;

struct Service {
    server: Server,
    config: Arc<Config>,
    /// Hashed with a guest's public key to derive that guest's secrets.
    identity_secret: [u8; 32],
    web_url: String,
}

/// Accepts ssh connections until the server stops. `web_url` is the web listener's URL, for invite links.
pub async fn serve_ssh(server: Server, listener: Listener, web_url: String) -> Result<(), Failure> {
    let key = PrivateKey::from(Ed25519Keypair::from_seed(&server.derive_secret("ssh host key").await?));
    tracing::info!(address = %listener.address(), host_key = %key.fingerprint(HashAlg::Sha256), "open to ssh");
    let identity_secret = server.derive_secret("ssh identities").await?;
    let service = Arc::new(Service { server, config: Arc::new(config(key)), identity_secret, web_url });
    tokio::spawn(async move {
        let shutdown = service.server.shutdown_token();
        while let Some((tcp, peer)) = shutdown.run_until_cancelled(listener.accept()).await {
            tokio::spawn(serve(service.clone(), tcp, peer));
        }
    });
    Ok(())
}

fn config(host_key: PrivateKey) -> Config {
    let mut config = Config::default();
    config.keys = vec![host_key];
    // Offering keyboard-interactive sign-in lets in clients that have no key. They are asked no questions.
    config.methods = MethodSet::from(&[MethodKind::PublicKey, MethodKind::KeyboardInteractive][..]);
    config.auth_rejection_time = Duration::ZERO;
    (config.max_channels, config.event_buffer_size, config.channel_buffer_size) = (4, 2, 16);
    config.window_size = 64 * 1024;
    config.inactivity_timeout = Some(SIGN_IN_TIMEOUT);
    config
}

async fn serve(service: Arc<Service>, mut tcp: TcpStream, peer: SocketAddr) -> Option<()> {
    let address = service.server.trust.tcp_client_address(&mut tcp, peer).await.ok()?;
    let permit = match service.server.accept_guest(address) {
        Ok(permit) => permit,
        Err(failure) => {
            let message = format!("{failure}\r\n");
            return timeout(CLOSE_TIMEOUT, tcp.write_all(message.as_bytes())).await.ok()?.ok();
        }
    };
    SockRef::from(&tcp).set_send_buffer_size(SEND_BUFFER_BYTES).ok();
    let (local_address, (opened_tx, opened_rx)) = (tcp.local_addr().ok()?, oneshot::channel());
    let keepalive = Keepalive::default();
    let handler = SshHandler::new(opened_tx, keepalive.clone());
    let start = russh::server::start_stream(service.config.clone(), tcp, handler);
    let (handle, connection) = timeout(PEER_TIMEOUT, start).await.ok()?.ok()?;

    let mut connection = std::pin::pin!(async {
        tokio::select! {
            _ = connection => {}
            () = keepalive.expired(&handle) => {}
        }
    });
    let opened = tokio::select! {
        _ = &mut connection => return None,
        () = service.server.shutdown_token().cancelled() => return None,
        opened = timeout(SIGN_IN_TIMEOUT, opened_rx) => opened.ok()?.ok()?,
    };
    let mut playing = std::pin::pin!(guest_session::serve(&service, &permit, opened, local_address));
    tokio::select! {
        // The connection has closed. Give the guest's session a moment to leave the game.
        _ = &mut connection => drop(timeout(CLOSE_TIMEOUT, playing).await),
        () = &mut playing => {
            if timeout(CLOSE_TIMEOUT, &mut connection).await.is_err() {
                let disconnect = handle.disconnect(Disconnect::ByApplication, String::new(), String::new());
                timeout(CLOSE_TIMEOUT, async { tokio::join!(disconnect, connection) }).await.ok();
            }
        }
    }
    Some(())
}

//! The game over ssh. There is nothing else there: no shell, command, subsystem or forwarding.

mod ansi;
mod channel;
mod handler;
mod keepalive;
mod latency;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use handler::Door;
use keepalive::Keepalive;
use protocol::Failure;
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{HashAlg, PrivateKey};
use russh::server::Config;
use russh::{Disconnect, MethodKind, MethodSet};
use server::{Listener, Server};
use socket2::SockRef;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::time::timeout;

/// Long enough to read a new host key's fingerprint, and type a passphrase.
const SIGN_IN_WAIT: Duration = Duration::from_secs(120);
const SILENCE: Duration = Duration::from_secs(20);
const LAST_WORDS: Duration = Duration::from_millis(500);
/// What a slow line has yet to carry is a picture that is already old, so little is let pile up.
const SEND_BUFFER: usize = 32 * 1024;

struct Service {
    server: Server,
    config: Arc<Config>,
    /// With a public key, it makes a guest's secret.
    identities: [u8; 32],
    /// Of the server's pages and sockets.
    web_url: String,
}

/// Takes connections until the server stops. `web_url` is its own socket's, from [`Listener::url`].
pub async fn serve_ssh(server: Server, listener: Listener, web_url: String) -> Result<(), Failure> {
    let key = PrivateKey::from(Ed25519Keypair::from_seed(&server.derive_secret("ssh host key").await?));
    tracing::info!(address = %listener.address(), host_key = %key.fingerprint(HashAlg::Sha256), "open to ssh");
    let identities = server.derive_secret("ssh identities").await?;
    let service = Arc::new(Service { server, config: Arc::new(config(key)), identities, web_url });
    tokio::spawn(async move {
        while let Some((tcp, peer)) =
            service.server.shutdown_token().run_until_cancelled(listener.accept()).await
        {
            tokio::spawn(serve(service.clone(), tcp, peer));
        }
    });
    Ok(())
}

fn config(host_key: PrivateKey) -> Config {
    let mut config = Config::default();
    config.keys = vec![host_key];
    // A client tries its keys first. The second way lets in whoever has none, and asks them nothing.
    config.methods = MethodSet::from(&[MethodKind::PublicKey, MethodKind::KeyboardInteractive][..]);
    config.auth_rejection_time = Duration::ZERO;
    (config.max_channels, config.event_buffer_size, config.channel_buffer_size) = (4, 2, 16);
    config.window_size = 64 * 1024;
    config.inactivity_timeout = Some(SIGN_IN_WAIT);
    config
}

async fn serve(service: Arc<Service>, mut tcp: TcpStream, peer: SocketAddr) -> Option<()> {
    let address = service.server.tcp_client_address(&mut tcp, peer).await.ok()?;
    let pass = match service.server.accept_guest(address) {
        Ok(pass) => pass,
        Err(why) => {
            return timeout(LAST_WORDS, tcp.write_all(format!("{why}\r\n").as_bytes())).await.ok()?.ok();
        }
    };
    SockRef::from(&tcp).set_send_buffer_size(SEND_BUFFER).ok();
    let (own_address, (opened, caller)) = (tcp.local_addr().ok()?, oneshot::channel());
    let keepalive = Keepalive::default();
    let start =
        russh::server::start_stream(service.config.clone(), tcp, Door::new(opened, keepalive.clone()));
    let (handle, connection) = timeout(SILENCE, start).await.ok()?.ok()?;

    let mut connection = std::pin::pin!(async {
        tokio::select! {
            _ = connection => {}
            () = keepalive.expired(&handle) => {}
        }
    });
    let caller = tokio::select! {
        _ = &mut connection => return None,
        () = service.server.shutdown_token().cancelled() => return None,
        caller = timeout(SIGN_IN_WAIT, caller) => caller.ok()?.ok()?,
    };
    let mut playing = std::pin::pin!(channel::serve(&service, &pass, caller, own_address));
    tokio::select! {
        // The channel has closed with it, which ends the game's side at once.
        _ = &mut connection => drop(timeout(LAST_WORDS, playing).await),
        () = &mut playing => {
            if timeout(LAST_WORDS, &mut connection).await.is_err() {
                let goodbye = handle.disconnect(Disconnect::ByApplication, String::new(), String::new());
                timeout(LAST_WORDS, async { tokio::join!(goodbye, connection) }).await.ok();
            }
        }
    }
    Some(())
}

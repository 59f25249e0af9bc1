//! What a gateway needs of the server, to run a client in this process for someone who is elsewhere.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::http::{HeaderMap, StatusCode};
use protocol::Failure;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::task_tracker::TaskTrackerToken;
use transport::Pipe;
use transport::tls::ServerKey;

use crate::connection;
use crate::connection::hello::Caller;
use crate::limits::address::{Pass, Source, Stage};
use crate::server::Shared;
use crate::{PeerInfo, PublicEndpoints, Server, net};

/// A balancer sends its header at once, while an ssh client may wait for the server to speak first.
const PROXY_HEADER_WAIT: Duration = Duration::from_secs(1);

/// Counts as one connection from a guest's own address, and holds a stopping server for their last words.
/// Clones count as the same one.
#[derive(Clone)]
pub struct GuestPermit {
    server: Arc<Shared>,
    source: Source,
    _counted: Arc<(Pass, TaskTrackerToken)>,
}

impl GuestPermit {
    /// Under all the limits of the guest's address, and through the same admission as a socket.
    pub fn connect(&self) -> Pipe {
        let (server, source, (wire, pipe)) = (self.server.clone(), self.source, Pipe::pair());
        self.server
            .connections
            .spawn(async move { connection::serve(&server, wire, Caller::Guest(source)).await });
        pipe
    }
}

impl Server {
    pub fn accept_guest(&self, address: IpAddr) -> Result<GuestPermit, Failure> {
        let (server, source) = (self.0.clone(), address.into());
        let counted = (server.gate.connect(source, Stage::Socket)?, server.connections.token());
        Ok(GuestPermit { server, source, _counted: Arc::new(counted) })
    }

    /// Who is behind a request for a socket, unless a page that may not connect has made it.
    pub fn websocket_client_address(
        &self,
        peer: PeerInfo,
        headers: &HeaderMap,
    ) -> Result<IpAddr, (StatusCode, &'static str)> {
        net::websocket_client_address(&self.0, peer, headers)
    }

    /// Whose connection this is. It takes a trusted balancer's PROXY header off the stream.
    pub async fn tcp_client_address(&self, tcp: &mut TcpStream, peer: SocketAddr) -> io::Result<IpAddr> {
        let (proxies, mut peer) = (&self.0.trusted_proxies, PeerInfo::new(tcp, peer)?);
        if net::is_proxy(proxies, peer.address) {
            timeout(PROXY_HEADER_WAIT, peer.read_proxy_header(tcp, proxies)).await.unwrap_or(Ok(()))?;
        }
        Ok(peer.address)
    }

    /// Whether a request has crossed the internet unencrypted, with no proxy that could have encrypted it.
    pub fn is_exposed(&self, peer: PeerInfo, headers: &HeaderMap) -> bool {
        peer.is_exposed(headers, &self.0.trusted_proxies)
    }

    /// The key that the server proves to those who reach it directly, unless it has a certificate instead.
    pub fn own_key(&self) -> Option<ServerKey> {
        self.0.own_key.get().copied().filter(|_| !self.endpoints().has_certificate)
    }

    pub fn needs_password(&self) -> bool {
        self.0.password.is_some()
    }

    pub fn endpoints(&self) -> &PublicEndpoints {
        &self.0.rules.endpoints
    }

    /// Whether other servers carry its games on when it stops.
    pub fn is_clustered(&self) -> bool {
        self.0.node.is_some()
    }

    pub fn shutdown_token(&self) -> &CancellationToken {
        &self.0.stopping
    }

    /// The same for as long as the store lasts.
    pub async fn derive_secret(&self, purpose: &str) -> Result<[u8; 32], Failure> {
        Ok(self.0.derive_secret(purpose).await?.to_bytes())
    }

    pub async fn guest_prefs(&self, guest: String) -> Result<Option<String>, Failure> {
        self.0.look_up(move |store| store.guest_prefs(&guest)).await
    }

    /// Reads and writes in one turn at the store, so that two windows of one guest keep each other's changes.
    pub async fn update_guest_prefs(
        &self,
        guest: String,
        update: impl FnOnce(Option<String>) -> String + Send + 'static,
    ) -> Result<(), Failure> {
        self.0
            .look_up(move |store| {
                let keepsake = update(store.guest_prefs(&guest)?);
                store.set_guest_prefs(&guest, &keepsake)
            })
            .await
    }
}

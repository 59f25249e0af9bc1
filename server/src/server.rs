//! Builds the server from its parts, starts and stops it, and gives the gateway what guests need.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderMap, StatusCode};
use futures_util::future::{OptionFuture, join};
use protocol::Failure;
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use transport::Pipe;
use transport::tls::ServerKey;

use crate::admin::AdminHandler;
use crate::cluster::{self, Node};
use crate::connection::{AccessPolicy, ConnectionService, GameRouter, GuestPermit, PeerKind, StartCompanion};
use crate::game::registry::GameRegistry;
use crate::game::settings::PublicEndpoints;
use crate::game::task::TaskContext;
use crate::limits::{AddressLimiter, Source};
use crate::metrics::Metrics;
use crate::net::{self, HttpServer, Listener, PeerInfo, TrustPolicy};
use crate::save::maintenance;
use crate::secret::{self, Fingerprint};
use crate::settings::Settings;
use crate::store::Store;
use crate::store::worker::StoreWorker;

/// How long a stopping server waits for its connections to close.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(1);
const MAX_COMPANION_REQUESTS: usize = 1024;

/// A handle to a running server.
#[derive(Clone)]
pub struct Server {
    connections: Arc<ConnectionService>,
    admin: Arc<AdminHandler>,
    games: Arc<GameRegistry>,
    store: StoreWorker,
    node: Option<Node>,
    trust: Arc<TrustPolicy>,
    endpoints: Arc<PublicEndpoints>,
    /// Set by `listen`.
    own_key: Arc<OnceLock<ServerKey>>,
}

impl Server {
    pub fn start(settings: Settings, store: Box<dyn Store>, start_companion: StartCompanion) -> Self {
        let Settings { game, limits, node, trusted_proxies, allowed_origins, .. } = settings;
        let shutdown = CancellationToken::new();
        let metrics = Arc::new(Metrics::new(node.as_ref().map(Node::failovers).unwrap_or_default()));
        let store = StoreWorker::start(store, metrics.commit_seconds.clone());
        maintenance::start(store.clone(), game.content.clone(), settings.prune_after, shutdown.clone());

        let access = AccessPolicy {
            limiter: AddressLimiter::new(limits),
            password: settings.password.as_deref().map(Fingerprint::of),
            admin_token: settings.admin_token.as_deref().map(Fingerprint::of),
            only_local_games: settings.only_local_games,
            has_daily: game.scenario.is_none(),
        };
        let endpoints = Arc::new(game.endpoints.clone());
        let (companions, companion_requests) = mpsc::channel(MAX_COMPANION_REQUESTS);
        let context = TaskContext {
            settings: Arc::new(game),
            store: store.clone(),
            metrics: metrics.clone(),
            companions,
            shutdown: shutdown.clone(),
        };
        let games = Arc::new(GameRegistry::new(context, limits.games));
        if let Some(node) = &node {
            cluster::spawn_lease_renewal(node.clone(), games.clone());
        }

        let router = GameRouter::new(games.clone(), store.clone(), node.clone(), shutdown.clone());
        let connections = Arc::new(ConnectionService::new(access, router, store.clone(), metrics, shutdown));
        connections.spawn_companions(companion_requests, start_companion);
        let admin = Arc::new(AdminHandler { games: games.clone(), store: store.clone(), node: node.clone() });
        let trust = Arc::new(TrustPolicy { trusted_proxies, allowed_origins });
        Self { connections, admin, games, store, node, trust, endpoints, own_key: Arc::default() }
    }

    /// Accepts TCP and TLS connections until the server stops. `pages` are served beside the server's own
    /// routes, and can read a [`PeerInfo`] from each request's extensions.
    pub async fn listen(&self, listener: Listener, pages: Router) -> Result<ServerKey, Failure> {
        let (certificate, connections) =
            (secret::tls_certificate(&self.store.secret().await?), &self.connections);
        let key = *self.own_key.get_or_init(|| certificate.key);
        let routes = net::routes(connections, &self.admin, key).merge(pages);
        let http = HttpServer::new(&listener, &certificate, routes, &self.trust, &connections.access.limiter);
        connections.router.spawn_overload_monitor();
        connections.tasks.spawn(self.shutdown_token().clone().run_until_cancelled_owned(http.run(listener)));
        Ok(key)
    }

    /// Connects a client in this process. Its `hello` is validated like any other.
    pub fn connect(&self) -> Pipe {
        self.connections.open_pipe(PeerKind::Direct(Source::Local))
    }

    /// Checkpoints every game, closes every connection, and closes the store.
    pub async fn stop(&self) {
        self.shutdown_token().cancel();
        self.games.wait_for_tasks().await;
        self.store.shutdown().await;
        self.connections.tasks.close();
        let release = OptionFuture::from(self.node.clone().map(cluster::release_lease));
        tokio::time::timeout(DRAIN_TIMEOUT, join(release, self.connections.tasks.wait())).await.ok();
    }

    pub fn shutdown_token(&self) -> &CancellationToken {
        &self.connections.shutdown
    }

    pub fn accept_guest(&self, address: IpAddr) -> Result<GuestPermit, Failure> {
        GuestPermit::acquire(self.connections.clone(), address.into())
    }

    /// Fails if the request comes from a web page whose origin is not allowed.
    pub fn websocket_client_address(
        &self,
        peer: PeerInfo,
        headers: &HeaderMap,
    ) -> Result<IpAddr, (StatusCode, &'static str)> {
        self.trust.websocket_client_address(peer, headers)
    }

    /// Consumes the PROXY header, if a trusted load balancer sent one.
    pub async fn tcp_client_address(&self, tcp: &mut TcpStream, peer: SocketAddr) -> io::Result<IpAddr> {
        self.trust.tcp_client_address(tcp, peer).await
    }

    /// Whether the request crossed the internet unencrypted.
    pub fn is_exposed(&self, peer: PeerInfo, headers: &HeaderMap) -> bool {
        peer.is_exposed(headers, &self.trust.trusted_proxies)
    }

    /// The key that clients pin. `None` before `listen`, or if the operator supplied a certificate.
    pub fn own_key(&self) -> Option<ServerKey> {
        self.own_key.get().copied().filter(|_| !self.endpoints.has_certificate)
    }

    pub fn needs_password(&self) -> bool {
        self.connections.access.password.is_some()
    }

    pub fn endpoints(&self) -> &PublicEndpoints {
        &self.endpoints
    }

    pub fn is_clustered(&self) -> bool {
        self.node.is_some()
    }

    /// The same store always gives the same secret for the same purpose.
    pub async fn derive_secret(&self, purpose: &str) -> Result<[u8; 32], Failure> {
        Ok(Fingerprint::derived(purpose, &self.store.secret().await?).to_bytes())
    }

    pub async fn guest_prefs(&self, guest: String) -> Result<Option<String>, Failure> {
        self.store.call_for_client(move |store| store.guest_prefs(&guest)).await
    }

    /// Reads and writes in one store call, so that two windows of one guest keep each other's changes.
    pub async fn update_guest_prefs(
        &self,
        guest: String,
        update: impl FnOnce(Option<String>) -> String + Send + 'static,
    ) -> Result<(), Failure> {
        let write = move |store: &mut dyn Store| {
            let prefs = update(store.guest_prefs(&guest)?);
            store.set_guest_prefs(&guest, &prefs)
        };
        self.store.call_for_client(write).await
    }
}

#[cfg(test)]
mod tests {
    use engine::Content;
    use protocol::{ClientMessage, Hello};

    use super::*;
    use crate::game::host::ConnectionId;
    use crate::game::task::GameMsg;
    use crate::store::MemoryStore;

    #[tokio::test]
    async fn a_message_that_was_queued_before_a_stop_is_played_and_saved() {
        let settings = Settings::new(Content::built_in());
        let server = Server::start(settings, Box::new(MemoryStore::default()), |_, _| {});
        let (mut pipe, hello) = (server.connect(), Hello::new("Ada", "crypt"));
        pipe.outgoing.send(ClientMessage::Hello(Box::new(hello)).encode()).await.unwrap();
        pipe.incoming.recv().await.unwrap();

        // The test has one thread, so the game's task sees the pause and the stop at the same time.
        let mailbox = server.games.find_or_start("crypt", || Ok(())).unwrap();
        assert!(mailbox.try_send(GameMsg::FromClient(ConnectionId(0), Ok(ClientMessage::Pause))).is_ok());
        server.stop().await;

        let mut frames = std::iter::from_fn(|| pipe.incoming.try_recv().ok());
        assert!(frames.any(|frame| frame.contains(r#""kind":"paused""#)));
    }
}

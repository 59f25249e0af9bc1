use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::Router;
use futures_util::future::{OptionFuture, join};
use ipnet::IpNet;
use protocol::{ErrorCode, Failure, Hello};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use transport::Pipe;
use transport::tls::ServerKey;

use crate::cluster::{self, Node};
use crate::connection;
use crate::connection::hello::Caller;
use crate::game::host::{ConnectionId, Summons};
use crate::game::registry::Lobby;
use crate::limits::address::{Gate, Source};
use crate::limits::overload;
use crate::metrics::Metrics;
use crate::net::{self, Listener};
use crate::save::maintenance;
use crate::secret::{self, Fingerprint};
use crate::store::worker::StoreWorker;
use crate::store::{Store, StoreError};
use crate::{GameSettings, Settings};

/// How long a stopping server waits for its last words to be read.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// Sets a computer player going on a connection, with this hello. It is to end when the connection does.
pub type StartCompanion = fn(Pipe, Hello);

/// A running server. Clones are handles to the same one.
#[derive(Clone)]
pub struct Server(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub lobby: Lobby,
    pub rules: Arc<GameSettings>,
    pub node: Option<Node>,
    pub metrics: Metrics,
    pub strained: AtomicBool,
    pub admin_token: Option<Fingerprint>,
    pub store_worker: StoreWorker,
    pub gate: Gate,
    pub has_daily: bool,
    pub password: Option<Fingerprint>,
    pub only_local_games: bool,
    pub trusted_proxies: Vec<IpNet>,
    pub allowed_origins: Vec<String>,
    /// Known once the server listens.
    pub own_key: OnceLock<ServerKey>,
    pub stopping: CancellationToken,
    pub connections: TaskTracker,
    links: AtomicU64,
    start_companion: StartCompanion,
}

impl Shared {
    pub(crate) fn next_link(&self) -> ConnectionId {
        ConnectionId(self.links.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) async fn look_up<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut dyn Store) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, Failure> {
        self.store_worker.call(work).await.map_err(|error| {
            tracing::warn!(%error, "the records cannot be read");
            Failure::new(ErrorCode::Unavailable, format!("The server cannot read its records: {error}."))
        })
    }

    /// The same for as long as the store lasts. One purpose's tells nothing of another's.
    pub(crate) async fn derive_secret(&self, purpose: &str) -> Result<Fingerprint, Failure> {
        Ok(Fingerprint::derived(purpose, &self.store_secret().await?))
    }

    async fn store_secret(&self) -> Result<String, Failure> {
        self.look_up(|store| store.secret(&secret::random())).await
    }

    pub(crate) fn summon(self: Arc<Self>, Summons { hero, hello }: Summons) {
        let (wire, pipe) = Pipe::pair();
        (self.start_companion)(pipe, hello);
        self.connections
            .clone()
            .spawn(async move { connection::serve(&self, wire, Caller::Companion(hero)).await });
    }
}

impl Server {
    pub fn start(settings: Settings, store: Box<dyn Store>, start_companion: StartCompanion) -> Self {
        let metrics = Metrics::new(settings.node.as_ref().map(Node::failovers).unwrap_or_default());
        let shared = Arc::new(Shared {
            has_daily: settings.game.scenario.is_none(),
            lobby: Lobby::new(settings.limits.games),
            rules: Arc::new(settings.game),
            node: settings.node,
            store_worker: StoreWorker::start(store, metrics.commit_seconds.clone()),
            metrics,
            strained: AtomicBool::new(false),
            admin_token: settings.admin_token.as_deref().map(Fingerprint::of),
            gate: Gate::new(settings.limits),
            password: settings.password.as_deref().map(Fingerprint::of),
            only_local_games: settings.only_local_games,
            trusted_proxies: settings.trusted_proxies,
            allowed_origins: settings.allowed_origins,
            own_key: OnceLock::new(),
            stopping: CancellationToken::new(),
            connections: TaskTracker::new(),
            links: AtomicU64::new(0),
            start_companion,
        });
        maintenance::start(
            shared.store_worker.clone(),
            shared.rules.content.clone(),
            settings.prune_after,
            shared.stopping.clone(),
        );
        cluster::keep_the_lease(&shared);
        Self(shared)
    }

    /// Takes connections from the network, with TLS and without, until the server stops. `pages` are served
    /// beside its own routes, and find a [`PeerInfo`](crate::PeerInfo) among a request's extensions.
    pub async fn listen(&self, listener: Listener, pages: Router) -> Result<ServerKey, Failure> {
        let own = net::own_certificate(&self.0.store_secret().await?);
        let key = *self.0.own_key.get_or_init(|| own.key);
        tokio::spawn(overload::watch(self.0.clone()));
        self.0.connections.spawn(net::accept(self.0.clone(), listener, own, pages));
        Ok(key)
    }

    /// Joins from within this process, through the same admission as a socket.
    pub fn connect(&self) -> Pipe {
        let (shared, (wire, pipe)) = (self.0.clone(), Pipe::pair());
        self.0
            .connections
            .spawn(async move { connection::serve(&shared, wire, Caller::Direct(Source::Local)).await });
        pipe
    }

    /// Folds every game, tells everyone, and closes the store.
    pub async fn stop(&self) {
        self.0.stopping.cancel();
        self.0.lobby.close().await;
        self.0.store_worker.shutdown().await;
        self.0.connections.close();
        let leaving = OptionFuture::from(self.0.node.clone().map(cluster::give_up_the_lease));
        tokio::time::timeout(LAST_WORDS, join(leaving, self.0.connections.wait())).await.ok();
    }
}

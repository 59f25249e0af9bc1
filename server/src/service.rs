use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use axum::Router;
use ipnet::IpNet;
use protocol::Hello;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::clerk::Clerk;
use crate::cluster::{self, Node};
use crate::connection::{self, Caller, Heard, Wire};
use crate::gate::{Gate, Source};
use crate::host::{Frame, LinkId, Summons};
use crate::lobby::Lobby;
use crate::metrics::Metrics;
use crate::net::{self, Listener};
use crate::secret::Fingerprint;
use crate::store::Store;
use crate::{HouseRules, Settings, strain};

const PIPE: usize = 64;
/// How long a stopping server waits for its last words to be read.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// Sets a computer player going on a connection, with this hello. It is to end when the connection does.
pub type StartCompanion = fn(Pipe, Hello);

/// A running server. Clones are handles to the same one.
#[derive(Clone)]
pub struct Server(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub lobby: Lobby,
    pub rules: Arc<HouseRules>,
    pub node: Option<Node>,
    pub metrics: Metrics,
    pub strained: AtomicBool,
    pub admin_token: Option<Fingerprint>,
    pub clerk: Clerk,
    pub gate: Gate,
    pub has_daily: bool,
    pub password: Option<Fingerprint>,
    pub only_local_games: bool,
    pub trusted_proxies: Vec<IpNet>,
    pub allowed_origins: Vec<String>,
    pub stopping: CancellationToken,
    pub connections: TaskTracker,
    links: AtomicU64,
    start_companion: StartCompanion,
}

impl Shared {
    pub(crate) fn next_link(&self) -> LinkId {
        LinkId(self.links.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) fn summon(self: Arc<Self>, Summons { hero, hello }: Summons) {
        let (wire, pipe) = Pipe::pair();
        (self.start_companion)(pipe, hello);
        self.connections
            .clone()
            .spawn(async move { connection::serve(&self, wire, Caller::Companion(hero)).await });
    }
}

/// One end of a connection in memory.
pub struct Pipe {
    pub outgoing: mpsc::Sender<String>,
    pub incoming: mpsc::Receiver<String>,
}

impl Pipe {
    pub(crate) fn pair() -> (Self, Self) {
        let ((a_out, b_in), (b_out, a_in)) = (mpsc::channel(PIPE), mpsc::channel(PIPE));
        (Self { outgoing: a_out, incoming: a_in }, Self { outgoing: b_out, incoming: b_in })
    }
}

impl Server {
    pub fn start(settings: Settings, store: Box<dyn Store>, start_companion: StartCompanion) -> Self {
        let metrics = Metrics::new(settings.node.as_ref().map(Node::failovers).unwrap_or_default());
        let shared = Arc::new(Shared {
            has_daily: settings.rules.scenario.is_none(),
            lobby: Lobby::new(settings.limits.games),
            rules: Arc::new(settings.rules),
            node: settings.node,
            clerk: Clerk::start(store, metrics.commit_seconds.clone()),
            metrics,
            strained: AtomicBool::new(false),
            admin_token: settings.admin_token.as_deref().map(Fingerprint::of),
            gate: Gate::new(settings.limits),
            password: settings.password.as_deref().map(Fingerprint::of),
            only_local_games: settings.only_local_games,
            trusted_proxies: settings.trusted_proxies,
            allowed_origins: settings.allowed_origins,
            stopping: CancellationToken::new(),
            connections: TaskTracker::new(),
            links: AtomicU64::new(0),
            start_companion,
        });
        cluster::keep_the_lease(&shared);
        Self(shared)
    }

    /// Takes connections from the network until the server stops. `pages` are served beside its own
    /// routes, and find their peer's `SocketAddr` among a request's extensions.
    pub fn listen(&self, listener: Listener, pages: Router) {
        tokio::spawn(strain::watch(self.0.clone()));
        self.0.connections.spawn(net::accept(self.0.clone(), listener, pages));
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
        self.0.clerk.dismiss().await;
        self.0.connections.close();
        tokio::time::timeout(LAST_WORDS, self.0.connections.wait()).await.ok();
    }
}

impl Wire for Pipe {
    const CAN_GO_SILENT: bool = false;

    async fn hear(&mut self) -> Heard {
        self.incoming.recv().await.map_or(Heard::Gone, |text| Heard::Text(text.into()))
    }

    async fn send(&mut self, frame: Frame) -> bool {
        self.outgoing.send(frame.as_str().to_owned()).await.is_ok()
    }

    async fn ping(&mut self) -> bool {
        !self.outgoing.is_closed()
    }

    async fn close(&mut self) {
        self.incoming.close();
    }
}

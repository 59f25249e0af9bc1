use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use ipnet::IpNet;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::Settings;
use crate::clerk::Clerk;
use crate::connection::{self, Heard, Wire};
use crate::gate::{Gate, Source};
use crate::host::{Frame, LinkId};
use crate::lobby::Lobby;
use crate::net::{self, Listener};
use crate::secret::Fingerprint;
use crate::store::Store;

const PIPE: usize = 64;
/// How long a stopping server waits for its last words to be read.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// A running server. Clones are handles to the same one.
#[derive(Clone)]
pub struct Server(Arc<Shared>);

pub(crate) struct Shared {
    pub lobby: Arc<Lobby>,
    pub gate: Gate,
    pub password: Option<Fingerprint>,
    pub only_local_games: bool,
    pub trusted_proxies: Vec<IpNet>,
    pub allowed_origins: Vec<String>,
    pub stopping: CancellationToken,
    pub connections: TaskTracker,
    links: AtomicU64,
}

impl Shared {
    pub(crate) fn next_link(&self) -> LinkId {
        LinkId(self.links.fetch_add(1, Ordering::Relaxed))
    }
}

/// One end of a connection in memory.
pub struct Pipe {
    pub outgoing: mpsc::Sender<String>,
    pub incoming: mpsc::Receiver<String>,
}

impl Server {
    pub fn start(settings: Settings, store: Box<dyn Store>) -> Self {
        let stopping = CancellationToken::new();
        Self(Arc::new(Shared {
            lobby: Lobby::new(settings.rules, settings.limits.games, Clerk::start(store), stopping.clone()),
            gate: Gate::new(settings.limits),
            password: settings.password.as_deref().map(Fingerprint::of),
            only_local_games: settings.only_local_games,
            trusted_proxies: settings.trusted_proxies,
            allowed_origins: settings.allowed_origins,
            stopping,
            connections: TaskTracker::new(),
            links: AtomicU64::new(0),
        }))
    }

    /// Takes connections from the network until the server stops.
    pub fn listen(&self, listener: Listener) {
        self.0.connections.spawn(net::accept(self.0.clone(), listener));
    }

    /// Joins from within this process, through the same admission as a socket.
    pub fn connect(&self) -> Pipe {
        let ((to_server, from_client), (to_client, from_server)) = (mpsc::channel(PIPE), mpsc::channel(PIPE));
        let (shared, wire) = (self.0.clone(), Pipe { outgoing: to_client, incoming: from_client });
        self.0.connections.spawn(async move { connection::serve(&shared, wire, Source::Local).await });
        Pipe { outgoing: to_server, incoming: from_server }
    }

    /// Folds every game, tells everyone, and closes the store.
    pub async fn stop(&self) {
        self.0.stopping.cancel();
        self.0.lobby.close().await;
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

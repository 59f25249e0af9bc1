use std::net::IpAddr;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::Router;
use futures_util::future::{OptionFuture, join};
use protocol::Hello;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use transport::Pipe;
use transport::tls::ServerKey;

use crate::client_errors::{Result, unavailable};
use crate::cluster;
use crate::connection::{AccessPolicy, ConnectionService, GuestPermit, PeerKind, QueryService};
use crate::game::{CompanionRequest, GameRegistry, GameSettings, PublicEndpoints, TaskContext};
use crate::limits::{AddressLimiter, Source};
use crate::metrics::Metrics;
use crate::net::{self, Listener, RouteCheck, RouteChecks, TrustPolicy, TunnelListener};
use crate::save::{maintenance_task, run_length};
use crate::secret::{self, SecretHash};
use crate::settings::Settings;
use crate::store::{Store, StoreWorker};

const DRAIN_TIMEOUT: Duration = Duration::from_secs(1);
const MAX_COMPANION_REQUESTS: usize = 1024;

/// Starts a bot that sends the `hello` over the pipe, and plays until the pipe closes.
pub type StartCompanion = fn(Pipe, Hello);

#[derive(Clone)]
pub struct Server {
    pub trust: Arc<TrustPolicy>,
    connections: Arc<ConnectionService>,
    settings: Arc<GameSettings>,
    own_key: Arc<OnceLock<ServerKey>>,
    route_checks: RouteChecks,
}

impl Server {
    pub fn start(settings: Settings, store: Box<dyn Store>, start_companion: StartCompanion) -> Self {
        let Settings { game, limits, node, trusted_proxies, allowed_origins, .. } = settings;
        let (game, shutdown) = (Arc::new(game), CancellationToken::new());
        let metrics =
            Arc::new(Metrics::new(node.as_ref().map(|node| node.failovers.clone()).unwrap_or_default()));
        let store = StoreWorker::start(store, metrics.commit_seconds.clone());
        let content = game.content.clone();
        maintenance_task::start(store.clone(), content.clone(), settings.prune_after, shutdown.clone());

        let (companions, mut companion_requests) = mpsc::channel(MAX_COMPANION_REQUESTS);
        let context = TaskContext {
            settings: game.clone(),
            store: store.clone(),
            metrics: metrics.clone(),
            companions,
            shutdown: shutdown.clone(),
        };
        let games = Arc::new(GameRegistry::new(context, limits.games));
        if let Some(node) = &node {
            cluster::spawn_lease_renewal(node.clone(), games.clone());
        }

        tokio::spawn(shutdown.clone().run_until_cancelled_owned(games.clone().announce_tunnel_changes()));

        let access = AccessPolicy {
            limiter: AddressLimiter::new(limits),
            password: settings.password.as_deref().map(SecretHash::of),
            admin_token: settings.admin_token.as_deref().map(SecretHash::of),
            only_local_creates_games: settings.only_local_creates_games,
            has_daily: game.scenario.is_none(),
            has_public_daily: settings.has_public_daily,
        };
        let lengths = run_length::ids(&game.content).into();
        let connections = Arc::new(ConnectionService {
            queries: QueryService {
                access: access.clone(),
                store: store.clone(),
                games: games.clone(),
                lengths,
                content,
            },
            access,
            games,
            node,
            store,
            metrics,
            shutdown: shutdown.clone(),
            tasks: TaskTracker::new(),
            next_id: 0.into(),
        });
        let service = connections.clone();
        tokio::spawn(shutdown.run_until_cancelled_owned(async move {
            while let Some(CompanionRequest { hero, hello }) = companion_requests.recv().await {
                start_companion(service.open_pipe(PeerKind::Companion(hero)), hello);
            }
        }));
        let trust = Arc::new(TrustPolicy { trusted_proxies, allowed_origins });
        Self {
            trust,
            connections,
            settings: game,
            own_key: Arc::default(),
            route_checks: RouteChecks::default(),
        }
    }

    /// Accepts connections until the server stops. Handlers in `pages` can extract a `PeerInfo` extension.
    pub async fn listen(&self, listener: Listener, pages: Router) -> Result<ServerKey> {
        let Self { trust, connections, .. } = self.clone();
        let certificate = secret::tls_certificate(&connections.store.secret().await?);
        let key = *self.own_key.get_or_init(|| certificate.key);
        tokio::spawn(connections.games.clone().monitor_load());
        let routes = net::routes(&connections, key, self.route_checks.clone()).merge(pages);
        let accept =
            net::accept_loop(listener, certificate, routes, trust, connections.access.limiter.clone());
        connections.tasks.spawn(connections.shutdown.clone().run_until_cancelled_owned(accept));
        Ok(key)
    }

    /// Opens a port for a tunnel to lead to. Handlers in `pages` can extract a `TunnelRoute` extension too.
    pub async fn listen_for_tunnel(&self, pages: Router) -> Result<TunnelListener> {
        let certificate = secret::tls_certificate(&self.connections.store.secret().await?);
        let (checks, announced) = (self.route_checks.clone(), self.endpoints().tunnel.clone());
        TunnelListener::bind(&self.connections, certificate, checks, announced, pages)
            .map_err(|error| unavailable(format!("Cannot open a port for the tunnel: {error}.")))
    }

    pub fn begin_route_check(&self) -> RouteCheck {
        self.route_checks.begin()
    }

    pub fn connect(&self) -> Pipe {
        self.connections.open_pipe(PeerKind::Direct(Source::Local))
    }

    pub async fn stop(&self) {
        let ConnectionService { shutdown, games, store, node, tasks, .. } = &*self.connections;
        shutdown.cancel();
        games.wait_for_tasks().await;
        store.shutdown().await;
        tasks.close();
        let release = OptionFuture::from(node.clone().map(cluster::release_lease));
        tokio::time::timeout(DRAIN_TIMEOUT, join(release, tasks.wait())).await.ok();
    }

    pub fn shutdown_token(&self) -> &CancellationToken {
        &self.connections.shutdown
    }

    pub fn accept_guest(&self, address: IpAddr) -> Result<GuestPermit> {
        GuestPermit::acquire(self.connections.clone(), address.into())
    }

    /// This server's public TLS key, for clients to pin.
    /// `None` before `listen` is called, or if the operator supplied a certificate.
    pub fn own_key(&self) -> Option<ServerKey> {
        self.own_key.get().copied().filter(|_| !self.endpoints().has_certificate)
    }

    /// The content's sprites, as JSON for a browser.
    pub fn sprite_sheet(&self) -> &str {
        self.settings.content.sprite_sheet()
    }

    pub fn needs_password(&self) -> bool {
        self.connections.access.password.is_some()
    }

    pub fn endpoints(&self) -> &PublicEndpoints {
        &self.settings.endpoints
    }

    pub fn is_clustered(&self) -> bool {
        self.connections.node.is_some()
    }

    pub async fn derive_secret(&self, purpose: &str) -> Result<[u8; 32]> {
        Ok(SecretHash::derived(purpose, &self.connections.store.secret().await?).to_bytes())
    }

    pub async fn guest_prefs(&self, guest: String) -> Result<Option<String>> {
        self.connections.store.call_for_client(move |store| store.guest_prefs(&guest)).await
    }

    /// Reads and writes in one store call, so that a guest's two windows cannot undo each other's changes.
    pub async fn update_guest_prefs(
        &self,
        guest: String,
        update: impl FnOnce(Option<String>) -> String + Send + 'static,
    ) -> Result<()> {
        let write = move |store: &mut dyn Store| {
            let prefs = update(store.guest_prefs(&guest)?);
            store.set_guest_prefs(&guest, &prefs)
        };
        self.connections.store.call_for_client(write).await
    }
}

#[cfg(test)]
mod tests {
    use engine::Content;
    use protocol::ClientMessage;

    use super::*;
    use crate::game::{ConnectionId, GameMsg};
    use crate::store::MemoryStore;

    #[tokio::test]
    async fn a_message_that_was_queued_before_a_stop_is_played_and_saved() {
        let settings = Settings::new(Content::built_in());
        let server = Server::start(settings, Box::new(MemoryStore::default()), |_, _| {});
        let (mut pipe, hello) = (server.connect(), Hello::new("Ada", "crypt"));
        pipe.outgoing.send(ClientMessage::Hello(Box::new(hello.clone())).encode()).await.unwrap();
        pipe.incoming.recv().await.unwrap();

        // The test has one thread, so the game's task sees the pause and the stop at the same time.
        let mailbox = server.connections.games.find_or_start(&hello, || Ok(())).unwrap();
        assert!(mailbox.try_send(GameMsg::FromClient(ConnectionId(0), Ok(ClientMessage::Pause))).is_ok());
        server.stop().await;

        let mut frames = std::iter::from_fn(|| pipe.incoming.try_recv().ok());
        assert!(frames.any(|frame| frame.contains(r#""kind":"paused""#)));
    }
}

//! Serves one client, over a WebSocket or a pipe: answers its queries, validates its `hello`, finds its game,
//! and then pumps messages until the connection closes.

mod access;
mod game_name;
mod guest;
pub(crate) mod handshake;
mod hello;
mod personal_link;
mod pump;
pub(crate) mod queries;
mod router;
pub(crate) mod transport;

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use ::transport::Pipe;
pub(crate) use access::{AccessPolicy, PeerKind, banned};
pub use guest::GuestPermit;
use protocol::{ErrorCode, Failure, Hello, ServerMessage};
use pump::Pump;
use queries::QueryService;
pub(crate) use router::GameRouter;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use transport::{CloseCode, CloseReason, Transport};

use crate::game::host::{CompanionRequest, ConnectionId, JoinRequest, shutting_down};
use crate::limits::Stage;
use crate::metrics::Metrics;
use crate::store::worker::StoreWorker;

/// How long a client waits for its game to move to another node. This is longer than a node's lease.
const FAILOVER_TIMEOUT: Duration = Duration::from_secs(8);
const FAILOVER_RETRY_DELAY: Duration = Duration::from_millis(250);
/// A join is repeated when the game moves, or when another client takes a new game's name first.
const MAX_JOIN_ATTEMPTS: usize = 100;
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// Starts a bot that sends the `hello` over the pipe, and plays until the pipe closes.
pub type StartCompanion = fn(Pipe, Hello);

pub(crate) struct ConnectionService {
    pub access: AccessPolicy,
    pub router: GameRouter,
    pub queries: QueryService,
    pub metrics: Arc<Metrics>,
    pub shutdown: CancellationToken,
    /// The tasks that a stopping server waits for.
    pub tasks: TaskTracker,
    store: StoreWorker,
    next_id: AtomicU64,
}

impl ConnectionService {
    pub(crate) fn new(
        access: AccessPolicy,
        router: GameRouter,
        store: StoreWorker,
        metrics: Arc<Metrics>,
        shutdown: CancellationToken,
    ) -> Self {
        let queries =
            QueryService { access: access.clone(), store: store.clone(), games: router.games.clone() };
        let tasks = router.tasks.clone();
        Self { access, router, queries, metrics, shutdown, tasks, store, next_id: AtomicU64::new(0) }
    }

    /// Serves a client in this process, and returns the client's end of the pipe.
    pub(crate) fn open_pipe(self: &Arc<Self>, peer: PeerKind) -> Pipe {
        let (service, (server_end, client_end)) = (self.clone(), Pipe::pair());
        self.tasks.spawn(async move { service.serve(server_end, peer).await });
        client_end
    }

    pub(crate) fn spawn_companions(
        self: &Arc<Self>,
        mut requests: mpsc::Receiver<CompanionRequest>,
        start: StartCompanion,
    ) {
        let service = self.clone();
        tokio::spawn(self.shutdown.clone().run_until_cancelled_owned(async move {
            while let Some(CompanionRequest { hero, hello }) = requests.recv().await {
                start(service.open_pipe(PeerKind::Companion(hero)), hello);
            }
        }));
    }

    pub(crate) async fn serve(&self, mut transport: impl Transport, peer: PeerKind) {
        let Err(reason) = self.join_and_pump(&mut transport, peer).await;
        let (mut error, code) = match reason {
            CloseReason::Error(error) if error.code == ErrorCode::ShuttingDown => {
                (Some(error), CloseCode::Away)
            }
            // The error message gives the reason. Many client libraries throw on any other close code.
            CloseReason::Error(error) => (Some(error), CloseCode::Normal),
            CloseReason::Oversized => {
                (Some(Failure::new(ErrorCode::BadMessage, transport::too_long())), CloseCode::Size)
            }
            CloseReason::Code(code) => (None, code),
            CloseReason::TimedOut => {
                self.metrics.drops.inc();
                (None, CloseCode::Away)
            }
            CloseReason::Disconnected => return,
        };
        if let Some(error) = &mut error {
            self.access.limiter.record_rejection(peer.source(), error.code);
            self.metrics.count_error_close(error.code);
            if error.code == ErrorCode::ShuttingDown && self.router.node.is_some() {
                error.message = "The game is moving to another server.".into();
            }
        }
        let close = async {
            if let Some(error) = error {
                transport.send(ServerMessage::Error(error).encode().into()).await;
            }
            transport.close(code).await;
        };
        Box::pin(timeout(CLOSE_TIMEOUT, close)).await.ok();
    }

    /// The setup futures are boxed, so that a long-lived connection does not keep memory for them.
    async fn join_and_pump(
        &self,
        transport: &mut impl Transport,
        peer: PeerKind,
    ) -> Result<Infallible, CloseReason> {
        let (limiter, is_direct) = (&self.access.limiter, matches!(peer, PeerKind::Direct(_)));
        let _permit = is_direct.then(|| limiter.acquire(peer.source(), Stage::WebSocket)).transpose()?;
        // Assigned before the `hello`, so that a delayed `hello` cannot displace the client's newer connection.
        let conn = ConnectionId(self.next_id.fetch_add(1, Ordering::Relaxed));
        let request = Box::pin(self.handshake(transport, conn, peer)).await?;
        let (mut pump, retry_until) =
            (Pump::new(transport, &self.store, limiter), Instant::now() + FAILOVER_TIMEOUT);
        for _ in 0..MAX_JOIN_ATTEMPTS {
            let mut request = request.clone();
            request.hello.game = Box::pin(game_name::resolve(&self.store, &request)).await?;
            let mailbox = Box::pin(self.router.find_game(&request.hello, peer, limiter)).await?;
            let may_retry = self.router.node.is_some() && !peer.is_internal() && Instant::now() < retry_until;
            match pump.run(&mailbox, request).await {
                None => {}
                Some(CloseReason::Error(error))
                    if may_retry && !pump.welcomed && error.code == ErrorCode::Unavailable =>
                {
                    Box::pin(sleep(FAILOVER_RETRY_DELAY)).await;
                }
                Some(reason) => return Err(reason),
            }
        }
        Err(Failure::new(ErrorCode::Unavailable, "The game cannot be found just now. Try again.").into())
    }

    async fn handshake(
        &self,
        transport: &mut impl Transport,
        conn: ConnectionId,
        peer: PeerKind,
    ) -> Result<Box<JoinRequest>, CloseReason> {
        let hello =
            self.shutdown.run_until_cancelled(handshake::recv_hello(&self.queries, transport, peer.source()));
        let hello = hello.await.ok_or_else(shutting_down)??;
        Ok(Box::new(hello::validate(&self.access, &self.store, conn, peer, *hello).await?))
    }
}

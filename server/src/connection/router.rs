//! Finds where a game runs: on this server, or on another node of the cluster.

use std::sync::Arc;

use protocol::{ErrorCode, Failure, Hello};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::PeerKind;
use crate::cluster::{self, Node};
use crate::game::registry::GameRegistry;
use crate::game::task::{MAILBOX_CAPACITY, Mailbox};
use crate::limits::{AddressLimiter, OverloadMonitor};
use crate::store::worker::StoreWorker;

pub(crate) struct GameRouter {
    pub games: Arc<GameRegistry>,
    pub node: Option<Node>,
    pub(super) tasks: TaskTracker,
    store: StoreWorker,
    overload: OverloadMonitor,
    shutdown: CancellationToken,
}

impl GameRouter {
    pub(crate) fn new(
        games: Arc<GameRegistry>,
        store: StoreWorker,
        node: Option<Node>,
        shutdown: CancellationToken,
    ) -> Self {
        Self { games, node, store, shutdown, tasks: TaskTracker::new(), overload: OverloadMonitor::default() }
    }

    pub(crate) fn spawn_overload_monitor(&self) {
        let games = self.games.clone();
        let monitor = self.overload.clone().run(move || games.count());
        tokio::spawn(self.shutdown.clone().run_until_cancelled_owned(monitor));
    }

    /// Returns the mailbox of the game's task, or of a relay to the node that has the game.
    pub(super) async fn find_game(
        &self,
        hello: &Hello,
        peer: PeerKind,
        limiter: &AddressLimiter,
    ) -> Result<Mailbox, Failure> {
        let name = hello.game.clone();
        if let Some(node) = self.node.as_ref().filter(|_| !self.shutdown.is_cancelled())
            && let Some(owner) = self.store.call_for_client(move |store| store.remote_owner(&name)).await?
        {
            // Never relay twice: two nodes that disagree about the owner would relay in a loop.
            if peer.is_internal() {
                return Err(cluster::game_is_moving());
            }
            let (mailbox, inbox) = mpsc::channel(MAILBOX_CAPACITY);
            self.tasks.spawn(cluster::relay(node.clone(), owner, inbox, self.shutdown.clone()));
            return Ok(mailbox);
        }
        self.games.find_or_start(&hello.game, || {
            // An overloaded server still lets players reconnect to their run.
            if hello.run.is_none() && self.overload.is_overloaded() {
                let why = "This server has all the games that it can play just now. Try again later.";
                return Err(Failure::new(ErrorCode::RateLimited, why));
            }
            limiter.charge_new_game(peer.source())
        })
    }
}

//! Several servers on one database. Each game runs on one node, and the other nodes relay its clients.

mod connector;
mod lease_renewal;
mod relay;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use connector::NodeConnector;
pub(crate) use lease_renewal::{release_lease, spawn_lease_renewal};
use prometheus_client::metrics::counter::Counter;
use protocol::Failure;
pub(crate) use relay::relay;
use tokio::sync::watch;

use crate::client_errors::unavailable;
use crate::secret;
use crate::store::{NodeLease, PeerNode, PostgresStore, StoreError, TextTables};

#[derive(Clone)]
pub struct Node {
    pub(crate) connector: NodeConnector,
    pub(crate) failovers: Counter,
    lease: Arc<NodeLease>,
    /// Whether this node has left the cluster. Locked while renewing the node's lease, so that a renewal in
    /// progress cannot put the node back after it leaves.
    has_left: Arc<Mutex<bool>>,
    /// The other nodes that hold a lease. `None` while this node cannot renew its own.
    peers: watch::Sender<Option<Vec<PeerNode>>>,
}

impl Node {
    /// Takes a lease, blocking until the database answers. Other nodes connect to this node at `url`.
    pub fn join(store: &mut PostgresStore, url: String) -> Result<Self, StoreError> {
        let (lease, peers) = store.join(url)?;
        let connector = NodeConnector::new(&store.secret(&secret::random())?);
        let (failovers, peers) = (store.failovers.clone(), watch::Sender::new(Some(peers)));
        Ok(Self { connector, failovers, lease: Arc::new(lease), has_left: Arc::default(), peers })
    }

    pub(crate) fn url(&self) -> &str {
        &self.lease.own.url
    }

    pub(crate) fn has_lease(&self) -> bool {
        self.peers.borrow().is_some()
    }

    /// The other nodes' URLs.
    /// Filters out this node's own URL, which its lease from before a restart may list.
    pub(crate) fn peer_urls(&self) -> BTreeSet<String> {
        self.peers().into_iter().map(|peer| peer.url).filter(|url| url != self.url()).collect()
    }

    fn peers(&self) -> Vec<PeerNode> {
        self.peers.borrow().clone().unwrap_or_default()
    }

    async fn wait_until_gone(&self, peer: &PeerNode) {
        let mut peers = self.peers.subscribe();
        // Ignore the first update of the list, which may have been read before `peer` joined the cluster.
        peers.changed().await.ok();
        while peers.changed().await.is_ok()
            && peers.borrow().as_ref().is_none_or(|peers| peers.contains(peer))
        {}
    }
}

pub(crate) fn game_is_moving() -> Failure {
    unavailable("The game is moving from one server to another. Try again.")
}

//! Several servers on one database. Each game is on one node, and the others relay to it.

mod connect;
mod lease;
mod relay;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, HeaderName, HeaderValue};
pub(crate) use lease::{give_up_the_lease, keep_the_lease};
use prometheus_client::metrics::counter::Counter;
use protocol::{ErrorCode, Failure};
pub(crate) use relay::relay_to;
use rustls::ClientConfig;
use tokio::sync::watch;

use crate::limits::address::Source;
use crate::net::{self, PeerInfo};
use crate::secret::{self, Fingerprint};
use crate::store::{Membership, Peer, PostgresStore, StoreError, TextTables};

const SECRET: HeaderName = HeaderName::from_static("x-torchbound-node");
const VISITOR: HeaderName = HeaderName::from_static("x-torchbound-visitor");

/// This server, as one of several. Clones are handles to the same one.
#[derive(Clone)]
pub struct Node(Arc<State>);

struct State {
    membership: Membership,
    /// Held during a renewal, so that none can bring back a node that has left.
    has_left: Mutex<bool>,
    /// Shows the other nodes that a request is from one of them.
    secret: String,
    /// Accepts only the key that all nodes make from the store's secret.
    tls: Arc<ClientConfig>,
    failovers: Counter,
    /// The other nodes that hold a lease. None while this one cannot renew its own.
    peers: watch::Sender<Option<Vec<Peer>>>,
}

impl Node {
    /// Takes a lease, as the node whose socket the other nodes reach at `url`. Blocks.
    pub fn join(store: &mut PostgresStore, url: String) -> Result<Self, StoreError> {
        let (membership, peers) = store.join(url)?;
        let (store_secret, failovers) = (&store.secret(&secret::random())?, store.failovers.clone());
        let secret = Fingerprint::derived("node credential", store_secret).to_hex();
        let tls = connect::tls_config(net::own_certificate(store_secret).key);
        let peers = watch::Sender::new(Some(peers));
        Ok(Self(Arc::new(State { membership, has_left: Mutex::new(false), secret, tls, failovers, peers })))
    }

    pub(crate) fn url(&self) -> &str {
        &self.0.membership.own.url
    }

    pub(crate) fn failovers(&self) -> Counter {
        self.0.failovers.clone()
    }

    pub(crate) fn holds_its_lease(&self) -> bool {
        self.0.peers.borrow().is_some()
    }

    pub(crate) fn peers(&self) -> Vec<Peer> {
        self.0.peers.borrow().clone().unwrap_or_default()
    }

    /// A node that crashed keeps its lease for a while, beside that of its successor at the same address.
    pub(crate) fn other_urls(&self) -> BTreeSet<String> {
        self.peers().into_iter().map(|peer| peer.url).filter(|url| url != self.url()).collect()
    }

    /// Returns once a later renewal finds that the peer has no lease.
    async fn outlives(&self, peer: &Peer) {
        let mut peers = self.0.peers.subscribe();
        // The next one may have been read before the peer had joined.
        peers.changed().await.ok();
        while peers.changed().await.is_ok()
            && peers.borrow().as_ref().is_none_or(|peers| peers.contains(peer))
        {}
    }

    /// What shows another node that a request is from this one, and for whom.
    fn credentials(&self, source: Source) -> HeaderMap {
        let visitor = source.address().map(|address| (VISITOR, address.to_string()));
        let all = [(SECRET, self.0.secret.clone())].into_iter().chain(visitor);
        all.filter_map(|(name, value)| Some((name, HeaderValue::try_from(value).ok()?))).collect()
    }

    /// For whom a request is made, if another node has made it.
    pub(crate) fn vouches_for(&self, peer: PeerInfo, headers: &HeaderMap) -> Option<Source> {
        let text = |name| headers.get(name)?.to_str().ok();
        let visitor = text(VISITOR).and_then(|address| address.parse().ok());
        (peer.is_encrypted && Fingerprint::of(text(SECRET)?) == Fingerprint::of(&self.0.secret))
            .then(|| visitor.map_or(Source::Local, Source::Network))
    }
}

pub(crate) fn moving() -> Failure {
    Failure::new(ErrorCode::Unavailable, "The game is moving from one server to another. Try again.")
}

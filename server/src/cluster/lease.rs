//! Renews a node's lease, and deals with losing it.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::{Node, moving};
use crate::limits::address::Source;
use crate::server::Shared;
use crate::store::{Membership, Peer};

const RENEW_EVERY: Duration = Duration::from_secs(1);

/// On a thread and a connection of its own, so that no queue of commits can cost a node its games.
pub(crate) fn keep_the_lease(server: &Arc<Shared>) {
    let Some(node) = server.node.clone() else { return };
    let (server, runtime) = (Arc::downgrade(server), Handle::current());
    thread::spawn(move || {
        let Node(state) = &node;
        let (mut line, mut renewed_at, mut last_peers) =
            (state.membership.connect(), Instant::now(), node.peers());
        while let Some(server) = server.upgrade() {
            // Others may have played its games meanwhile. Visitors are let in again only after this.
            let lapsed = || {
                tracing::warn!("this node's lease has lapsed, so its games are loaded again");
                server.lobby.doubt_all("this server lost touch with its database");
            };
            let renewal = match state.has_left.lock() {
                Ok(has_left) if !*has_left => state.membership.renew(&mut line, lapsed),
                _ => return,
            };
            match &renewal {
                Ok(peers) => (renewed_at, last_peers) = (Instant::now(), peers.clone()),
                Err(error) if node.holds_its_lease() => {
                    tracing::warn!(%error, "this node's lease cannot be renewed")
                }
                Err(_) => {}
            }
            state.peers.send_replace(renewal.ok());
            if renewed_at.elapsed() > Membership::LEASE && server.lobby.games() > 0 {
                runtime.spawn(send_players_on(server, node.clone(), last_peers.clone()));
            }
            thread::sleep(RENEW_EVERY);
        }
    });
}

/// For a node that will commit no more. The others then take it for gone at once.
pub(crate) async fn give_up_the_lease(Node(state): Node) {
    let (done, wait) = oneshot::channel();
    thread::spawn(move || {
        if let Ok(mut has_left) = state.has_left.lock() {
            *has_left = true;
            // If this fails, the lease runs out by itself.
            done.send(state.membership.leave()).ok();
        }
    });
    wait.await.ok();
}

/// Only if another node still has the database. Otherwise they may as well wait here.
async fn send_players_on(server: Arc<Shared>, node: Node, peers: Vec<Peer>) {
    let knocks = peers.iter().map(|peer| node.dial(&peer.url, Source::Local));
    if join_all(knocks).await.iter().any(Result::is_ok) && !node.holds_its_lease() {
        server.lobby.call_on(None, |desk| desk.host.give_up(&moving(), Instant::now())).await;
    }
}

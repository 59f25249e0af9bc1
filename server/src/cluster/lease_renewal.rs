use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::{Node, game_is_moving};
use crate::game::GameRegistry;
use crate::limits::Source;
use crate::store::{NodeLease, PeerNode};

const RENEW_INTERVAL: Duration = Duration::from_secs(1);

/// Uses its own thread and database connection, so that a backlog of commits cannot make the lease expire.
pub(crate) fn spawn_lease_renewal(node: Node, games: Arc<GameRegistry>) {
    let runtime = Handle::current();
    thread::spawn(move || {
        let (mut database, mut renewed_at, mut last_peers) =
            (node.lease.connect(), Instant::now(), node.peers());
        loop {
            // If this node's lease expired, reload its games, since other nodes may have changed them.
            let on_expired = || {
                tracing::warn!("this node's lease has lapsed, so its games are loaded again");
                games.reload_all("this server lost touch with its database");
            };
            let renewal = match node.has_left.lock() {
                Ok(has_left) if !*has_left => node.lease.renew(&mut database, on_expired),
                _ => return,
            };
            match &renewal {
                Ok(peers) => (renewed_at, last_peers) = (Instant::now(), peers.clone()),
                Err(error) if node.has_lease() => {
                    tracing::warn!(%error, "this node's lease cannot be renewed")
                }
                Err(_) => {}
            }
            node.peers.send_replace(renewal.ok());
            if renewed_at.elapsed() > NodeLease::DURATION && games.count() > 0 {
                runtime.spawn(hand_off_games(games.clone(), node.clone(), last_peers.clone()));
            }
            thread::sleep(RENEW_INTERVAL);
        }
    });
}

pub(crate) async fn release_lease(node: Node) {
    let (done, wait) = oneshot::channel();
    thread::spawn(move || {
        if let Ok(mut has_left) = node.has_left.lock() {
            *has_left = true;
            done.send(node.lease.leave()).ok();
        }
    });
    wait.await.ok();
}

/// Disconnects the players so that they reconnect elsewhere, but only if some other node is healthy.
async fn hand_off_games(games: Arc<GameRegistry>, node: Node, peers: Vec<PeerNode>) {
    let probes = peers.iter().map(|peer| node.connector.connect(&peer.url, Source::Local));
    if join_all(probes).await.iter().any(Result::is_ok) && !node.has_lease() {
        games.run_on_games(None, |task| task.host.abort(&game_is_moving(), Instant::now())).await;
    }
}

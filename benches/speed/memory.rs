//! What a connection and a game take.

use std::time::Duration;

use protocol::Hello;
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::action_cost::{LENGTH, PLAYERS};
use crate::load::{Crowd, dial, idle, join};
use crate::script::Script;
use crate::server_process::{HALL, Subject};
use crate::{figure, row};

const CONNECTIONS: usize = 10_000;

pub(crate) async fn run() {
    let relay = filled(Subject::relay(), 4).await;
    // The second has half the games of the first, which tells a game's share from a connection's.
    let in_fours = filled(Subject::game(Some(HALL), &[]), 4).await;
    let connection = 2.0 * filled(Subject::game(Some(HALL), &[]), 8).await - in_fours;
    row("an idle connection, net of its game", connection, relay, "KiB");

    let (subject, scripts) = (Subject::game(None, &[]), Script::dungeon(60, LENGTH));
    let empty = subject.memory_kib();
    let crowd = Crowd::of(&subject, PLAYERS, &scripts).await;
    crowd.sample(&subject, 10).await;
    figure(
        "a live game, net of its connections",
        (subject.memory_kib() - empty) / crowd.parties as f64 - 4.0 * connection,
        "KiB",
    );
}

/// KiB for each connection, with its share of a game.
async fn filled(subject: Subject, party: usize) -> f64 {
    let (empty, mut idlers) = (subject.memory_kib(), JoinSet::new());
    for nth in 0..CONNECTIONS {
        let (game, seat) = (nth / party, nth % party);
        let socket = match subject.is_relay {
            true => dial(&subject.address, &format!("/ws/{game}/{seat}")).await,
            false => join(&subject.address, Hello::new(format!("p{seat}"), game.to_string())).await.unwrap(),
        };
        idlers.spawn_local(idle(socket));
    }
    sleep(Duration::from_secs(2)).await;
    (subject.memory_kib() - empty) / CONNECTIONS as f64
}

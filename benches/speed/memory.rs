use std::time::Duration;

use protocol::Hello;
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::action_cost::{PLAYERS, SCRIPT_LEN};
use crate::load_generator::{Load, connect, idle, join};
use crate::prepared_actions::Script;
use crate::server_process::Server;
use crate::{figure, row};

const CONNECTIONS: usize = 10_000;

pub(crate) async fn run() {
    let relay = kib_per_player(Server::relay(), 4).await;
    // A player costs one connection plus 1/4 or 1/8 of a game, by party size. Solve for the
    // connection's cost.
    let in_parties_of_4 = kib_per_player(Server::hall(), 4).await;
    let connection = 2.0 * kib_per_player(Server::hall(), 8).await - in_parties_of_4;
    row("an idle connection, net of its game", connection, relay, "KiB");

    let (server, scripts) = (Server::real(None, &[]), Script::dungeon(60, SCRIPT_LEN));
    let empty = server.memory_kib();
    let load = Load::start(&server, PLAYERS, &scripts).await;
    load.sample(&server, 10).await;
    let game = (server.memory_kib() - empty) / load.parties as f64;
    figure("a live game, net of its connections", game - 4.0 * connection, "KiB");
}

/// The server's memory per idle connection, games included, with `party` players in each game.
async fn kib_per_player(server: Server, party: usize) -> f64 {
    let (empty, mut idlers) = (server.memory_kib(), JoinSet::new());
    for nth in 0..CONNECTIONS {
        let (game, seat) = (nth / party, nth % party);
        let socket = match server.is_relay {
            true => connect(&server.address, &format!("/ws/{game}/{seat}")).await,
            false => join(&server.address, Hello::new(format!("p{seat}"), game.to_string())).await.unwrap(),
        };
        idlers.spawn_local(idle(socket));
    }
    sleep(Duration::from_secs(2)).await;
    (server.memory_kib() - empty) / CONNECTIONS as f64
}

use std::time::Duration;

use protocol::Hello;
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::act_scripts::Script;
use crate::action_cost::{PLAYERS, SCRIPT_LEN};
use crate::load_generator::{Load, connect, idle, join};
use crate::server_process::Server;
use crate::{figure, row};

const CONNECTIONS: usize = 10_000;

pub(crate) async fn run() {
    let relay = kib_each(Server::relay(), 4).await;
    // Parties of eight need half as many games, so comparing the two sizes isolates one connection's memory.
    let in_fours = kib_each(Server::hall(), 4).await;
    let connection = 2.0 * kib_each(Server::hall(), 8).await - in_fours;
    row("an idle connection, net of its game", connection, relay, "KiB");

    let (server, scripts) = (Server::game(None, &[]), Script::dungeon(60, SCRIPT_LEN));
    let empty = server.memory_kib();
    let load = Load::start(&server, PLAYERS, &scripts).await;
    load.sample(&server, 10).await;
    let game = (server.memory_kib() - empty) / load.parties as f64;
    figure("a live game, net of its connections", game - 4.0 * connection, "KiB");
}

/// KiB per connection, including its share of a game.
async fn kib_each(server: Server, party: usize) -> f64 {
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

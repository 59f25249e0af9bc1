//! The three nodes that `scripts/cluster` starts, as one server.

use std::{env, process};

use protocol::{Action, ErrorCode};

use super::*;
use crate::rig::served::admin;
use crate::rig::socket::{Player, hello, refusal};

fn nodes() -> Option<Vec<String>> {
    let nodes = env::var("CLUSTER_NODES").inspect_err(|_| tools::skip("scripts/cluster")).ok()?;
    Some(nodes.split(' ').map(Into::into).collect())
}

#[test]
fn friends_on_three_nodes_make_and_play_one_game_which_every_lobby_lists() {
    let (Some(nodes), game) = (nodes(), &format!("crypt {}", process::id())) else { return };
    let mut party = thread::scope(|scope| {
        let joining = nodes.iter().zip(["Ada", "Bo", "Cy"]);
        let joining: Vec<_> =
            joining.map(|(node, name)| scope.spawn(move || Player::join(node, name, game))).collect();
        joining.into_iter().map(|it| it.join().unwrap()).collect::<Vec<_>>()
    });
    party.iter_mut().for_each(|player| player.ask(Action::Wait));
    for (player, node) in party.iter_mut().zip(&nodes) {
        player.until(|player| player.view.heroes().filter(|hero| hero.last_seq == 1).count() == 3);
        player.socket.send_frame("{");
        assert_eq!(player.next_error().code, ErrorCode::BadMessage);
        assert_eq!(refusal(node, hello("ada", game)).code, ErrorCode::NameTaken);
        let lobby: protocol::Listing =
            serde_json::from_str(get(node, "/api/games").lines().last().unwrap()).unwrap();
        assert!(lobby.runs.iter().any(|run| run.game == *game && run.active && run.heroes.len() == 3));
    }
}

#[test]
fn an_order_to_any_node_reaches_a_game_on_another() {
    let (Some(nodes), game) = (nodes(), &format!("cellar {}", process::id())) else { return };
    let (mut ada, mut bo) = (Player::join(&nodes[0], "Ada", game), Player::join(&nodes[1], "Bo", game));
    let whereabouts =
        format!("on wss://{}/ws\n  Ada: playing from 127.0.0.1\n  Bo: playing from 127.0.0.1\n", nodes[0]);
    until("the third node has met the first", || admin(&nodes[2], &["list"]).unwrap().contains(&whereabouts));
    admin(&nodes[2], &["remove", game, "Bo"]).unwrap();
    assert_eq!(bo.next_error().code, ErrorCode::Removed);
    admin(&nodes[2], &["delete", game]).unwrap();
    assert_eq!(ada.next_error().code, ErrorCode::NoGame);
}

//! The three nodes that `scripts/cluster` starts, as one server.

use std::{env, iter, process};

use protocol::{Action, Ask, ClientMessage, ErrorCode, Question, ServerMessage, SignIn};
use sha2::{Digest, Sha256};

use super::*;
use crate::rig::server::admin;
use crate::rig::ws_client::{Player, Socket, hello, refusal};

fn nodes() -> Option<Vec<String>> {
    let nodes = env::var("CLUSTER_NODES").inspect_err(|_| prerequisites::skip("scripts/cluster")).ok()?;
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

#[test]
fn new_games_of_one_name_on_three_nodes_are_three_and_a_personal_link_works_on_any() {
    let (Some(nodes), game) = (nodes(), &format!("attic {}", process::id())) else { return };
    let mut new = hello(&format!("Ada {}", process::id()), game);
    new.new = true;
    let mut makers = thread::scope(|scope| {
        let making: Vec<_> =
            nodes.iter().map(|node| scope.spawn(|| Socket::open(node).greet(new.clone()))).collect();
        making.into_iter().map(|it| it.join().unwrap().unwrap()).collect::<Vec<_>>()
    });
    makers[0].socket.send(&ClientMessage::PersonalLink { revoke: false });
    let link = iter::repeat_with(|| makers[0].hear().unwrap()).find_map(|message| match message {
        ServerMessage::PersonalLink(link) => Some(link),
        _ => None,
    });
    let (mut tablet, request) =
        (Socket::open(&nodes[1]), SignIn::new(link.unwrap().code, format!("{game:-<30}")));
    tablet.send(&ClientMessage::Ask(Ask::new(Question::SignIn(request), None)));
    assert!(matches!(tablet.hear(), Some(ServerMessage::Identity(identity)) if identity.runs.len() == 3));
}

#[test]
fn a_node_relays_only_to_another_that_proves_the_key_and_believes_no_plain_credential() {
    let Some(postgres) = Postgres::start() else { return };
    let impostor = Served::start(None, &[]);
    let flags = ["--database", &postgres.url, "--password", "mellon"];
    let (owner, other) = (
        Served::start(None, &[&flags[..], &["--advertise", &impostor.address]].concat()),
        Served::start(None, &flags),
    );
    let with_password = |name| {
        let mut hello = hello(name, "crypt");
        hello.password = Some("mellon".into());
        hello
    };
    let _ada = Socket::open(&owner.address).greet(with_password("Ada")).unwrap();
    assert_eq!(refusal(&other.address, with_password("Bo")).code, ErrorCode::Unavailable);
    assert!(!get(&impostor.address, "/api/games").contains("crypt"));

    // The first is the one that release 0.1.0 sent in plain text.
    let secret =
        process::Command::new("psql").args([&postgres.url, "-Atc", "SELECT secret FROM server"]).output();
    let secret = String::from_utf8(secret.unwrap().stdout).unwrap();
    assert_eq!(secret.trim().len(), 32);
    for purpose in ["cluster", "node credential"] {
        let credential = hex::encode(Sha256::digest(format!("{purpose} {}", secret.trim())));
        let socket = Socket::dial(&owner.address, &[("x-torchbound-node", &credential)]).unwrap();
        assert_eq!(socket.greet(hello("Cy", "crypt")).err().flatten().unwrap().code, ErrorCode::BadPassword);
    }
}

//! Players on different nodes play as if on one server. Most tests need `scripts/cluster`.

use std::{env, iter, process};

use protocol::{Action, Ask, ClientMessage, ErrorCode, Question, ServerMessage, SignIn};
use sha2::{Digest, Sha256};

use super::*;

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
    party.iter_mut().for_each(|player| player.send_act(Action::Wait));
    for (player, node) in party.iter_mut().zip(&nodes) {
        player.wait_until(|player| player.view.heroes().filter(|hero| hero.last_seq == 1).count() == 3);
        player.socket.send_frame("{");
        assert_eq!(player.next_error().code, ErrorCode::BadMessage);
        assert_eq!(rejection(node, hello("ada", game)).code, ErrorCode::NameTaken);
        let lobby = get_listing(node, "/api/games");
        assert!(lobby.runs.iter().any(|run| run.game == *game && run.active && run.heroes.len() == 3));
    }
}

#[test]
fn acts_sent_to_another_node_just_before_a_close_are_all_played() {
    let Some(postgres) = Postgres::start() else { return };
    let (owner, other) = (Node::start(&postgres), Node::start(&postgres));
    let mut ada = owner.server.join("Ada", "crypt");
    for name in ["Bo", "Cy", "Di"] {
        other.server.join(name, "crypt").assert_last_acts_are_played(30, &mut ada);
    }
}

#[test]
fn an_admin_command_reaches_a_game_on_another_node() {
    let (Some(nodes), game) = (nodes(), &format!("cellar {}", process::id())) else { return };
    let (mut ada, mut bo) = (Player::join(&nodes[0], "Ada", game), Player::join(&nodes[1], "Bo", game));
    let expected =
        format!("on wss://{}/ws\n  Ada: playing from 127.0.0.1\n  Bo: playing from 127.0.0.1\n", nodes[0]);
    poll_until("the third node has met the first", || {
        admin(&nodes[2], &["list"]).unwrap().contains(&expected)
    });
    admin(&nodes[2], &["remove", game, "Bo"]).unwrap();
    assert_eq!(bo.next_error().code, ErrorCode::Removed);
    admin(&nodes[2], &["delete", game]).unwrap();
    assert_eq!(ada.next_error().code, ErrorCode::NoGame);
}

#[test]
fn same_named_new_games_stay_distinct_and_a_personal_link_works_on_any_node() {
    let (Some(nodes), game) = (nodes(), &format!("attic {}", process::id())) else { return };
    let mut new = hello(&format!("Ada {}", process::id()), game);
    new.new = true;
    let mut makers = thread::scope(|scope| {
        let making: Vec<_> =
            nodes.iter().map(|node| scope.spawn(|| Socket::open(node).join(new.clone()))).collect();
        making.into_iter().map(|it| it.join().unwrap().unwrap()).collect::<Vec<_>>()
    });
    makers[0].socket.send(&ClientMessage::PersonalLink { revoke: false });
    let link = iter::repeat_with(|| makers[0].recv().unwrap()).find_map(|message| match message {
        ServerMessage::PersonalLink(link) => Some(link),
        _ => None,
    });
    let (mut tablet, request) =
        (Socket::open(&nodes[1]), SignIn::new(link.unwrap().code, format!("{game:-<30}")));
    tablet.send(&ClientMessage::Ask(Ask::new(Question::SignIn(request), None)));
    assert!(matches!(tablet.recv(), Some(ServerMessage::Identity(identity)) if identity.runs.len() == 3));
}

#[test]
fn nodes_authenticate_by_key_and_reject_plain_text_credentials() {
    let Some(postgres) = Postgres::start() else { return };
    let impostor = Server::start(None, &[]);
    let flags = ["--database", &postgres.url, "--password", "mellon"];
    let (owner, other) = (
        Server::start(None, &[&flags[..], &["--advertise", &impostor.address]].concat()),
        Server::start(None, &flags),
    );
    let with_password = |name| {
        let mut hello = hello(name, "crypt");
        hello.password = Some("mellon".into());
        hello
    };
    let _ada = Player::join_with(&owner.address, with_password("Ada"));
    assert_eq!(rejection(&other.address, with_password("Bo")).code, ErrorCode::Unavailable);
    assert!(!get(&impostor.address, "/api/games").contains("crypt"));

    // Release 0.1.0 sent node credentials without TLS. A node must now reject any that arrive that way.
    let secret =
        process::Command::new("psql").args([&postgres.url, "-Atc", "SELECT secret FROM server"]).output();
    let secret = String::from_utf8(secret.unwrap().stdout).unwrap();
    assert_eq!(secret.trim().len(), 32);
    for purpose in ["cluster", "node credential"] {
        let credential = hex::encode(Sha256::digest(format!("{purpose} {}", secret.trim())));
        let socket = Socket::connect(&owner.address, &[("x-torchbound-node", &credential)]).unwrap();
        assert_eq!(socket.join(hello("Cy", "crypt")).err().flatten().unwrap().code, ErrorCode::BadPassword);
    }
}

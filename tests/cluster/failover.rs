//! What players see when a node or the database goes down.

use protocol::{Action, Dir, RefusalCode};
use rustix::process::Signal;

use super::*;

#[test]
fn a_node_that_wakes_after_its_game_has_moved_cannot_commit_to_it() {
    let Some(postgres) = Postgres::start() else { return };
    let [mut frozen, mut successor] = [(); 2].map(|()| Node::start(&postgres));
    let mut before = Player::join(frozen.address(), "Ada", "crypt");
    before.act(Action::step(Dir::E));
    frozen.server.freeze();
    before.send_act(Action::step(Dir::S));
    let mut after = None;
    poll_until("the game has moved", || {
        after = Socket::open(successor.address()).join(hello("Ada", "crypt")).ok();
        after.is_some()
    });
    frozen.server.signal(Signal::CONT);
    while before.recv().is_some() {
        assert_eq!(before.hero().last_seq, 1, "the old node has acknowledged an act");
    }
    let mut after = after.unwrap();
    after.act(Action::step(Dir::E));
    for node in [&mut frozen, &mut successor] {
        node.server.stop_with(Signal::TERM);
    }
    successor.server.restart();
    assert_eq!(Player::join(successor.address(), "Ada", "crypt").hero().pos(), after.hero().pos());
}

#[test]
fn acts_are_refused_only_while_the_database_is_down() {
    let Some(postgres) = Postgres::start() else { return };
    let node = Node::start(&postgres);
    let mut ada = Player::join(node.address(), "Ada", "crypt");
    let next_answer = |ada: &mut Player| {
        ada.send_act(Action::step(Dir::E));
        ada.wait_for_ack()
    };
    postgres.control("stop");
    let refused = next_answer(&mut ada).unwrap_err();
    assert!(refused.code == RefusalCode::Unavailable && refused.message.contains("database"), "{refused:?}");
    poll_until("it is not ready", || get(node.address(), "/readyz").starts_with("HTTP/1.1 503"));
    assert!(get(node.address(), "/healthz").starts_with("HTTP/1.1 200"));
    postgres.control("start");
    poll_until("an act is done", || next_answer(&mut ada).is_ok());
}

#[test]
fn a_rolling_restart_loses_no_terminal_or_browser_player() {
    let Some(postgres) = (HaProxy::is_installed() && Browser::is_installed()).then(Postgres::start).flatten()
    else {
        return;
    };
    let (mut nodes, home) = ([(); 3].map(|()| Node::start(&postgres)), tempdir().unwrap());
    let balancer = HaProxy::with_example_config(nodes.each_ref().map(Node::address));
    let mut ada = Pty::run(home.path(), &["join", &balancer.address, "--name", "Ada"]);
    ada.wait_for("move, attack");
    let mut bo = Browser::open(&format!("http://{}/join/dungeon", balancer.address));
    bo.wait_for("Your name");
    bo.send_keys("Bo\r");
    bo.wait_for("move, attack");
    let mut observer = Player::join(&balancer.address, "Cy", "dungeon");
    for node in &mut nodes {
        node.server.stop_with(Signal::TERM);
        node.server.restart();
        observer = Player::join(node.address(), "Cy", "dungeon");
        for (name, frontend) in [("Ada", &mut ada as &mut dyn Frontend), ("Bo", &mut bo)] {
            let last_seq =
                |observer: &Player| observer.view.heroes().find(|it| *it.name == *name).map(|it| it.last_seq);
            let before = last_seq(&observer).unwrap_or(0);
            // "." waits a turn. After an outage the client ignores a repeated key, so alternate it with "_".
            poll_until("they act again", || {
                frontend.send_keys("_.");
                observer.chat("go on");
                last_seq(&observer) > Some(before)
            });
        }
        poll_until("the balancer uses all three", || balancer.nodes_up() == 3);
    }
    assert_eq!(observer.view.heroes().count(), 3);
}

#[test]
fn migrate_copies_a_games_journal_and_its_players_tokens() {
    let Some(postgres) = Postgres::start() else { return };
    let mut old = Server::start(Some(&open_field()), &["--ssh", "127.0.0.1:0"]);
    let mut ada = Player::join(&old.address, "Ada", "crypt");
    ada.act(Action::step(Dir::E));
    let mut migrate = torchbound(old.home());
    migrate.args(["migrate", "--database", &postgres.url]);
    assert!(run_failing(&mut migrate).contains("stop that first"));
    old.kill();
    assert!(String::from_utf8(migrate.output().unwrap().stdout).unwrap().starts_with("Copied 1 run to"));
    assert!(run_failing(&mut migrate).contains("has games already"));

    let nodes = [(); 2].map(|()| Node::start(&postgres));
    assert_eq!(Player::join(nodes[0].address(), "Ada", "crypt").view, ada.view);
    let host_key = |server: &Server| server.log_field("open to ssh", "host_key");
    assert!(nodes.iter().all(|node| host_key(&node.server) == host_key(&old)));
}

#[test]
fn a_database_that_cannot_be_trusted_or_found_is_named_without_its_password() {
    let Some(postgres) = Postgres::start() else { return };
    let (home, with_password) = (tempdir().unwrap(), postgres.url.replace('@', ":mellon@"));
    for (url, cause) in [
        (with_password.split("&sslrootcert").next().unwrap(), "certificate"),
        (&with_password.replace("/postgres?", "/nowhere?"), "does not exist"),
        ("mysql://ada:mellon@127.0.0.1/games", "postgres://"),
    ] {
        let printed = run_failing(torchbound(home.path()).args([
            "serve",
            "--listen",
            "127.0.0.1:0",
            "--database",
            url,
        ]));
        assert!(printed.contains(cause) && !printed.contains("mellon"), "{printed}");
    }
}

#[test]
fn an_admin_command_skips_stopped_nodes_and_reaches_a_restarted_one_once() {
    let Some(postgres) = Postgres::start() else { return };
    let start =
        || Server::start(Some(&open_field()), &["--database", &postgres.url, "--admin-token", "local"]);
    assert!(start().stop_with(Signal::TERM).success());
    let mut node = start();
    node.restart();
    let _playing = Player::join(&node.address, "Ada", "crypt");
    assert_eq!(admin(&node.address, &["announce", "Back at ten"]).unwrap(), "Games told: 1.\n");
}

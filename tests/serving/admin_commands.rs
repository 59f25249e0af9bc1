//! `torchbound admin`, metrics and logs, on one server with SQLite.

use protocol::{Action, Dir, ErrorCode, ServerMessage, Status};

use super::*;

const WITH_A_TOKEN: &[&str] = &["--admin-token", "local"];

#[test]
fn admin_commands_need_the_token_and_any_secret_guards_the_metrics() {
    for (flags, why, status) in [
        (&[][..], "without an admin token", "HTTP/1.1 200"),
        (&["--password", "other"], "without an admin token", "HTTP/1.1 401"),
        (&["--admin-token", "other"], "not this", "HTTP/1.1 401"),
    ] {
        let server = Server::start(Some(ROOM), flags);
        assert!(admin(&server.address, &["list"]).unwrap_err().contains(why));
        assert!(get_with(&server.address, "/metrics", "authorization: Bearer local\r\n").contains(status));
        assert!(get(&server.address, "/readyz").starts_with("HTTP/1.1 200"));
    }
}

#[test]
fn an_operator_lists_announces_and_removes() {
    let server = Server::start(Some(ROOM), WITH_A_TOKEN);
    let [mut ada, mut bo] = ["Ada", "Bo"].map(|name| server.join(name, "crypt"));
    let list = admin(&server.address, &["list"]).unwrap();
    assert!(list.starts_with("crypt: floor 1") && list.contains("  Bo: playing from 127.0.0.1"), "{list}");

    admin(&server.address, &["announce", "Back at \x1b[2Jten"]).unwrap();
    let chat = std::iter::from_fn(|| bo.recv())
        .find_map(|it| if let ServerMessage::Chat(it) = it { Some(it) } else { None });
    assert!(chat.is_some_and(|chat| chat.operator && chat.text == "Back at [2Jten"));

    assert!(admin(&server.address, &["remove", "crypt", "Cy"]).is_err());
    admin(&server.address, &["remove", "crypt", "ada"]).unwrap();
    assert_eq!(ada.next_error().code, ErrorCode::Removed);
    bo.wait_until(|bo| bo.view.heroes().count() == 1 && bo.table.owner == Some(bo.you));
    admin(&server.address, &["remove", "crypt", "Bo"]).unwrap();
    server.join("Cy", "crypt").act(Action::step(Dir::E));
}

#[test]
fn a_removal_is_reported_only_once_it_is_saved() {
    let mut server = Server::start(Some(ROOM), WITH_A_TOKEN);
    let [_ada, mut bo] = ["Ada", "Bo"].map(|name| server.join(name, "crypt"));
    let store = rusqlite::Connection::open(server.data().join("games.sqlite")).unwrap();
    store
        .execute_batch("CREATE TRIGGER fault BEFORE INSERT ON recent BEGIN SELECT RAISE(ABORT, 'no'); END")
        .unwrap();
    assert!(admin(&server.address, &["remove", "crypt", "Ada"]).unwrap_err().contains("could not be saved"));

    store.execute_batch("DROP TRIGGER fault").unwrap();
    while !matches!(bo.recv().unwrap(), ServerMessage::Snapshot(_)) {}
    assert_eq!(bo.view.heroes().count(), 2);
    admin(&server.address, &["remove", "crypt", "Ada"]).unwrap();
    server.restart();
    assert_eq!(server.join("Bo", "crypt").view.heroes().count(), 1);
}

/// Joins and wins a game in which the hero starts beside the stairs. The player stays connected.
fn win(server: &Server, name: &str, game: &str) -> Player {
    let mut player = server.join(name, game);
    player.act(Action::step(Dir::E));
    player.act(Action::Descend);
    assert_eq!(player.view.status, Status::Victory);
    player
}

#[test]
fn admin_commands_reach_an_ended_game_with_connected_players() {
    let server = Server::start(Some("map = '1>'"), WITH_A_TOKEN);
    let run_admin = |words: &[&str]| admin(&server.address, words);
    let [mut ada, mut bo] = ["Ada", "Bo"].map(|name| win(&server, name, "crypt"));
    let mut cy = win(&server, "Cy", "cellar");
    let list = run_admin(&["list"]).unwrap();
    assert!(list.matches(", ended\n").count() == 3 && list.contains("  Bo: playing"), "{list}");
    assert_eq!(run_admin(&["announce", "Back at ten"]).unwrap(), "Games told: 3.\n");
    while !matches!(ada.recv().unwrap(), ServerMessage::Chat(_)) {}

    assert!(run_admin(&["delete", "crypt"]).unwrap_err().contains("Give the id"));
    run_admin(&["delete", "cellar"]).unwrap();
    assert_eq!(cy.next_error().code, ErrorCode::NoGame);
    run_admin(&["remove", "crypt", "Ada"]).unwrap();
    assert_eq!(ada.next_error().code, ErrorCode::Removed);
    run_admin(&["ban", "127.0.0.1"]).unwrap();
    assert!(bo.next_error().message.contains("banned"));
}

#[test]
fn deleting_an_ended_run_spares_the_new_game_of_its_name() {
    let server = Server::start(Some("map = '1>'"), WITH_A_TOKEN);
    let mut ada = win(&server, "Ada", "crypt");
    let list = admin(&server.address, &["list"]).unwrap();
    let run = list.split_once("run ").unwrap().1.split(',').next().unwrap();
    let mut bo = server.join("Bo", "crypt");
    admin(&server.address, &["delete", run]).unwrap();
    assert_eq!(ada.next_error().code, ErrorCode::NoGame);
    while !matches!(bo.recv().unwrap(), ServerMessage::Snapshot(_)) {}
    bo.act(Action::step(Dir::E));
    assert!(admin(&server.address, &["list"]).unwrap().contains("  Bo: playing"));
}

#[test]
fn a_ban_disconnects_an_address_and_survives_a_restart() {
    let mut server = Server::start(Some(ROOM), WITH_A_TOKEN);
    let mut ada = server.join("Ada", "crypt");
    admin(&server.address, &["ban", "127.0.0.1"]).unwrap();
    assert!(ada.next_error().message.contains("banned"));
    server.restart();
    assert!(rejection(&server.address, hello("Bo", "cellar")).message.contains("banned"));
    assert!(admin(&server.address, &["list"]).unwrap().contains("Banned: 127.0.0.1"));
    admin(&server.address, &["unban", "127.0.0.1"]).unwrap();
    assert_eq!(server.join("Ada", "crypt").you, ada.you);
}

#[test]
fn a_deleted_game_ends_for_its_players_and_frees_its_name() {
    let server = Server::start(Some(ROOM), WITH_A_TOKEN);
    let mut ada = server.join("Ada", "crypt");
    ada.act(Action::step(Dir::E));
    admin(&server.address, &["delete", "crypt"]).unwrap();
    assert_eq!(ada.next_error().code, ErrorCode::NoGame);
    assert!(admin(&server.address, &["delete", "crypt"]).unwrap_err().contains("No game"));
    assert_eq!(server.join("Ada", "crypt").hero().last_seq, 0);
}

#[test]
fn metrics_count_what_happened_and_the_log_can_be_json() {
    let server = Server::start(Some(ROOM), &[WITH_A_TOKEN, &["--log-format", "json"]].concat());
    let mut ada = server.join("Ada", "crypt");
    ada.act(Action::step(Dir::E));
    ada.send_act(Action::step(Dir::N));
    while !matches!(ada.recv().unwrap(), ServerMessage::Refused(_)) {}
    ada.chat("done");
    rejection(&server.address, hello("ADA", "crypt"));
    admin(&server.address, &["list"]).unwrap();
    let page = get_with(&server.address, "/metrics", "authorization: Bearer local\r\n");
    for line in [
        "games 1",
        "action_seconds_count 1",
        r#"refusals_total{code="blocked"} 1"#,
        r#"farewells_total{code="name_taken"} 1"#,
        "players 1",
    ] {
        assert!(page.contains(&format!("\ntorchbound_{line}\n")), "no {line} in {page}");
    }
    let first: serde_json::Value = serde_json::from_str(server.log().lines().next().unwrap()).unwrap();
    assert_eq!(first["message"], "open to anyone");
}

//! Games that old releases stored still open, and can be played.

use std::process::Command;

use protocol::{Action, HeroState, RefusalCode, ServerMessage};
use serde_json::Value;

use super::*;
use crate::identity::records::record_of;

#[test]
fn an_old_sqlite_store_opens_intact() {
    for release in Release::all() {
        let home = release.home();
        check(&release, &Server::start(None, &["--data", &data_of(home.path())]));
    }
}

#[test]
fn an_old_postgres_database_opens_intact() {
    for release in Release::all() {
        let Some(postgres) = Postgres::start() else { return };
        load_dump(&postgres, &release.path("games.sql"));
        check(&release, &Server::start(None, &["--database", &postgres.url]));
    }
}

#[test]
fn an_old_exported_run_opens_intact() {
    // Release 0.1.0 could not export a run.
    for release in Release::all().into_iter().filter(|release| !release.0.ends_with("0.1.0")) {
        let server = Server::start(None, &[]);
        run_ok(torchbound(server.home()).args(["import", &release.path("exported.run"), "--server"]));
        let game = check_opens(release.text("games.jsonl").lines().next().unwrap(), &server);
        assert_eq!(server.join("Bo", &game).view.heroes().count(), record_release::PARTY.len());
    }
}

pub(super) fn load_dump(postgres: &Postgres, dump: &str) {
    run_ok(Command::new("psql").args([&postgres.url, "--quiet", "--set=ON_ERROR_STOP=1", "--file", dump]));
}

/// Checks that a game opens as recorded, and returns its name. `line` is JSON: `[name, expected snapshot]`.
pub(super) fn check_opens(line: &str, server: &Server) -> String {
    let (game, stored): (String, Value) = serde_json::from_str(line).unwrap();
    let opened = snapshot(&server.address, &game);
    for (key, part) in stored.as_object().unwrap() {
        assert!(matches_pattern(&opened[key], part), "{game} had {key} {part}, and has {}", opened[key]);
    }
    game
}

fn check(release: &Release, server: &Server) {
    for line in release.text("games.jsonl").lines() {
        let game = check_opens(line, server);
        let mut party = record_release::PARTY.map(|name| server.join(name, &game));
        assert_eq!(party[1].view.heroes().count(), party.len(), "a token has lost its hero");
        party.iter_mut().for_each(|player| player.send_act(Action::Wait));
        let standing = party.iter_mut().filter(|player| player.hero().state == HeroState::Standing);
        assert!(standing.map(act_succeeds).filter(|&done| done).count() > 0, "{game} cannot be played on");
    }
    let scores = get_listing(&server.address, "/api/scores");
    let [score] = &scores.runs[..] else { panic!("{scores:?}") };
    assert_eq!(score.points, Some(release.text("points.txt").trim().parse().unwrap()));
    assert!(client::Recording::open(&replay(&server.address, &score.run)).is_ok());
    poll_until("the finished run is in its player's record", || record_of(server, "Cy").runs == 1);
    let record = record_of(server, "Cy");
    let run = &record.history[0];
    assert_eq!((&run.card.run, run.card.points, run.has_replay), (&score.run, score.points, true));
    assert!(!run.route.is_empty() && !run.builds[0].gear.is_empty() && run.felled_by.is_some(), "{run:?}");
    assert!(!record.bestiary.found.is_empty());
}

/// Returns whether the server accepted the last act. Panics on any refusal except `Stale`, which means that a
/// new danger appeared before the act arrived.
fn act_succeeds(player: &mut Player) -> bool {
    player.wait_for_ack().inspect_err(|refused| assert_eq!(refused.code, RefusalCode::Stale)).is_ok()
}

/// Joins as a spectator, so that the game does not change.
pub(super) fn snapshot(address: &str, game: &str) -> Value {
    let (mut socket, mut hello) = (Socket::open(address), hello("someone", game));
    hello.spectate = true;
    socket.send(&protocol::ClientMessage::Hello(Box::new(hello)));
    let welcome = socket.recv();
    assert!(matches!(welcome, Some(ServerMessage::Welcome(_))), "{game}: {welcome:?}");
    serde_json::from_str(&socket.recv_frame().unwrap()).unwrap()
}

pub(super) fn replay(address: &str, run: &str) -> Vec<u8> {
    let (mut socket, mut file) = (Socket::open(address), Vec::new());
    socket.send_frame(format!(r#"{{"type":"ask","about":"replay","run":"{run}"}}"#));
    loop {
        let Some(ServerMessage::Replay(part)) = socket.recv() else { panic!("{run} has no replay") };
        file.extend(part.bytes);
        if file.len() == part.size {
            return file;
        }
    }
}

#[test]
fn a_game_from_before_there_were_forks_has_none_ahead() {
    let release = Release::all().into_iter().find(|release| release.0.ends_with("0.1.0")).unwrap();
    let home = release.home();
    let server = Server::start(None, &["--data", &data_of(home.path())]);
    // The crashed game plays a scenario, which has no route.
    for line in release.text("games.jsonl").lines().filter(|line| !line.starts_with(r#"["crashed""#)) {
        let route = &snapshot(&server.address, &check_opens(line, &server))["route"];
        assert!(route["ahead"].as_array().unwrap().iter().all(|leg| leg["kind"] == "stop"), "{route}");
        let stops = ["visited", "ahead"].into_iter().flat_map(|part| route[part].as_array().unwrap());
        let stages: Vec<_> = stops.map(|stop| stop["stage"].as_str().unwrap()).collect();
        let ids = release.text("ids.txt");
        assert!(
            stages.iter().all(|stage| ids.split_whitespace().any(|id| id.ends_with(stage))),
            "{stages:?}"
        );
        assert!(stages.contains(&"long_vigil"), "{stages:?}");
    }
}

#[test]
fn the_players_of_an_old_store_are_indexed_at_its_first_start() {
    for release in Release::all() {
        let home = release.home();
        let _server = Server::start(None, &["--data", &data_of(home.path())]);
        let db = rusqlite::Connection::open(home.path().join("data/games.sqlite")).unwrap();
        let seats = "SELECT count(*) FROM players";
        let all = 2 * release.text("games.jsonl").lines().count() + 1;
        poll_until("every seat is indexed", || db.query_row(seats, [], |row| row.get(0)) == Ok(all));
    }
}

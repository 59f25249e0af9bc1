//! `torchbound export` and `torchbound import`.

use std::process::Command;

use protocol::{Action, Dir, Question, ServerMessage};

use super::*;
use crate::identity::personal_links::sign_in;
use crate::identity::records::{ask, record_of, start, stroll, win};

fn command(server: &Server, arguments: &[&str]) -> Command {
    let mut command = torchbound(server.home());
    command.args(arguments);
    command
}

fn export(from: &Server, name: &str) -> String {
    run_ok(&mut command(from, &["export", name, "--game", "crypt"]));
    from.home().join(name).display().to_string()
}

fn import(into: &Server, file: &str) -> String {
    run_ok(&mut command(into, &["import", file, "--server"]))
}

/// Ada takes a step, and the server stops cleanly and starts again. Returns the column that she has reached.
fn step(server: &mut Server, direction: Dir) -> i16 {
    let mut ada = server.join("Ada", "crypt");
    ada.act(Action::step(direction));
    server.stop_with(rustix::process::Signal::TERM);
    server.restart();
    ada.hero().pos().x
}

fn check_move_while_played(flags: &[&str]) {
    let ((first, pack), (second, _pack)) = (start(&[]), start(flags));
    let won = win(&first, &["Ada", "Bo"], |_| {});
    poll_until("the win is recorded", || record_of(&first, "Bo").runs == 1);
    let [mut ada, _bo] = ["Ada", "Bo"].map(|name| first.join_with(stroll(name, "crypt", |_| {})));
    ada.act(Action::step(Dir::S));
    let file = export(&first, "crypt.run");
    assert!(!String::from_utf8_lossy(&fs::read(&file).unwrap()).contains(&ada.welcome.token));

    let mut import = command(&second, &["import", &file, "--server"]);
    assert!(run_failing(import.args(flags)).contains("give its content pack with --content"));
    let report = run_ok(import.arg("--content").arg(pack.path()));
    let code = report.lines().find_map(|line| line.strip_prefix("secret-")?.strip_suffix("  Ada")).unwrap();
    sign_in(&second, code, "Ada's new browser").unwrap();
    let mut moved = hello("Ada's new browser", "crypt");
    moved.name = "Ada".into();
    let moved = second.join_with(moved);
    assert_eq!(
        (&moved.welcome.run, moved.hero().id, moved.hero().pos()),
        (&ada.welcome.run, ada.hero().id, ada.hero().pos())
    );
    for name in ["Ada's new browser", "Bo"] {
        let record = record_of(&second, name);
        assert_eq!((record.wins, &record.history[0].card.run, record.top_rung), (1, &won, 1), "{name}");
    }
}

#[test]
fn a_run_that_is_being_played_moves_with_its_players_records() {
    check_move_while_played(&[]);
}

#[test]
fn a_run_moves_into_postgres() {
    let Some(postgres) = Postgres::start() else { return };
    check_move_while_played(&["--database", &postgres.url]);
}

#[test]
fn a_run_that_comes_back_updates_an_untouched_copy_and_never_replaces_one_that_was_played() {
    let [mut first, mut second] = [(); 2].map(|()| Server::start(Some(ROOM), &[]));
    step(&mut first, Dir::E);
    let outbound = export(&first, "1.run");
    assert!(import(&second, &outbound).starts_with("Imported"));
    assert_eq!(step(&mut second, Dir::E), 3);
    assert!(import(&second, &outbound).contains("which is no older"));

    assert!(import(&first, &export(&second, "2.run")).contains("up to date"));
    assert_eq!((step(&mut first, Dir::E), step(&mut second, Dir::W)), (4, 2));

    let forked = export(&second, "3.run");
    assert!(import(&first, &forked).contains("has gone another way"));
    assert!(import(&first, &forked).contains("which is no older"));
    assert_eq!(["crypt", "crypt 2"].map(|game| first.join("Ada", game).hero().pos().x), [4, 2]);
    assert!(
        run_failing(&mut command(&first, &["import", &forked, "--server"])).contains("has this game open")
    );
}

#[test]
fn a_later_export_of_a_run_in_play_continues_an_earlier_one() {
    let [first, second] = [(); 2].map(|()| Server::start(Some(ROOM), &[]));
    let mut ada = first.join("Ada", "crypt");
    let [earlier, later] = ["1.run", "2.run"].map(|name| {
        ada.act(Action::step(Dir::E));
        export(&first, name)
    });
    import(&second, &earlier);
    assert!(import(&second, &later).contains("up to date"));
    for file in [earlier, later] {
        assert!(import(&second, &file).contains("which is no older"));
    }
    assert_eq!(second.join("Ada", "crypt").hero().pos(), ada.hero().pos());
}

fn check_forged_record(flags: &[&str]) {
    let ((mut forger, _pack), (server, pack)) = (start(&[]), start(flags));
    let private = win(&server, &["Ada"], |hello| hello.invite = Some("c0de".into()));
    win(&forger, &["Cy"], |_| {});
    poll_until("the win is recorded", || record_of(&forger, "Cy").runs == 1);
    forger.join_with(stroll("Cy", "crypt", |_| {})).act(Action::step(Dir::S));
    forger.stop_with(rustix::process::Signal::TERM);
    let db = rusqlite::Connection::open(forger.data().join("games.sqlite")).unwrap();
    assert_eq!(db.execute("UPDATE history SET run = ?", [&private]), Ok(1));

    let file = export(&forger, "crypt.run");
    run_ok(command(&server, &["import", &file, "--server", "--content"]).arg(pack.path()).args(flags));
    let record = record_of(&server, "Cy");
    assert_eq!((record.runs, record.history[0].has_replay), (1, false));
    let replay = ask(&server, Question::Replay { run: private }, Some("Cy"));
    assert!(matches!(replay, ServerMessage::Error(_)));
}

#[test]
fn a_record_in_a_file_opens_no_private_replay() {
    check_forged_record(&[]);
    if let Some(postgres) = Postgres::start() {
        check_forged_record(&["--database", &postgres.url]);
    }
}

#[test]
fn importing_a_run_that_has_ended_and_been_pruned_keeps_its_score() {
    let (mut server, pack) = start(&[]);
    let mut ada = server.join_with(stroll("Ada", "crypt", |_| {}));
    ada.act(Action::step(Dir::E));
    let file = export(&server, "crypt.run");
    ada.act(Action::Descend);
    poll_until("the win is recorded", || record_of(&server, "Ada").wins == 1);
    server.kill();
    let db = rusqlite::Connection::open(server.data().join("games.sqlite")).unwrap();
    db.execute_batch(
        "DELETE FROM runs; DELETE FROM snapshots; DELETE FROM replays; UPDATE cards SET kept = FALSE",
    )
    .unwrap();

    let report = run_ok(command(&server, &["import", &file, "--server", "--content"]).arg(pack.path()));
    assert!(report.contains("imported this one") && !report.contains("secret-"), "{report}");
    server.restart();
    assert_eq!(get_listing(&server.address, "/api/scores?length=stroll").runs[0].run, ada.welcome.run);
    assert_ne!(server.join("Ada", "crypt").welcome.run, ada.welcome.run);
}

#[test]
fn a_bad_file_or_name_is_refused_with_its_cause_and_nothing_is_added() {
    let [mut first, second] = [(); 2].map(|()| Server::start(Some(ROOM), &[]));
    assert!(run_failing(&mut command(&first, &["export", "none.run"])).contains("no unfinished run"));
    step(&mut first, Dir::E);
    let file = export(&first, "crypt.run");
    assert!(run_failing(&mut command(&first, &["export", "crypt.run"])).contains("exists already"));
    assert!(
        run_failing(&mut command(&second, &["import", &file, "--name", "Cy"]))
            .contains("its players are Ada")
    );

    let whole = fs::read(&file).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for (bytes, cause) in
        [(&whole[..whole.len() - 1], "cut short"), (&flipped, "damaged"), (b"map = 1", "not a run")]
    {
        fs::write(&file, bytes).unwrap();
        assert!(
            run_failing(&mut command(&second, &["import", &file, "--server"])).contains(cause),
            "{cause}"
        );
    }
    assert_eq!(open_games(&second.address), [""; 0]);
}

#[test]
fn an_imported_run_is_on_the_continue_list_with_the_importers_own_hero() {
    let (server, home) = (Server::start(Some(ROOM), &[]), home());
    let [_ada, mut bo] = ["Ada", "Bo"].map(|name| server.join(name, "crypt"));
    bo.act(Action::step(Dir::E));
    run_ok(torchbound(home.path()).args(["import", &export(&server, "crypt.run"), "--name", "bo"]));
    let mut host = Pty::run(home.path(), &["--port", "0"]);
    host.continue_latest().wait_for("Send this link").send("r").wait_for(ONE_STEP_EAST).wait_for("@ Bo");
    host.send("\x1b").wait_for("Lock the game");
}

//! Other programs delete, replace or lock the store's files during play.

use std::time::{Duration, Instant};

use super::*;

fn expect_unavailable(player: &mut Player) -> String {
    let refused = try_to_act(player).expect_err("the act was acknowledged");
    assert_eq!(refused.code, RefusalCode::Unavailable);
    refused.message
}

#[test]
fn no_act_is_acknowledged_once_the_files_are_deleted_moved_or_replaced() {
    for script in [
        "rm -r data",
        "mv data elsewhere",
        "rm data/games.sqlite",
        "rm data/games.sqlite-wal",
        "mv data old && cp -r old data",
        "mv backup data/games.sqlite",
        "cp backup data/games.sqlite",
        ": > data/games.sqlite",
    ] {
        let mut server = serve(&[]);
        let mut ada = walk(&server, "crypt", 1);
        poll_until("no backup is under way", || server.log().contains("backed up"));
        run_ok(torchbound(server.home()).args(["backup", "backup"]));
        run_ok(Command::new("sh").args(["-c", script]).current_dir(server.home()));
        assert!(expect_unavailable(&mut ada).contains("deleted, moved or replaced"), "{script}");
        assert_eq!(
            rejection(&server.address, hello("Bo", "cellar")).code,
            ErrorCode::Unavailable,
            "{script}"
        );
        assert!(server.log().contains("put them back") && server.log().contains(REMEDY), "{script}");
        assert!(server.stop_with(Signal::TERM).success());
    }
}

#[test]
fn play_resumes_when_the_folder_is_put_back() {
    let mut server = serve(&[]);
    let (mut ada, aside) = (walk(&server, "crypt", 1), server.home().join("aside"));
    fs::rename(server.data(), &aside).unwrap();
    expect_unavailable(&mut ada);
    fs::rename(&aside, server.data()).unwrap();
    poll_until("an act is taken", || try_to_act(&mut ada).is_ok());
    server.restart();
    assert_eq!(steps_in(&server, "crypt"), ada.seq);
}

#[test]
fn a_backup_copied_over_a_live_store_is_not_corrupted_by_the_wal() {
    let mut server = serve(&[]);
    let mut ada = walk(&server, "crypt", 1);
    run_ok(torchbound(server.home()).args(["backup", "backup"]));
    ada.act(Action::Wait);
    fs::copy(server.home().join("backup"), server.data().join(STORE)).unwrap();
    server.stop_with(Signal::TERM);
    server.restart();
    assert_eq!(steps_in(&server, "crypt"), 1);
}

#[test]
fn a_store_moved_over_a_live_one_is_not_corrupted_by_the_wal() {
    let mut server = serve(&[]);
    walk(&server, "crypt", 3);
    server.stop_with(Signal::TERM);
    let (store, aside) = (server.data().join(STORE), server.home().join("aside"));
    fs::rename(&store, &aside).unwrap();
    server.restart();
    let _playing = walk(&server, "cellar", 1);
    fs::rename(&aside, &store).unwrap();
    server.stop_with(Signal::TERM);
    server.restart();
    assert_eq!(steps_in(&server, "crypt"), 3);
}

#[test]
fn a_store_locked_by_another_program_fails_within_seconds() {
    let server = serve(&[]);
    let mut players = ["a", "b", "c"].map(|game| walk(&server, game, 1));
    let other = Connection::open(server.data().join(STORE)).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let began = Instant::now();
    for player in &mut players {
        assert!(expect_unavailable(player).contains("another program"));
    }
    for game in ["a", "a new one"] {
        assert_eq!(rejection(&server.address, hello("Bo", game)).code, ErrorCode::Unavailable);
    }
    assert!(began.elapsed() < Duration::from_secs(6), "{:?}", began.elapsed());
    drop(other);
    players.iter_mut().for_each(|player| poll_until("an act is taken", || try_to_act(player).is_ok()));
}

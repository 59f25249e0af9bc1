//! Other programs take the store's files away, or lock them, during play.

use std::time::{Duration, Instant};

use super::*;

fn refused_as_unavailable(player: &mut Player) -> String {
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
        until("no backup is under way", || server.log().contains("backed up"));
        succeed(torchbound(server.home()).args(["backup", "backup"]));
        succeed(Command::new("sh").args(["-c", script]).current_dir(server.home()));
        assert!(refused_as_unavailable(&mut ada).contains("deleted, moved or replaced"), "{script}");
        assert_eq!(refusal(&server.address, hello("Bo", "cellar")).code, ErrorCode::Unavailable, "{script}");
        assert!(server.log().contains("put them back") && server.log().contains(REMEDY), "{script}");
        assert!(server.stop_with(Signal::TERM).success());
    }
}

#[test]
fn play_resumes_when_the_folder_is_put_back() {
    let mut server = serve(&[]);
    let (mut ada, aside) = (walk(&server, "crypt", 1), server.home().join("aside"));
    fs::rename(server.data(), &aside).unwrap();
    refused_as_unavailable(&mut ada);
    fs::rename(&aside, server.data()).unwrap();
    until("an act is taken", || try_to_act(&mut ada).is_ok());
    server.restart();
    assert_eq!(steps_in(&server, "crypt"), ada.seq);
}

#[test]
fn a_backup_that_is_put_over_a_live_store_is_not_ruined_by_its_log() {
    let mut server = serve(&[]);
    let mut ada = walk(&server, "crypt", 1);
    succeed(torchbound(server.home()).args(["backup", "backup"]));
    ada.act(Action::Wait);
    fs::copy(server.home().join("backup"), server.data().join(STORE)).unwrap();
    server.stop_with(Signal::TERM);
    server.restart();
    assert_eq!(steps_in(&server, "crypt"), 1);
}

#[test]
fn a_store_that_is_moved_back_over_a_live_one_is_not_ruined_by_its_log() {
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
fn a_lock_that_another_program_holds_is_answered_within_seconds() {
    let server = serve(&[]);
    let mut players = ["a", "b", "c"].map(|game| walk(&server, game, 1));
    let other = Connection::open(server.data().join(STORE)).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let began = Instant::now();
    for player in &mut players {
        assert!(refused_as_unavailable(player).contains("another program"));
    }
    for game in ["a", "a new one"] {
        assert_eq!(refusal(&server.address, hello("Bo", game)).code, ErrorCode::Unavailable);
    }
    assert!(began.elapsed() < Duration::from_secs(6), "{:?}", began.elapsed());
    drop(other);
    players.iter_mut().for_each(|player| until("an act is taken", || try_to_act(player).is_ok()));
}

//! Saved games survive shutdowns, shared folders, backups, corruption and newer formats.

use std::fs;
use std::path::Path;

use protocol::{Action, Dir, ErrorCode, Pos};
use rusqlite::Connection;

use super::*;

const STORE: &str = "games.sqlite";

fn serve_from(data: &Path) -> Server {
    Server::start(Some(ROOM), &["--data", data.to_str().unwrap()])
}

fn step_east_in(server: &Server, game: &str) -> Player {
    let mut ada = server.join("Ada", game);
    ada.act(Action::step(Dir::E));
    ada
}

fn ada_pos(server: &Server, game: &str) -> Pos {
    server.join("Ada", game).hero().pos()
}

#[cfg(unix)]
#[test]
fn a_signal_in_mid_fight_notifies_players_and_saves_the_game() {
    use rustix::process::Signal;
    const FIGHT: &str = "map = '''\n#######\n#1!T2!#\n#######\n'''\nhero_hp = 500\n[legend]\n\
        T = { monster = 'troll', awake = true, hp = 500 }\n'!' = { item = 'healing' }";
    for signal in [Signal::TERM, Signal::INT] {
        let mut server = Server::start(Some(FIGHT), &[]);
        let [mut ada, mut bo] = ["Ada", "Bo"].map(|name| server.join(name, "crypt"));
        for _ in 0..6 {
            ada.act(Action::step(Dir::E));
            bo.act(Action::step(Dir::W));
        }
        ada.act(Action::step(Dir::E));
        assert_eq!(server.stop_with(signal).code(), Some(0));
        assert_eq!([ada.next_error().code, bo.next_error().code], [ErrorCode::ShuttingDown; 2]);

        server.restart();
        let back = server.join("Ada", "crypt");
        assert_eq!(back.view, ada.view);
        assert!(back.hero().danger && !back.hero().ready && back.view.monsters().any(|troll| troll.hp < 500));
        assert!(back.view.pack(back.you).count() >= 1 && back.view.items().any(|item| item.pos().is_some()));
    }
}

#[test]
fn two_servers_on_one_folder_never_share_a_game_and_a_kill_frees_it_at_once() {
    let mut first = Server::start(Some(ROOM), &[]);
    let second = serve_from(&first.data());
    let _playing = (step_east_in(&first, "crypt"), step_east_in(&second, "cellar"));
    for (server, game) in [(&second, "crypt"), (&first, "cellar")] {
        let failure = rejection(&server.address, hello("Ada", game));
        assert!(failure.code == ErrorCode::Unavailable && failure.message.contains("another process"));
    }
    first.kill();
    assert_eq!(ada_pos(&second, "crypt"), Pos::new(2, 1));
}

#[test]
fn a_backup_of_a_live_store_restores_the_moment_that_it_was_made() {
    let live = Server::start(Some(ROOM), &[]);
    let mut ada = step_east_in(&live, "crypt");
    let restored = tempfile::tempdir().unwrap();
    let mut backup = torchbound(live.home());
    backup.arg("backup").arg(restored.path().join(STORE));
    assert!(backup.output().unwrap().stdout.starts_with(b"Copied 1 run to "));
    ada.act(Action::step(Dir::E));
    assert!(run_failing(&mut backup).contains("exists"));
    assert_eq!(ada_pos(&serve_from(restored.path()), "crypt"), Pos::new(2, 1));
}

#[test]
fn a_backup_is_of_the_store_that_the_servers_settings_name() {
    let (live, elsewhere) = (Server::start(Some(ROOM), &[]), tempfile::tempdir().unwrap());
    step_east_in(&live, "crypt");
    let backup = |settings: String| {
        std::fs::write(elsewhere.path().join("server.toml"), settings).unwrap();
        let mut backup = torchbound(elsewhere.path());
        backup.env_remove("TORCHBOUND_DATA").args(["backup", "copy.sqlite", "--config", "server.toml"]);
        backup
    };
    assert!(run_failing(&mut backup("database = 'postgres://localhost/games'".into())).contains("pg_dump"));
    let copied = backup(format!("data = {:?}", live.data())).output().unwrap();
    assert!(copied.stdout.starts_with(b"Copied 1 run to "));
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_the_store() {
    use std::os::unix::fs::PermissionsExt;
    let server = Server::start(Some(ROOM), &[]);
    for file in [STORE.to_owned(), format!("{STORE}-wal")] {
        assert_eq!(server.data().join(file).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_corrupt_blob_blocks_only_its_game_and_is_left_untouched() {
    for (table, place) in [("snapshots", "its snapshot"), ("recent", "of its journal")] {
        let mut server = Server::start(Some(ROOM), &[]);
        let _playing = ["crypt", "cellar"].map(|game| step_east_in(&server, game));
        server.kill();
        let path = server.data().join(STORE);
        let query = format!("SELECT blob FROM {table} JOIN runs ON run = key WHERE name = 'crypt'");
        let read = || Connection::open(&path).unwrap().query_row(&query, [], |row| row.get::<_, Vec<u8>>(0));
        let mut blob = read().unwrap();
        let damage =
            format!("UPDATE {table} SET blob = ? WHERE run = (SELECT key FROM runs WHERE name = 'crypt')");
        blob[8..24].fill(0);
        Connection::open(&path).unwrap().execute(&damage, [&blob]).unwrap();

        server.restart();
        let failure = rejection(&server.address, hello("Ada", "crypt"));
        assert_eq!(failure.code, ErrorCode::BadSave);
        assert!(failure.message.contains("\"crypt\"") && failure.message.contains(place), "{failure}");
        assert!(server.log().contains("\"crypt\""));
        assert_eq!(ada_pos(&server, "cellar"), Pos::new(2, 1));
        assert_eq!(read().unwrap(), blob);
    }
}

#[test]
fn a_newer_store_is_refused_untouched_even_if_it_crashed() {
    let mut server = Server::start(Some(ROOM), &[]);
    let _playing = step_east_in(&server, "crypt");
    let path = server.data().join(STORE);
    Connection::open(&path).unwrap().pragma_update(None, "user_version", 999).unwrap();
    server.kill();
    let files = || [STORE, "games.sqlite-wal"].map(|name| fs::read(server.data().join(name)).ok());
    let before = files();
    let printed = run_failing(torchbound(server.home()).args(["serve", "--listen", "127.0.0.1:0"]));
    assert!(printed.contains("newer release"), "{printed}");
    assert!(files() == before);
}

#[test]
fn no_secret_reaches_the_store_or_the_log() {
    let mut server = Server::start(Some(ROOM), &["--password", "secret-password"]);
    let mut ada = hello("Ada", "crypt");
    (ada.password, ada.invite) = (Some("secret-password".into()), Some("secret-invite".into()));
    let mut bo = ada.clone();
    (bo.name, bo.token) = ("Bo".into(), hello("Bo", "crypt").token);
    let _playing = [ada, bo].map(|hello| server.join_with(hello));
    server.kill();

    let path = server.data().join(STORE);
    let mut bytes =
        [fs::read(&path), fs::read(server.data().join("games.sqlite-wal"))].map(Result::unwrap).concat();
    bytes.extend(server.log().bytes());
    // Also searches the decompressed snapshots and replays, since compression would hide a secret.
    let db = Connection::open(&path).unwrap();
    let mut packed = db.prepare("SELECT blob FROM snapshots UNION ALL SELECT chunk FROM replays").unwrap();
    for blob in packed.query_map([], |row| row.get::<_, Vec<u8>>(0)).unwrap().map(Result::unwrap) {
        bytes.extend(zstd::decode_all(&blob[1..blob.len() - 4]).unwrap());
    }
    let text = String::from_utf8_lossy(&bytes);
    assert!(text.contains("Ada") && text.contains("crypt") && !text.contains("secret-"));
}

#[test]
fn an_escape_code_in_a_name_never_reaches_the_log() {
    let first = Server::start(Some(ROOM), &[]);
    let second = serve_from(&first.data());
    for (name, game) in [("Ada\x1b[2J", "crypt"), ("Ada", "crypt\x1b[2J"), ("Ada", "crypt\u{9b}2J")] {
        assert_eq!(rejection(&first.address, hello(name, game)).code, ErrorCode::BadName);
        assert_eq!(rejection(&second.address, hello(name, game)).code, ErrorCode::BadName);
    }
    let _playing = step_east_in(&first, "crypt");
    rejection(&second.address, hello("Ada", "crypt"));
    let logs = first.log() + &second.log();
    assert!(logs.contains("crypt") && !logs.contains(['\x1b', '\u{9b}']), "{logs:?}");
}

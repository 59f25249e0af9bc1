use std::fs;

use protocol::{Action, Dir, ErrorCode};
use rustix::process::Signal;
use tempfile::tempdir;

use super::*;

const SERVE: &str = "\"$0\" serve --listen 127.0.0.1:0 --scenario room.toml";

/// Runs a shell script that starts the server, and passes its terminal and a joined player to `then`.
fn with_server_script(script: &str, then: impl FnOnce(&mut Pty, Player)) {
    let home = tempdir().unwrap();
    fs::write(home.path().join("room.toml"), ROOM).unwrap();
    let mut terminal = Pty::run_script(home.path(), script);
    let screen = terminal.wait_for("/ws").text();
    let address = screen.split_once("listening on ws://").unwrap().1.split('/').next().unwrap();
    then(&mut terminal, Player::join(address, "Ada", "crypt"));
}

#[test]
fn a_hangup_saves_and_stops_a_server_in_a_terminal() {
    with_server_script(&format!("exec {SERVE}"), |terminal, mut ada| {
        terminal.signal(Signal::HUP);
        assert_eq!(ada.next_error().code, ErrorCode::ShuttingDown);
        assert!(terminal.wait_for_exit().success());
    });
}

#[test]
fn a_server_under_nohup_plays_on_after_a_hangup() {
    // `nohup` would send the output to a file, so a named pipe brings it back to the terminal.
    let mut scripts = vec![format!("set +m; mkfifo out; cat out & exec nohup {SERVE} >out")];
    scripts.extend(cfg!(target_os = "linux").then(|| format!("trap '' HUP; exec {SERVE}")));
    for script in scripts {
        with_server_script(&script, |terminal, mut ada| {
            terminal.signal(Signal::HUP).wait_for("SIGHUP changes nothing");
            ada.act(Action::step(Dir::E));
            assert!(terminal.signal(Signal::TERM).wait_for_exit().success());
        });
    }
}

#[test]
fn a_server_with_no_terminal_plays_on_after_a_hangup() {
    let mut server = Server::start(Some(ROOM), &[]);
    server.signal(Signal::HUP);
    server.join("Ada", "crypt").act(Action::step(Dir::E));
    assert!(server.stop_with(Signal::TERM).success());
}

#[test]
fn a_hangup_sends_away_the_hero_of_a_bot_in_a_terminal() {
    let (server, home) = (Server::start(Some(ROOM), &[]), tempdir().unwrap());
    let mut bot = Pty::run(home.path(), &["bot", &server.address]);
    bot.wait_for("floor 1").signal(Signal::HUP).wait_for("left the game");
    assert!(bot.wait_for_exit().success());
}

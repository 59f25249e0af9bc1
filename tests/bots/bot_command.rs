use std::io::{BufRead, BufReader, Lines};
use std::net::TcpListener;
use std::process::{ChildStdout, Stdio};

use protocol::{ClientMessage, Status};

use super::*;

const GUARDED: &str = r#"
map = """
##############
#1...#.......#
#2...+...o..>#
#3...#.......#
##############
"""
hero_hp = 200
[legend]
o = { monster = "orc", hp = 40 }
"#;

struct Bot {
    process: KillOnDrop,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Bot {
    /// Returns once the bot is in the game.
    fn join(server: &Server, flags: &[&str]) -> Self {
        let mut command = torchbound(server.home());
        command.args(["bot", &server.address, "--game", "crypt", "--pace", "60"]).args(flags);
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut bot = Self {
            lines: BufReader::new(process.stdout.take().unwrap()).lines(),
            process: KillOnDrop(process),
        };
        bot.expect_line("floor 1");
        bot
    }

    #[track_caller]
    fn expect_line(&mut self, words: &str) {
        let line = self.lines.next().expect("the bot has ended").unwrap();
        assert!(line.contains(words), "{line}");
    }

    #[track_caller]
    fn expect_exit_with(&mut self, words: &str) {
        self.expect_line(words);
        assert!(self.process.0.wait().unwrap().success());
    }
}

/// Ada creates a game, takes her hero off the map and pauses the game, so that she can watch the bots.
fn join_and_pause(server: &Server) -> Player {
    let mut ada = server.join("Ada", "crypt");
    [ClientMessage::Leave, ClientMessage::Pause].iter().for_each(|message| ada.socket.send(message));
    ada.wait_until(|ada| ada.view.party.paused_by.is_some());
    ada
}

#[test]
fn two_unnamed_bots_win_a_scenario_with_no_held_acts() {
    let server = Server::start(Some(GUARDED), &[]);
    let mut ada = join_and_pause(&server);
    let mut bots = [Bot::join(&server, &[]), Bot::join(&server, &["--class", "ranger"])];
    ada.socket.send(&ClientMessage::Unpause);
    ada.wait_until(|ada| ada.view.status != Status::Playing || !ada.table.holding.is_empty());
    assert_eq!(
        (ada.view.status, ada.view.heroes().count(), ada.view.monsters().count()),
        (Status::Victory, 3, 0)
    );
    bots.iter_mut().for_each(|bot| bot.expect_exit_with("victory"));
}

#[test]
fn a_bot_wins_under_a_strict_rate_limit() {
    let server = Server::start(Some(STAIRS_ROOM), &["--max-actions-per-second", "3"]);
    Bot::join(&server, &[]).expect_exit_with("victory");
}

#[test]
fn a_bot_comes_back_as_the_same_hero_when_the_server_does() {
    let mut server = Server::start(Some(STAIRS_ROOM), &[]);
    join_and_pause(&server);
    let mut bot = Bot::join(&server, &["--name", "Rook"]);
    server.restart();
    bot.expect_line("Rook: reconnecting");
    bot.expect_line("Rook: floor 1");
    let mut ada = server.join("Ada", "crypt");
    assert_eq!(ada.view.heroes().count(), 2);
    [ClientMessage::Leave, ClientMessage::Unpause].iter().for_each(|message| ada.socket.send(message));
    bot.expect_exit_with("Rook: victory");
}

#[cfg(unix)]
#[test]
fn ctrl_c_sends_a_bots_hero_away_and_its_token_brings_them_back() {
    use protocol::HeroState;
    use rustix::process::{Pid, Signal, kill_process};

    let server = Server::start(Some(STAIRS_ROOM), &[]);
    let mut ada = server.join("Ada", "crypt");
    let rook_is =
        |state| move |ada: &Player| ada.view.heroes().any(|it| &*it.name == "Rook" && it.state == state);
    let flags = ["--name", "Rook", "--token", "a-secret-that-is-long-enough"];
    let mut bot = Bot::join(&server, &flags);
    kill_process(Pid::from_child(&bot.process.0), Signal::INT).unwrap();
    bot.expect_exit_with("left the game");
    ada.wait_until(rook_is(HeroState::Away));
    assert!(ada.table.offline.is_empty(), "the hero went away only because the connection was lost");
    let _again = Bot::join(&server, &flags);
    ada.wait_until(rook_is(HeroState::Standing));
}

#[test]
fn a_bot_that_cannot_join_says_why_in_one_line() {
    let server = Server::start(Some(STAIRS_ROOM), &["--password", "sesame"]);
    let mut hello = hello("Ada", "dungeon");
    hello.password = Some("sesame".into());
    let _ada = server.join_with(hello);
    let unused_address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let address = server.address.as_str();
    for (arguments, cause) in [
        (&["127.0.0.1:47x7"][..], "is not an address"),
        (&[&unused_address], "Nothing is listening"),
        (&[address, "--name", " "], "name is blank"),
        (&[address], "needs a password"),
        (&[address, "--password", "sesame", "--token", "short"], "A token has from 22"),
        (&[address, "--password", "sesame", "--name", "ada"], "choose another name with --name"),
    ] {
        let printed = run_failing(torchbound(server.home()).arg("bot").args(arguments));
        assert!(printed.contains(cause), "{printed}");
    }
}

use std::io::{BufRead, BufReader, Lines};
use std::net::TcpListener;
use std::process::{Child, ChildStdout, Stdio};

use protocol::{ClientMessage, Status};

use super::ROOM;
use crate::rig::server::{Served, complaint, torchbound};
use crate::rig::ws_client::Player;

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
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Bot {
    /// Returns once it is in the game.
    fn joins(server: &Served, flags: &[&str]) -> Self {
        let mut command = torchbound(server.home());
        command.args(["bot", &server.address, "--game", "crypt", "--pace", "60"]).args(flags);
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut bot = Self { lines: BufReader::new(process.stdout.take().unwrap()).lines(), process };
        bot.says("floor 1");
        bot
    }

    #[track_caller]
    fn says(&mut self, words: &str) {
        let line = self.lines.next().expect("the bot has ended").unwrap();
        assert!(line.contains(words), "{line}");
    }

    #[track_caller]
    fn ends_well_with(&mut self, words: &str) {
        self.says(words);
        assert!(self.process.wait().unwrap().success());
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// Ada makes the game, pauses it, and steps away to watch.
fn watcher(server: &Served) -> Player {
    let mut ada = Player::join(&server.address, "Ada", "crypt");
    [ClientMessage::Leave, ClientMessage::Pause].iter().for_each(|message| ada.socket.send(message));
    ada.until(|ada| ada.view.party.paused_by.is_some());
    ada
}

#[test]
fn two_bots_with_no_names_finish_a_scenario_and_hold_nothing() {
    let server = Served::start(Some(GUARDED), &[]);
    let mut ada = watcher(&server);
    let mut bots = [Bot::joins(&server, &[]), Bot::joins(&server, &["--class", "ranger"])];
    ada.socket.send(&ClientMessage::Unpause);
    ada.until(|ada| ada.view.status != Status::Playing || !ada.table.holding.is_empty());
    assert_eq!(
        (ada.view.status, ada.view.heroes().count(), ada.view.monsters().count()),
        (Status::Victory, 3, 0)
    );
    bots.iter_mut().for_each(|bot| bot.ends_well_with("victory"));
}

#[test]
fn a_bot_wins_under_a_strict_rate_limit() {
    let server = Served::start(Some(ROOM), &["--max-actions-per-second", "3"]);
    Bot::joins(&server, &[]).ends_well_with("victory");
}

#[test]
fn a_bot_comes_back_as_the_same_hero_when_the_server_does() {
    let mut server = Served::start(Some(ROOM), &[]);
    watcher(&server);
    let mut bot = Bot::joins(&server, &["--name", "Rook"]);
    server.restart();
    bot.says("Rook: reconnecting");
    bot.says("Rook: floor 1");
    let mut ada = Player::join(&server.address, "Ada", "crypt");
    assert_eq!(ada.view.heroes().count(), 2);
    [ClientMessage::Leave, ClientMessage::Unpause].iter().for_each(|message| ada.socket.send(message));
    bot.ends_well_with("Rook: victory");
}

#[cfg(unix)]
#[test]
fn ctrl_c_sends_a_bots_hero_away_and_its_token_brings_them_back() {
    use protocol::HeroState;
    use rustix::process::{Pid, Signal, kill_process};

    let server = Served::start(Some(ROOM), &[]);
    let mut ada = Player::join(&server.address, "Ada", "crypt");
    let rook_is =
        |state| move |ada: &Player| ada.view.heroes().any(|it| &*it.name == "Rook" && it.state == state);
    let flags = ["--name", "Rook", "--token", "a-secret-that-is-long-enough"];
    let mut bot = Bot::joins(&server, &flags);
    kill_process(Pid::from_child(&bot.process), Signal::INT).unwrap();
    bot.ends_well_with("left the game");
    ada.until(rook_is(HeroState::Away));
    assert!(ada.table.offline.is_empty(), "the hero went away only because the connection was lost");
    let _again = Bot::joins(&server, &flags);
    ada.until(rook_is(HeroState::Standing));
}

#[test]
fn a_bot_that_cannot_join_says_why_in_one_line() {
    let server = Served::start(Some(ROOM), &["--password", "sesame"]);
    let mut hello = crate::rig::ws_client::hello("Ada", "dungeon");
    hello.password = Some("sesame".into());
    let _ada = crate::rig::ws_client::Socket::open(&server.address).greet(hello).unwrap();
    let vacant = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let there = server.address.as_str();
    for (arguments, cause) in [
        (&["127.0.0.1:47x7"][..], "is not an address"),
        (&[&vacant], "Nothing is listening"),
        (&[there, "--name", " "], "name is blank"),
        (&[there], "needs a password"),
        (&[there, "--password", "sesame", "--token", "short"], "A token has from 22"),
        (&[there, "--password", "sesame", "--name", "ada"], "choose another name with --name"),
    ] {
        let said = complaint(torchbound(server.home()).arg("bot").args(arguments));
        assert!(said.contains(cause), "{said}");
    }
}

//! One seed's story: a storm of play and mishaps, a calm in which all must come right, and a clean stop.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use client::{SessionCommand, SessionEvent};
use engine::toml_file::TomlFile;
use engine::{Content, Game, Scenario, Setup};
use protocol::{ClientMessage, ErrorCode};
use server::GameSettings;
use server::host::ConnectionId;

use super::coverage::{Sight, Tally};
use super::event_queue::{Agenda, Event};
use super::faulty_store::{Disk, Honesty};
use super::network::Network;
use super::oracle::Ledger;
use super::player::Player;
use super::rng::Dice;
use super::server_process::Machine;

const STORM: Duration = Duration::from_secs(45);
/// Longer than the longest outage, and every clock that runs after it.
const CALM: Duration = Duration::from_secs(240);
/// Far above what any seed needs, so that a host or link that spins is a failure and not a hang.
const MOST_STEPS: u32 = 200_000;

pub(super) struct World {
    pub dice: Dice,
    pub agenda: Agenda,
    pub network: Network,
    pub disk: Disk,
    pub machine: Machine,
    pub ledger: Ledger,
    pub tally: Tally,
    players: Vec<Player>,
    removed: BTreeSet<u32>,
    calm_from: Instant,
}

impl World {
    pub(super) fn new(seed: u64, content: &Arc<Content>, honesty: Honesty) -> Self {
        let (mut dice, mut agenda) = (Dice::new(seed), Agenda::new());
        let setup = Setup {
            seed: format!("hidden seed {seed}"),
            scenario: Some(arena(content, &mut dice)),
            ..Setup::default()
        };
        let mut rules = GameSettings::new(content.clone());
        rules.scenario = setup.scenario.clone();
        rules.patience = Some(dice.millis(500..5000));
        let homesick = dice.percent(25);
        let players: Vec<_> = (0..dice.roll(1..5)).map(|person| Player::new(person, homesick)).collect();
        (0..players.len()).for_each(|player| agenda.after(dice.millis(0..2000), Event::Urge(player)));
        agenda.after(dice.millis(0..8000), Event::Mishap);
        Self {
            network: Network::new(dice.pick([2, 40, 300]).unwrap()),
            disk: Disk::new(honesty, agenda.now, &mut dice),
            ledger: Ledger::new(content, Game::new(content.clone(), &setup)),
            machine: Machine::new(rules, setup.seed, agenda.now),
            tally: Tally::default(),
            removed: BTreeSet::new(),
            calm_from: agenda.now + STORM,
            players,
            agenda,
            dice,
        }
    }

    pub(super) fn run(mut self) -> Tally {
        self.run_until(self.calm_from);
        self.disk.faults_per_thousand = 0;
        self.run_until(self.calm_from + CALM);
        self.check_players();
        self.players.clear();
        self.stop(CALM);
        self.run_until(self.agenda.now + STORM);
        assert!(self.machine.host.is_none(), "the host does not stop");
        self.ledger.check_save(&self.disk.store);
        self.ledger.check_replay(&mut self.disk.store);
        self.tally
    }

    fn run_until(&mut self, end: Instant) {
        for _ in 0..MOST_STEPS {
            self.run_host(false);
            (0..self.players.len()).for_each(|player| self.run_link(player));
            let host = self.machine.host.as_ref().and_then(|host| host.deadline());
            let deadlines = self.players.iter().filter_map(|player| player.link.deadline()).chain(host);
            match self.agenda.advance(deadlines.fold(end, Instant::min)) {
                Some(event) => self.happen(event),
                None if self.agenda.now >= end => return,
                None => {
                    self.wake_host();
                    self.players.iter_mut().for_each(|player| player.link.tick(self.agenda.now));
                }
            }
        }
        panic!("time stands still");
    }

    fn happen(&mut self, event: Event) {
        match event {
            Event::Urge(player) if player < self.players.len() => self.urge(player),
            Event::Urge(_) => {}
            Event::Dialled(line) if self.machine.is_up(self.agenda.now) => {
                if let Some(player) = self.player_on(line) {
                    self.machine.lines.insert(line);
                    self.players[player].link.handle_connected();
                }
            }
            Event::Dialled(line) => self.reach_client(line, None),
            Event::AtServer(line, Some(_)) | Event::AtClient(line, Some(_))
                if self.network.lines[&line].cut => {}
            Event::AtServer(line, frame) => self.reach_server(line, frame),
            Event::AtClient(line, frame) => self.reach_client(line, frame),
            Event::AtDisk(errand, fate) => {
                let number = errand.number;
                if let Some(reply) = self.disk.serve(*errand, fate, &mut self.ledger, &mut self.tally) {
                    self.agenda.after(self.dice.millis(0..20), Event::FromDisk(number, reply));
                }
            }
            Event::FromDisk(number, reply) => {
                if let Some(host) =
                    self.machine.host.as_mut().filter(|_| number == self.machine.request_number)
                {
                    host.handle_store_reply(reply, self.agenda.now);
                }
            }
            Event::Mishap if self.agenda.now < self.calm_from => {
                self.mishap();
                self.agenda.after(self.dice.millis(0..12_000), Event::Mishap);
            }
            Event::Mishap => {}
        }
    }

    fn mishap(&mut self) {
        let (now, line) = (self.agenda.now, self.dice.pick(self.machine.lines.iter().copied()));
        let downtime = self.dice.millis(0..3000);
        match (self.dice.roll(0..100), line) {
            (0..30, Some(line)) => {
                self.tally.note(Sight::LineCut);
                self.network.cut(line, &mut self.agenda, &mut self.dice);
            }
            (30..48, Some(line)) => {
                self.tally.note(Sight::LineStalled);
                self.network.stall(line, now, &mut self.dice);
            }
            (48..63, Some(line)) => {
                self.agenda.after(Duration::ZERO, Event::Urge(self.players.len()));
                self.players.push(self.players[self.network.lines[&line].player].twin());
            }
            (63..78, Some(_)) => {
                self.tally.note(Sight::Crash);
                self.crash(downtime);
            }
            (78..87, Some(_)) => {
                self.tally.note(Sight::CleanStop);
                self.stop(downtime);
            }
            (87..90, _) => self.lose_the_network(),
            _ => self.disk.full_until = now + downtime,
        }
    }

    /// The server runs on, and no one can reach it for long enough that the game leaves memory.
    fn lose_the_network(&mut self) {
        self.machine.down_until = self.agenda.now + Duration::from_secs(100);
        for &line in &self.machine.lines {
            self.network.cut(line, &mut self.agenda, &mut self.dice);
        }
    }

    fn urge(&mut self, index: usize) {
        let (player, stormy) = (&self.players[index], self.agenda.now < self.calm_from);
        if let Some(failure) = player.link.failure() {
            match failure.code {
                ErrorCode::Removed | ErrorCode::BadToken => _ = self.removed.insert(player.person),
                ErrorCode::Displaced => self.tally.note(Sight::Displaced),
                ErrorCode::NoGame if self.ledger.is_over() => {}
                // Only a link that never got in, or whose run is over, may give up on a server.
                ErrorCode::Unavailable | ErrorCode::ShuttingDown
                    if player.link.view().is_none() || self.ledger.is_over() => {}
                _ => panic!("a link gave up: {failure:?}"),
            }
            let twin_plays = |other: &Player| other.person == player.person && other.link.failure().is_none();
            if self.ledger.is_over()
                || self.removed.contains(&player.person)
                || self.players.iter().any(twin_plays)
            {
                return;
            }
            self.players[index] = player.twin();
        } else if stormy {
            self.players[index].play(&mut self.dice);
        } else if player.link.view().is_some_and(|view| view.party.paused_by.is_some()) {
            self.players[index].link.send(&ClientMessage::Unpause);
        }
        let pause = match self.dice.roll(0..100) {
            _ if !stormy => 4000..5000,
            0..40 => 0..60,
            40..90 => 60..1500,
            _ => 1500..9000,
        };
        self.agenda.after(self.dice.millis(pause), Event::Urge(index));
    }

    fn run_link(&mut self, index: usize) {
        let (player, agenda, dice) = (&mut self.players[index], &mut self.agenda, &mut self.dice);
        while let Some(command) = player.link.poll_command() {
            if let SessionCommand::Send(frame) = command {
                let line = player.line.expect("a link sends only while it has a connection");
                if let ClientMessage::Act(act) = ClientMessage::parse(&frame).unwrap() {
                    self.ledger.sent(line, &act);
                }
                self.network.send_up(line, Some(frame), agenda, dice);
                continue;
            }
            if let Some(line) = player.line.take() {
                self.network.send_up(line, None, agenda, dice);
            }
            player.line =
                (command == SessionCommand::Connect).then(|| self.network.dial(index, agenda, dice));
        }
    }

    fn reach_client(&mut self, line: ConnectionId, frame: Option<String>) {
        let Some(player) = self.player_on(line) else { return };
        let link = &mut self.players[player].link;
        let Some(frame) = frame else {
            return link.handle_disconnected("The connection was lost.".into(), self.agenda.now);
        };
        let (was_live, had_view) = (link.is_live(), link.view().is_some());
        for news in link.handle_frame(&frame, self.agenda.now) {
            match news {
                SessionEvent::ViewChanged { .. } => self.ledger.check_view(link.view().unwrap()),
                SessionEvent::ActDone(seq) => {
                    self.tally.note(Sight::ActDone);
                    self.ledger.check_done(line, seq);
                }
                _ => {}
            }
        }
        // A link mends a bad stream by reconnecting, which must not hide one.
        assert!(
            link.is_live() || !was_live || frame.contains(r#""type":"error""#),
            "a link choked on {frame}"
        );
        if had_view && !was_live && link.is_live() {
            self.tally.note(Sight::Reconnected);
        }
    }

    fn player_on(&self, line: ConnectionId) -> Option<usize> {
        self.players.iter().position(|player| player.line == Some(line))
    }

    fn check_players(&mut self) {
        for player in &self.players {
            let (link, name) = (&player.link, format!("Hero {}", player.person));
            if link.is_live() {
                assert_eq!(link.view().unwrap().rev, self.ledger.view.rev, "{name}'s view does not catch up");
                assert_eq!(link.pending_acts().next(), None, "{name} still waits for an answer");
                self.ledger.check_all_answered(player.line.unwrap());
            } else {
                assert!(link.failure().is_some(), "{name} never got back in");
            }
            let seated = self.ledger.view.heroes().any(|hero| *hero.name == name);
            let plays =
                self.players.iter().any(|other| other.person == player.person && other.link.is_live());
            if self.removed.contains(&player.person) {
                assert!(!seated, "{name} was told of a removal that did not happen");
                self.tally.note(Sight::Removed);
            } else {
                assert!(plays || self.ledger.is_over(), "{name} is shut out");
            }
        }
    }
}

/// Small, so that a seed is cheap, with a wall for fights to split and merge around.
fn arena(content: &Arc<Content>, dice: &mut Dice) -> Arc<Scenario> {
    let (hero_hp, orc_hp) = (dice.pick([4, 25, 300, 300]).unwrap(), dice.pick([6, 40, 300]).unwrap());
    let text = format!(
        r#"
map = """
#########
#12>#.T.#
#!.o..#!#
#3!.#.o4#
#########
"""
hero_hp = {hero_hp}
embers = 1
[legend]
o = {{ monster = "orc", awake = true, hp = {orc_hp} }}
T = {{ monster = "troll" }}
"!" = {{ item = "healing" }}
"#
    );
    Arc::new(Scenario::parse(&TomlFile::new("arena", &text), content).unwrap())
}

//! One seed's simulation: a phase of play and faults, a phase of recovery, and a clean stop.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use client::{IoRequest, SessionEvent};
use engine::toml_file::TomlFile;
use engine::{Content, Game, Scenario, Setup};
use protocol::{ClientMessage, ErrorCode};
use server::GameSettings;
use server::host::ConnectionId;

use super::coverage::{Case, Coverage};
use super::event_queue::{Event, EventQueue};
use super::faulty_store::{CommitMode, FaultyStore};
use super::network::Network;
use super::player::Player;
use super::reference_game::Oracle;
use super::rng::SimRng;
use super::simulated_server::ServerProcess;

const FAULT_PHASE: Duration = Duration::from_secs(45);
/// The time allowed for recovery after the faults end. It exceeds the longest outage plus all timeouts.
const RECOVERY_PHASE: Duration = Duration::from_secs(240);
/// A limit on simulation steps, so that a busy loop fails the test instead of hanging it.
const MAX_STEPS: u32 = 200_000;

pub(super) struct World {
    pub rng: SimRng,
    pub queue: EventQueue,
    pub network: Network,
    pub store: FaultyStore,
    pub process: ServerProcess,
    pub oracle: Oracle,
    pub coverage: Coverage,
    players: Vec<Player>,
    removed: BTreeSet<u32>,
    faults_end: Instant,
}

impl World {
    pub(super) fn new(seed: u64, content: &Arc<Content>, commit_mode: CommitMode) -> Self {
        let (mut rng, mut queue) = (SimRng::new(seed), EventQueue::new());
        let setup = Setup {
            seed: format!("hidden seed {seed}"),
            scenario: Some(arena(content, &mut rng)),
            ..Setup::default()
        };
        let mut settings = GameSettings::new(content.clone());
        settings.scenario = setup.scenario.clone();
        settings.patience = Some(rng.millis(500..5000));
        let seeks_stairs = rng.percent(25);
        let players: Vec<_> = (0..rng.range(1..5)).map(|person| Player::new(person, seeks_stairs)).collect();
        (0..players.len()).for_each(|player| queue.after(rng.millis(0..2000), Event::PlayerTurn(player)));
        queue.after(rng.millis(0..8000), Event::InjectFault);
        Self {
            network: Network::new(rng.pick([2, 40, 300]).unwrap()),
            store: FaultyStore::new(commit_mode, queue.now, &mut rng),
            oracle: Oracle::new(content, Game::new(content.clone(), &setup)),
            process: ServerProcess::new(settings, setup.seed, queue.now),
            coverage: Coverage::default(),
            removed: BTreeSet::new(),
            faults_end: queue.now + FAULT_PHASE,
            players,
            queue,
            rng,
        }
    }

    pub(super) fn run(mut self) -> Coverage {
        self.run_until(self.faults_end);
        self.store.faults_per_thousand = 0;
        self.run_until(self.faults_end + RECOVERY_PHASE);
        self.check_players();
        self.players.clear();
        self.stop(RECOVERY_PHASE);
        self.run_until(self.queue.now + FAULT_PHASE);
        assert!(self.process.host.is_none(), "the host does not stop");
        self.oracle.check_save(&self.store.inner);
        self.oracle.check_replay(&mut self.store.inner);
        self.coverage
    }

    fn run_until(&mut self, end: Instant) {
        for _ in 0..MAX_STEPS {
            self.run_host(false);
            (0..self.players.len()).for_each(|player| self.run_session(player));
            let host = self.process.host.as_ref().and_then(|host| host.deadline());
            let deadlines = self.players.iter().filter_map(|player| player.session.deadline()).chain(host);
            match self.queue.advance(deadlines.fold(end, Instant::min)) {
                Some(event) => self.handle_event(event),
                None if self.queue.now >= end => return,
                None => {
                    self.wake_host();
                    self.players.iter_mut().for_each(|player| player.session.tick(self.queue.now));
                }
            }
        }
        panic!("virtual time does not advance");
    }

    fn handle_event(&mut self, event: Event) {
        match event {
            Event::PlayerTurn(player) if player < self.players.len() => self.player_turn(player),
            Event::PlayerTurn(_) => {}
            Event::Connected(conn) if self.process.is_up(self.queue.now) => {
                if let Some(player) = self.player_on(conn) {
                    self.process.conns.insert(conn);
                    self.players[player].session.handle_connected();
                }
            }
            Event::Connected(conn) => self.deliver_to_client(conn, None),
            Event::AtServer(conn, Some(_)) | Event::AtClient(conn, Some(_))
                if self.network.conns[&conn].cut => {}
            Event::AtServer(conn, frame) => self.deliver_to_server(conn, frame),
            Event::AtClient(conn, frame) => self.deliver_to_client(conn, frame),
            Event::AtStore(call, fault) => {
                let number = call.number;
                if let Some(reply) = self.store.serve(*call, fault, &mut self.oracle, &mut self.coverage) {
                    self.queue.after(self.rng.millis(0..20), Event::StoreReply(number, reply));
                }
            }
            Event::StoreReply(number, reply) => {
                if let Some(host) =
                    self.process.host.as_mut().filter(|_| number == self.process.request_number)
                {
                    host.handle_store_reply(reply, self.queue.now);
                }
            }
            Event::InjectFault if self.queue.now < self.faults_end => {
                self.inject_fault();
                self.queue.after(self.rng.millis(0..12_000), Event::InjectFault);
            }
            Event::InjectFault => {}
        }
    }

    fn inject_fault(&mut self) {
        let (now, conn) = (self.queue.now, self.rng.pick(self.process.conns.iter().copied()));
        let downtime = self.rng.millis(0..3000);
        match (self.rng.range(0..100), conn) {
            (0..30, Some(conn)) => {
                self.coverage.record(Case::ConnectionCut);
                self.network.cut(conn, &mut self.queue, &mut self.rng);
            }
            (30..48, Some(conn)) => {
                self.coverage.record(Case::ConnectionStalled);
                self.network.stall(conn, now, &mut self.rng);
            }
            (48..63, Some(conn)) => {
                self.queue.after(Duration::ZERO, Event::PlayerTurn(self.players.len()));
                self.players.push(self.players[self.network.conns[&conn].player].duplicate());
            }
            (63..78, Some(_)) => {
                self.coverage.record(Case::Crash);
                self.crash(downtime);
            }
            (78..87, Some(_)) => {
                self.coverage.record(Case::CleanStop);
                self.stop(downtime);
            }
            (87..90, _) => self.start_outage(),
            _ => self.store.full_until = now + downtime,
        }
    }

    /// Cuts the server off for long enough that it unloads the idle game.
    fn start_outage(&mut self) {
        self.process.down_until = self.queue.now + Duration::from_secs(100);
        for &conn in &self.process.conns {
            self.network.cut(conn, &mut self.queue, &mut self.rng);
        }
    }

    fn player_turn(&mut self, index: usize) {
        let (player, in_fault_phase) = (&self.players[index], self.queue.now < self.faults_end);
        if let Some(failure) = player.session.failure() {
            match failure.code {
                ErrorCode::Removed | ErrorCode::BadToken => _ = self.removed.insert(player.person),
                ErrorCode::Displaced => self.coverage.record(Case::Displaced),
                ErrorCode::NoGame if self.oracle.is_over() => {}
                // A session may give up only if it never joined, or if the run is over.
                ErrorCode::Unavailable | ErrorCode::ShuttingDown
                    if player.session.view().is_none() || self.oracle.is_over() => {}
                _ => panic!("a session gave up: {failure:?}"),
            }
            let plays_elsewhere =
                |other: &Player| other.person == player.person && other.session.failure().is_none();
            if self.oracle.is_over()
                || self.removed.contains(&player.person)
                || self.players.iter().any(plays_elsewhere)
            {
                return;
            }
            self.players[index] = player.duplicate();
        } else if in_fault_phase {
            self.players[index].play(&mut self.rng);
        } else if player.session.view().is_some_and(|view| view.party.paused_by.is_some()) {
            self.players[index].session.send(&ClientMessage::Unpause);
        }
        let pause = match self.rng.range(0..100) {
            _ if !in_fault_phase => 4000..5000,
            0..40 => 0..60,
            40..90 => 60..1500,
            _ => 1500..9000,
        };
        self.queue.after(self.rng.millis(pause), Event::PlayerTurn(index));
    }

    fn run_session(&mut self, index: usize) {
        let (player, queue, rng) = (&mut self.players[index], &mut self.queue, &mut self.rng);
        while let Some(request) = player.session.poll_request() {
            if let IoRequest::Send(frame) = request {
                let conn = player.conn.expect("a session sends only while it has a connection");
                if let ClientMessage::Act(act) = ClientMessage::parse(&frame).unwrap() {
                    self.oracle.record_act(conn, &act);
                }
                self.network.send_to_server(conn, Some(frame), queue, rng);
                continue;
            }
            if let Some(conn) = player.conn.take() {
                self.network.send_to_server(conn, None, queue, rng);
            }
            player.conn = (request != IoRequest::Disconnect).then(|| self.network.connect(index, queue, rng));
        }
    }

    fn deliver_to_client(&mut self, conn: ConnectionId, frame: Option<String>) {
        let Some(player) = self.player_on(conn) else { return };
        let session = &mut self.players[player].session;
        let Some(frame) = frame else {
            return session.handle_disconnected("The connection was lost.".into(), self.queue.now);
        };
        let (was_live, had_view) = (session.is_live(), session.view().is_some());
        for event in session.handle_frame(&frame, self.queue.now) {
            match event {
                SessionEvent::ViewChanged { .. } => self.oracle.check_view(session.view().unwrap()),
                SessionEvent::ActDone(seq) => {
                    self.coverage.record(Case::ActDone);
                    self.oracle.check_done(conn, seq);
                }
                _ => {}
            }
        }
        // Fail if the client disconnected because of this frame. Otherwise its reconnect would hide the bug.
        assert!(
            session.is_live() || !was_live || frame.contains(r#""type":"error""#),
            "a session rejected {frame}"
        );
        if had_view && !was_live && session.is_live() {
            self.coverage.record(Case::Reconnected);
        }
    }

    fn player_on(&self, conn: ConnectionId) -> Option<usize> {
        self.players.iter().position(|player| player.conn == Some(conn))
    }

    fn check_players(&mut self) {
        for player in &self.players {
            let (session, name) = (&player.session, format!("Hero {}", player.person));
            if session.is_live() {
                assert_eq!(
                    session.view().unwrap().rev,
                    self.oracle.view.rev,
                    "{name}'s view does not catch up"
                );
                assert_eq!(session.pending_acts().next(), None, "{name} still waits for an answer");
                self.oracle.check_all_answered(player.conn.unwrap());
            } else {
                assert!(session.failure().is_some(), "{name} never got back in");
            }
            let in_party = self.oracle.view.heroes().any(|hero| *hero.name == name);
            let plays =
                self.players.iter().any(|other| other.person == player.person && other.session.is_live());
            if self.removed.contains(&player.person) {
                assert!(!in_party, "{name} was told of a removal that did not happen");
                self.coverage.record(Case::Removed);
            } else {
                assert!(plays || self.oracle.is_over(), "{name} is shut out");
            }
        }
    }
}

/// A small map, for speed. A wall divides it, so that heroes keep entering and leaving each other's fights.
fn arena(content: &Arc<Content>, rng: &mut SimRng) -> Arc<Scenario> {
    let (hero_hp, orc_hp) = (rng.pick([4, 25, 300, 300]).unwrap(), rng.pick([6, 40, 300]).unwrap());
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

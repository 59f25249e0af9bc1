//! The server's process: what stands between the network, the disk and a real `Host`.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use protocol::{ClientMessage, ErrorCode, Failure, ServerMessage};
use server::host::{ConnectionId, Host, JoinRequest, Outgoing};
use server::store::{Change, Request, RunSelector};
use server::{Audit, GameSettings};

use super::coverage::Sight;
use super::faulty_store::Errand;
use super::player::GAME;
use super::world::World;

enum GameMsg {
    Join(Box<JoinRequest>),
    FromClient(ConnectionId, ClientMessage),
    Disconnect(ConnectionId),
}

pub(super) struct Machine {
    rules: Arc<GameSettings>,
    seed: String,
    pub host: Option<Host>,
    /// Goes up with each request and each host. Only the reply to the latest request is delivered.
    pub request_number: u64,
    pub down_until: Instant,
    stopping: bool,
    /// The connections that are open at this end.
    pub lines: BTreeSet<ConnectionId>,
    mailbox: VecDeque<GameMsg>,
    /// Friends are sent the same frame, which need be read only once.
    last_frame: (String, ServerMessage),
}

impl Machine {
    pub(super) fn new(rules: GameSettings, seed: String, now: Instant) -> Self {
        Self {
            rules: Arc::new(rules),
            seed,
            host: None,
            request_number: 0,
            down_until: now,
            stopping: false,
            lines: BTreeSet::new(),
            mailbox: VecDeque::new(),
            last_frame: (String::new(), ServerMessage::Unknown),
        }
    }

    pub(super) fn is_up(&self, now: Instant) -> bool {
        self.down_until <= now && !self.stopping
    }
}

impl World {
    pub(super) fn reach_server(&mut self, line: ConnectionId, frame: Option<String>) {
        let machine = &mut self.machine;
        if !machine.lines.contains(&line) {
            return;
        }
        let mail = match frame.map(|frame| ClientMessage::parse(&frame).unwrap()) {
            Some(ClientMessage::Hello(mut hello)) => {
                // The ledger follows one run, so no other may take its name.
                hello.create = Some(!self.ledger.is_over());
                let (token, run, seed) =
                    (hello.token.take().unwrap(), self.ledger.run.clone(), machine.seed.clone());
                if machine.host.is_none() {
                    machine.host = Some(Host::new(GAME.into(), machine.rules.clone(), self.agenda.now));
                }
                GameMsg::Join(Box::new(JoinRequest::new(line, *hello, token, run, seed, Default::default())))
            }
            Some(message) => GameMsg::FromClient(line, message),
            None => {
                machine.lines.remove(&line);
                GameMsg::Disconnect(line)
            }
        };
        if machine.host.is_some() {
            machine.mailbox.push_back(mail);
        }
    }

    pub(super) fn wake_host(&mut self) {
        let now = self.agenda.now;
        let Some(host) = &mut self.machine.host else { return };
        if host.deadline().is_some_and(|at| at <= now) {
            host.wake(now);
            self.run_host(true);
        }
    }

    /// Carries out all that the host asks, and hands it what mail it will take.
    pub(super) fn run_host(&mut self, mut by_the_clock: bool) {
        while let Some(host) = &mut self.machine.host {
            assert!(host.poll_companion_request().is_none(), "no player here asks for a companion");
            if let Some((line, outgoing)) = host.poll_outgoing() {
                self.pass_on(line, outgoing);
            } else if let Some(request) = host.poll_store_request() {
                self.ask_disk(request, by_the_clock);
            } else if host.is_done() {
                if !self.machine.stopping {
                    self.tally.note(Sight::LeftMemory);
                }
                self.drop_host();
            } else if let Some(mail) = self.machine.mailbox.pop_front_if(|_| host.accepts_input()) {
                match mail {
                    GameMsg::Join(request) => host.join(*request, self.agenda.now),
                    GameMsg::FromClient(line, message) => {
                        host.handle_message(line, Ok(message), self.agenda.now)
                    }
                    GameMsg::Disconnect(line) => host.disconnect(line, self.agenda.now),
                }
                by_the_clock = false;
            } else {
                return;
            }
        }
    }

    /// Whatever the disk was asked may still land.
    pub(super) fn crash(&mut self, downtime: Duration) {
        self.machine.down_until = self.agenda.now + downtime;
        for line in std::mem::take(&mut self.machine.lines) {
            self.network.cut(line, &mut self.agenda, &mut self.dice);
        }
        self.drop_host();
    }

    pub(super) fn stop(&mut self, downtime: Duration) {
        self.machine.down_until = self.agenda.now + downtime;
        if let Some(host) = &mut self.machine.host {
            self.machine.stopping = true;
            host.stop(self.agenda.now);
        }
    }

    fn drop_host(&mut self) {
        for mail in std::mem::take(&mut self.machine.mailbox) {
            if let GameMsg::Join(request) = mail {
                self.hang_up_on(request.conn);
            }
        }
        let machine = &mut self.machine;
        (machine.host, machine.request_number, machine.stopping) = (None, machine.request_number + 1, false);
    }

    fn pass_on(&mut self, line: ConnectionId, outgoing: Outgoing) {
        let (frame, last) = match outgoing {
            Outgoing::Frame(frame) => (frame.to_string(), false),
            Outgoing::Close(failure) => (ServerMessage::Error(*failure).encode(), true),
            Outgoing::Redirect => {
                assert!(self.ledger.is_over(), "the name was given up while its run goes on");
                (ServerMessage::Error(Failure::new(ErrorCode::NoGame, "That run has ended.")).encode(), true)
            }
        };
        if self.machine.last_frame.0 != frame {
            let over =
                [r#""status":"victory""#, r#""status":"defeat""#].iter().any(|end| frame.contains(end));
            assert!(over || !frame.contains(&self.machine.seed), "{frame} gives the seed away");
            self.machine.last_frame = (frame.clone(), ServerMessage::parse(&frame).unwrap());
        }
        self.ledger.told(line, &self.machine.last_frame.1, &mut self.tally);
        if self.machine.lines.contains(&line) {
            self.network.send_down(line, Some(frame), &mut self.agenda, &mut self.dice);
        }
        if last {
            self.hang_up_on(line);
        }
    }

    fn hang_up_on(&mut self, line: ConnectionId) {
        if self.machine.lines.remove(&line) {
            self.network.send_down(line, None, &mut self.agenda, &mut self.dice);
        }
    }

    fn ask_disk(&mut self, request: Request, by_the_clock: bool) {
        let rows = match &request {
            Request::Commit(commit) => match &commit.change {
                Change::Append(rows) => rows,
                _ => self.machine.host.as_ref().unwrap().checkpointed_rows(),
            },
            Request::Claim(RunSelector::ById(_)) => {
                // A host survives its own panics by reloading, which must not hide them.
                assert!(self.disk.at_fault, "the host reloaded, though the store did no wrong");
                self.tally.note(Sight::Reload);
                &[]
            }
            _ => &[],
        };
        let inputs = Audit::inputs_in(rows).unwrap();
        if by_the_clock && inputs.iter().any(|input| self.ledger.ends_a_wait(input)) {
            self.tally.note(Sight::PatienceRanOut);
        }
        self.machine.request_number += 1;
        let errand = Errand { number: self.machine.request_number, request, inputs };
        self.disk.ask(errand, &mut self.agenda, &mut self.dice);
    }
}

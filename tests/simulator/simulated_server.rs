//! The simulated server process, which connects a real `Host` to the network and the store.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use protocol::{ClientMessage, ErrorCode, Failure, ServerMessage};
use server::host::{ConnectionId, Host, JoinRequest, Outgoing};
use server::store::{Change, Request, RunSelector};
use server::{DecodedSave, GameSettings};

use super::coverage::Case;
use super::faulty_store::StoreCall;
use super::player::GAME;
use super::world::World;

enum GameMsg {
    Join(Box<JoinRequest>),
    FromClient(ConnectionId, ClientMessage),
    Disconnect(ConnectionId),
}

pub(super) struct ServerProcess {
    settings: Arc<GameSettings>,
    seed: String,
    pub host: Option<Host>,
    /// Increases with each store request and each new host, so that stale replies are dropped.
    pub request_number: u64,
    pub down_until: Instant,
    stopping: bool,
    /// The connections that the server considers open.
    pub conns: BTreeSet<ConnectionId>,
    mailbox: VecDeque<GameMsg>,
    /// Caches the last parsed frame, since a broadcast repeats it for each player.
    last_frame: (String, ServerMessage),
}

impl ServerProcess {
    pub(super) fn new(settings: GameSettings, seed: String, now: Instant) -> Self {
        Self {
            settings: Arc::new(settings),
            seed,
            host: None,
            request_number: 0,
            down_until: now,
            stopping: false,
            conns: BTreeSet::new(),
            mailbox: VecDeque::new(),
            last_frame: (String::new(), ServerMessage::Unknown),
        }
    }

    pub(super) fn is_up(&self, now: Instant) -> bool {
        self.down_until <= now && !self.stopping
    }
}

impl World {
    pub(super) fn deliver_to_server(&mut self, conn: ConnectionId, frame: Option<String>) {
        let process = &mut self.process;
        if !process.conns.contains(&conn) {
            return;
        }
        let message = match frame.map(|frame| ClientMessage::parse(&frame).unwrap()) {
            Some(ClientMessage::Hello(mut hello)) => {
                // Forbids a new run once the first is over, because the oracle can check only one run.
                hello.create = Some(!self.oracle.is_over());
                let (token, run, seed) =
                    (hello.token.take().unwrap(), self.oracle.run.clone(), process.seed.clone());
                if process.host.is_none() {
                    process.host = Some(Host::new(GAME.into(), process.settings.clone(), self.queue.now));
                }
                GameMsg::Join(Box::new(JoinRequest::new(conn, *hello, token, run, seed, Default::default())))
            }
            Some(message) => GameMsg::FromClient(conn, message),
            None => {
                process.conns.remove(&conn);
                GameMsg::Disconnect(conn)
            }
        };
        if process.host.is_some() {
            process.mailbox.push_back(message);
        }
    }

    pub(super) fn wake_host(&mut self) {
        let now = self.queue.now;
        let Some(host) = &mut self.process.host else { return };
        if host.deadline().is_some_and(|at| at <= now) {
            host.wake(now);
            self.run_host(true);
        }
    }

    /// Performs the host's I/O and feeds it queued messages, until it has nothing to do.
    pub(super) fn run_host(&mut self, mut timer_fired: bool) {
        while let Some(host) = &mut self.process.host {
            assert!(host.poll_companion_request().is_none(), "no player here asks for a companion");
            if let Some((conn, outgoing)) = host.poll_outgoing() {
                self.forward(conn, outgoing);
            } else if let Some(request) = host.poll_store_request() {
                self.submit_to_store(request, timer_fired);
            } else if host.is_done() {
                if !self.process.stopping {
                    self.coverage.record(Case::Unloaded);
                }
                self.drop_host();
            } else if let Some(message) = self.process.mailbox.pop_front_if(|_| host.accepts_input()) {
                match message {
                    GameMsg::Join(request) => host.join(*request, self.queue.now),
                    GameMsg::FromClient(conn, message) => {
                        host.handle_message(conn, Ok(message), self.queue.now)
                    }
                    GameMsg::Disconnect(conn) => host.disconnect(conn, self.queue.now),
                }
                timer_fired = false;
            } else {
                return;
            }
        }
    }

    /// Store requests in flight may still be executed after the crash.
    pub(super) fn crash(&mut self, downtime: Duration) {
        self.process.down_until = self.queue.now + downtime;
        for conn in std::mem::take(&mut self.process.conns) {
            self.network.cut(conn, &mut self.queue, &mut self.rng);
        }
        self.drop_host();
    }

    pub(super) fn stop(&mut self, downtime: Duration) {
        self.process.down_until = self.queue.now + downtime;
        if let Some(host) = &mut self.process.host {
            self.process.stopping = true;
            host.stop(self.queue.now);
        }
    }

    fn drop_host(&mut self) {
        for message in std::mem::take(&mut self.process.mailbox) {
            if let GameMsg::Join(request) = message {
                self.close(request.conn);
            }
        }
        let process = &mut self.process;
        (process.host, process.request_number, process.stopping) = (None, process.request_number + 1, false);
    }

    fn forward(&mut self, conn: ConnectionId, outgoing: Outgoing) {
        let (frame, closes) = match outgoing {
            Outgoing::Frame(frame) => (frame.to_string(), false),
            Outgoing::Close(failure) => (ServerMessage::Error(*failure).encode(), true),
            Outgoing::Redirect => {
                assert!(self.oracle.is_over(), "the name was given up while its run goes on");
                (ServerMessage::Error(Failure::new(ErrorCode::NoGame, "That run has ended.")).encode(), true)
            }
        };
        if self.process.last_frame.0 != frame {
            let over =
                [r#""status":"victory""#, r#""status":"defeat""#].iter().any(|end| frame.contains(end));
            assert!(over || !frame.contains(&self.process.seed), "{frame} gives the seed away");
            self.process.last_frame = (frame.clone(), ServerMessage::parse(&frame).unwrap());
        }
        self.oracle.check_outgoing(conn, &self.process.last_frame.1, &mut self.coverage);
        if self.process.conns.contains(&conn) {
            self.network.send_to_client(conn, Some(frame), &mut self.queue, &mut self.rng);
        }
        if closes {
            self.close(conn);
        }
    }

    fn close(&mut self, conn: ConnectionId) {
        if self.process.conns.remove(&conn) {
            self.network.send_to_client(conn, None, &mut self.queue, &mut self.rng);
        }
    }

    fn submit_to_store(&mut self, request: Request, timer_fired: bool) {
        let rows = match &request {
            Request::Commit(commit) => match &commit.change {
                Change::Append(rows) => rows,
                _ => self.process.host.as_ref().unwrap().checkpointed_rows(),
            },
            Request::Acquire(RunSelector::ById(_)) => {
                // A panic in the host also causes a reload, and would otherwise go unnoticed.
                assert!(self.store.last_call_failed, "the host reloaded with no store failure");
                self.coverage.record(Case::Reload);
                &[]
            }
            _ => &[],
        };
        let inputs = DecodedSave::inputs_in(rows).unwrap();
        if timer_fired && inputs.iter().any(|input| self.oracle.is_patience_timeout(input)) {
            self.coverage.record(Case::PatienceRanOut);
        }
        self.process.request_number += 1;
        let call = StoreCall { number: self.process.request_number, request, inputs };
        self.store.submit(call, &mut self.queue, &mut self.rng);
    }
}

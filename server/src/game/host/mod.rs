//! A `Host` owns one game and does no I/O: its caller passes in events and the time, and polls for output.

mod acts;
mod admin_info;
mod applicants;
mod companions;
mod connections;
mod hurries;
mod intentions;
mod join;
mod journal_writer;
mod live_run;
mod load_or_create;
mod loaded_game;
mod lookalike_names;
mod lost_hero_claims;
mod outbox;
mod party_status;
mod player_pending_acts;
mod recent_chat;
mod spectator_message_filter;
#[cfg(test)]
mod tests;
mod timers;
mod validated_hello;
mod welcome;

use std::collections::VecDeque;
use std::net::IpAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use admin_info::{GameInfo, Participant};
pub use companions::CompanionRequest;
use connections::Connections;
use live_run::LiveRun;
use loaded_game::LoadedGame;
use outbox::Outbox;
pub use outbox::{ConnectionId, Outgoing};
use player_pending_acts::Player;
use protocol::{Chat, ClientMessage, Failure, RefusalCode, ServerMessage};
use timers::Timers;
pub use validated_hello::JoinRequest;

use super::GameSettings;
use crate::client_errors::{shutting_down, unavailable};
use crate::store::{Reply, Request, RunLease, RunSelector, SavedRun, StoreError};

const STORE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long the party has to answer someone who asks for a hero, or to be let in.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(60);
const RELOAD_RETRY_DELAY: Duration = Duration::from_millis(500);

/// A client's message, or the error text for a frame that did not parse.
pub type ParseResult = Result<ClientMessage, String>;

pub struct Host {
    name: Arc<str>,
    conns: Connections,
    phase: Phase,
    store_requests: VecDeque<Request>,
    /// When the pending store request times out. `None` if no request is pending.
    store_deadline: Option<Instant>,
    stopping: bool,
}

enum Phase {
    Opening,
    Open(Box<LoadedGame>),
    /// After a failed commit, the game is dropped from memory and loaded from the store again.
    Reloading {
        lease: RunLease,
        cause: String,
        retry_at: Instant,
    },
    Done,
}

/// Decides whether `LoadedGame::update` runs after an event: never after a commit, and only if needed after an act.
#[derive(Clone, Copy)]
enum EventKind {
    Act,
    Committed,
    Other,
}

impl Host {
    pub fn new(name: Arc<str>, settings: Arc<GameSettings>, now: Instant) -> Self {
        Self {
            store_requests: [Request::Acquire(RunSelector::ByName(name.clone()))].into(),
            store_deadline: Some(now + STORE_TIMEOUT),
            conns: Connections::new(settings),
            phase: Phase::Opening,
            stopping: false,
            name,
        }
    }

    pub fn join(&mut self, request: JoinRequest, now: Instant) {
        self.process(now, |host| {
            host.conns.joining.insert(request.conn, request);
            host.answer_join_requests(now);
        });
    }

    pub fn handle_message(&mut self, conn: ConnectionId, message: ParseResult, now: Instant) {
        let kind =
            if matches!(message, Ok(ClientMessage::Act(_))) { EventKind::Act } else { EventKind::Other };
        self.process_as(kind, now, |Self { conns, phase, .. }| {
            match (conns.validate(conn, message, now), phase) {
                (Some(message), Phase::Open(game)) => {
                    if let Err(error) = game.handle_message(conns, conn, message, now) {
                        conns.outbox.send_error(conn, error);
                    }
                }
                (Some(message), Phase::Reloading { cause, .. }) => {
                    conns.answer_unavailable(conn, &message, cause)
                }
                _ => {}
            }
        });
    }

    pub fn disconnect(&mut self, conn: ConnectionId, now: Instant) {
        self.process(now, |host| host.conns.remove(conn));
    }

    /// `reply` must answer the latest request. The caller must drop replies to earlier requests.
    pub fn handle_store_reply(&mut self, reply: Reply, now: Instant) {
        if self.store_deadline.take().is_none() {
            return;
        }
        let kind =
            if matches!(reply, Reply::Committed(Ok(()))) { EventKind::Committed } else { EventKind::Other };
        self.process_as(kind, now, |host| match (reply, &mut host.phase) {
            (Reply::Acquired(Ok(saved)), _) => host.open(saved, now),
            (Reply::Committed(Ok(())), Phase::Open(game)) => game.run.journal.confirm(&mut host.conns.outbox),
            (Reply::Committed(Ok(())), _) => {}
            (Reply::Acquired(Err(error @ StoreError::Damaged(_))), _) => {
                host.finish(&load_or_create::bad_save(&host.name, error.to_string()))
            }
            (Reply::Acquired(Err(error)) | Reply::Committed(Err(error)), _) => {
                host.reload_after_failure(error, now)
            }
        });
    }

    /// Call this at the `deadline`. Early or extra calls are harmless.
    pub fn wake(&mut self, now: Instant) {
        self.process(now, |host| {
            if host.store_deadline.is_some_and(|deadline| deadline <= now) {
                host.reload_after_failure(StoreError::Failed("the store does not answer".into()), now);
            }
            if let Phase::Reloading { lease, retry_at, .. } = &host.phase
                && *retry_at <= now
                && host.store_deadline.is_none()
            {
                host.send_to_store(Request::Acquire(RunSelector::ById(lease.run.clone())), now);
            }
        });
    }

    pub fn stop(&mut self, now: Instant) {
        self.process(now, |host| host.stopping = true);
    }

    pub fn poll_outgoing(&mut self) -> Option<(ConnectionId, Outgoing)> {
        self.conns.outbox.pop()
    }

    pub fn poll_store_request(&mut self) -> Option<Request> {
        self.conns
            .record_copies
            .pop_front()
            .map(Request::CopyRecord)
            .or_else(|| self.store_requests.pop_front())
    }

    pub fn poll_companion_request(&mut self) -> Option<CompanionRequest> {
        if let Phase::Open(game) = &mut self.phase { game.companions.requests.pop_front() } else { None }
    }

    pub fn deadline(&self) -> Option<Instant> {
        let phase_deadline = match &self.phase {
            Phase::Open(game) if !self.stopping => game.deadline(&self.conns),
            Phase::Reloading { retry_at, .. } if self.store_deadline.is_none() => Some(*retry_at),
            _ => None,
        };
        phase_deadline.into_iter().chain(self.store_deadline).min()
    }

    pub fn accepts_input(&self) -> bool {
        !self.stopping && !self.conns.outbox.is_full()
    }

    /// Whether the run is over and fully saved, so that a new game may reuse this game's name.
    pub fn name_is_free(&self) -> bool {
        matches!(&self.phase, Phase::Open(game) if game.run.is_over() && game.run.journal.is_flushed())
    }

    /// Once this is true and nothing is left to poll, the host can be dropped.
    pub fn is_done(&self) -> bool {
        matches!(self.phase, Phase::Done)
    }

    /// The journal rows that were never written, because the latest snapshot already included their effects.
    #[cfg(feature = "test-support")]
    pub fn checkpointed_rows(&self) -> &[crate::store::JournalRow] {
        if let Phase::Open(game) = &self.phase { &game.run.journal.checkpointed } else { &[] }
    }

    pub(crate) fn info(&self, address_of: impl Fn(ConnectionId) -> Option<IpAddr>) -> Option<GameInfo> {
        let Phase::Open(game) = &self.phase else { return None };
        Some(GameInfo::new(&self.name, &game.run, &self.conns, address_of))
    }

    /// The names of the heroes whose players are connected to the unfinished run.
    pub(crate) fn connected_names(&self) -> Vec<String> {
        let Phase::Open(game) = &self.phase else { return Vec::new() };
        let heroes = game
            .run
            .view()
            .heroes()
            .filter(|hero| !game.run.is_over() && self.conns.human_of(hero.id).is_some());
        heroes.map(|hero| hero.name.to_string()).collect()
    }

    pub(crate) fn announce(&mut self, text: &str) {
        let mut chat = Chat::new("Server", text);
        chat.operator = true;
        self.conns.broadcast(ServerMessage::Chat(chat));
    }

    pub(crate) fn announce_tunnel(&mut self) {
        let tunnel = self.conns.settings.endpoints.tunnel.borrow().clone();
        self.conns.broadcast(ServerMessage::Tunnel(tunnel));
    }

    /// Returns the journal position at which the removal is recorded, or `None` if no hero was removed.
    pub(super) fn remove_hero(&mut self, name: &str, now: Instant) -> Result<Option<u64>, String> {
        let mut result = Ok(None);
        self.process(now, |Self { conns, phase, .. }| match phase {
            Phase::Open(game) => {
                result = Ok(game.remove_hero(conns, name, now).then(|| conns.outbox.awaited_position()))
            }
            Phase::Reloading { cause, .. } => result = Err(cause.clone()),
            Phase::Opening | Phase::Done => {}
        });
        result
    }

    pub(crate) fn close(&mut self, conn: ConnectionId, error: Failure, now: Instant) {
        self.process(now, |host| host.conns.close(conn, error));
    }

    pub(crate) fn reload(&mut self, cause: &str, now: Instant) {
        if matches!(self.phase, Phase::Open(_)) {
            self.process(now, |host| host.reload_after_failure(StoreError::Failed(cause.into()), now));
        }
    }

    pub(crate) fn abort(&mut self, error: &Failure, now: Instant) {
        self.reload(&error.message, now);
        self.finish(error);
    }

    /// `Ok` once the journal is saved up to `position`, `None` while pending, and `Err` if it may be lost.
    /// Call this after every event, because after a failed commit new entries reuse the lost positions.
    pub(super) fn commit_outcome(&self, position: u64) -> Option<Result<(), String>> {
        match &self.phase {
            _ if self.conns.outbox.is_committed(position) => Some(Ok(())),
            Phase::Open(_) => None,
            Phase::Reloading { cause, .. } => Some(Err(cause.clone())),
            Phase::Opening | Phase::Done => Some(Err("the game was closed first".into())),
        }
    }

    pub(super) fn take_refusals(&mut self) -> Vec<RefusalCode> {
        std::mem::take(&mut self.conns.outbox.refusals)
    }

    fn process(&mut self, now: Instant, event: impl FnOnce(&mut Self)) {
        self.process_as(EventKind::Other, now, event);
    }

    /// Handles one event and its consequences. After a panic, the game is reloaded from the store.
    fn process_as(&mut self, kind: EventKind, now: Instant, event: impl FnOnce(&mut Self)) {
        let result = catch_unwind(AssertUnwindSafe(|| {
            event(self);
            self.advance(kind, now);
        }));
        if result.is_err() {
            self.reload_after_failure(StoreError::Failed("the game met an internal error".into()), now);
        }
    }

    fn advance(&mut self, kind: EventKind, now: Instant) {
        let Phase::Open(game) = &mut self.phase else {
            if self.stopping || self.conns.is_empty() && self.store_deadline.is_none() {
                self.finish(&shutting_down());
            }
            return;
        };
        let needs_update = match kind {
            EventKind::Act => game.needs_update_after_act(&self.conns),
            EventKind::Committed => false,
            EventKind::Other => true,
        };
        if needs_update && !self.stopping {
            game.update(&self.name, &mut self.conns, now);
        }
        if self.store_deadline.is_some() {
            return;
        }
        let unloading = self.stopping || game.should_unload(&self.conns, now);
        game.run.journal.checkpoint_requested |= unloading;
        if let Some(commit) = game.run.next_commit(&self.name, now) {
            self.send_to_store(Request::Commit(commit), now);
        } else if unloading {
            self.finish(&shutting_down());
        } else if self.name_is_free() {
            self.conns.redirect_joining();
        }
    }

    fn open(&mut self, saved: Option<SavedRun>, now: Instant) {
        let run = match saved {
            Some(saved) => {
                load_or_create::resume(&self.name, &self.conns, &saved, now).inspect_err(|_| {
                    // Release the lease just acquired. Reset the phase, so `finish` skips the previous lease.
                    self.phase = Phase::Opening;
                    self.store_requests.push_back(Request::Release(saved.lease.clone()));
                })
            }
            None => load_or_create::create(&self.name, &mut self.conns, now),
        };
        match run {
            Ok(run) => {
                self.conns.resync(run.view(), &run.recorder.snapshot());
                self.phase = Phase::Open(Box::new(LoadedGame::new(run, self.conns.settings.patience)));
                self.answer_join_requests(now);
            }
            Err(error) => self.finish(&error),
        }
    }

    fn answer_join_requests(&mut self, now: Instant) {
        match &mut self.phase {
            Phase::Open(game) => join::answer_requests(&mut game.run, &mut self.conns, now),
            Phase::Reloading { cause, .. } => self.conns.reject_joining(&cannot_open(cause)),
            Phase::Opening => {}
            Phase::Done => self.conns.redirect_joining(),
        }
    }

    fn reload_after_failure(&mut self, error: StoreError, now: Instant) {
        tracing::warn!(game = ?self.name, %error, "the game cannot be saved or loaded");
        self.store_deadline = None;
        let cause = error.to_string();
        // Only `Full` and `Unreachable` prove that the commit was not saved.
        let certainly_lost = matches!(error, StoreError::Full | StoreError::Unreachable(_))
            && matches!(self.phase, Phase::Open(_));
        self.conns.discard_uncommitted(certainly_lost, &cause, &cannot_open(&cause));
        let (lease, delay) = match &self.phase {
            Phase::Open(game) if error != StoreError::Full => (&game.run.journal.lease, Duration::ZERO),
            Phase::Open(game) => (&game.run.journal.lease, RELOAD_RETRY_DELAY),
            Phase::Reloading { lease, .. } if error != StoreError::Taken => (lease, RELOAD_RETRY_DELAY),
            _ => return self.finish(&cannot_open(&cause)),
        };
        self.phase = Phase::Reloading { lease: lease.clone(), cause, retry_at: now + delay };
    }

    fn send_to_store(&mut self, request: Request, now: Instant) {
        self.store_deadline = Some(now + STORE_TIMEOUT);
        self.store_requests.push_back(request);
    }

    fn finish(&mut self, error: &Failure) {
        self.conns.close_all(error);
        self.store_deadline = None;
        match std::mem::replace(&mut self.phase, Phase::Done) {
            Phase::Open(game) => self.store_requests.push_back(Request::Release(game.run.journal.lease)),
            Phase::Reloading { lease, .. } => self.store_requests.push_back(Request::Release(lease)),
            Phase::Opening | Phase::Done => {}
        }
    }
}

fn cannot_open(cause: &str) -> Failure {
    unavailable(format!("The server cannot open the game just now: {cause}."))
}

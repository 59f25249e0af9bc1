//! Joins one game, keeps its view up to date, sends each action at most once, and reconnects.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use protocol::{
    Act, Action, Applicant, Chat, ClientMessage, Diff, ErrorCode, Event, Failure, Hello, Hero, HeroState, Id,
    Intend, Ping, PlayerRecord, RefusalCode, Refused, ServerMessage, Status, Tunnel, View, Welcome,
};

use super::game_state::{ConsentRequest, GameState, Phase};
use super::intention_sender::IntentionSender;
use crate::address::{Address, ServerLocation};
use crate::io_request::IoRequest;

const MIN_BACKOFF: Duration = Duration::from_millis(250);
const MAX_BACKOFF: Duration = Duration::from_secs(5);
pub(super) const NOT_A_SERVER: &str = "What answers there is not a Torchbound server that this client knows.";

#[derive(Debug)]
pub enum SessionEvent {
    /// `before` is `None` for the first view after joining or reconnecting.
    ViewChanged {
        before: Option<Arc<View>>,
        events: Vec<Event>,
    },
    ActDone(u64),
    /// The server has queued the act with this sequence number until other heroes have moved.
    ActHeld(u64),
    /// How long the party now waits for a slow player, in milliseconds. `None` for no limit.
    PatienceChanged(Option<u64>),
    Refused(Refused),
    Chat(Chat),
    Ping(Ping),
    PersonalCode(String),
    /// Someone has asked the party for a hero, or to be let in.
    ConsentRequested,
    TunnelChanged,
    Record(Box<PlayerRecord>),
    /// An error that did not close the connection.
    Error(Failure),
}

pub struct GameSession {
    pub(crate) server: ServerLocation,
    hello: Hello,
    state: GameState,
    /// Retry a failed first join, instead of giving up.
    waits_for_game: bool,
    backoff: Duration,
    welcome: Option<Welcome>,
    /// The previous view, and the diff that led to the current one. Applying that diff gives a copy of the
    /// current view more cheaply than a clone.
    spare_view: Option<(Arc<View>, Box<Diff>)>,
    intention_sender: IntentionSender,
    requests: VecDeque<IoRequest>,
}

impl GameSession {
    pub fn new(server: ServerLocation, hello: Hello) -> Self {
        Self {
            state: GameState::new(hello.spectate),
            hello,
            waits_for_game: false,
            backoff: MIN_BACKOFF,
            welcome: None,
            spare_view: None,
            intention_sender: IntentionSender::default(),
            requests: [IoRequest::Connect(server.clone())].into(),
            server,
        }
    }

    /// A session that keeps trying to join until the server is up and another player has created the game.
    pub fn waiting_for_game(server: ServerLocation, hello: Hello) -> Self {
        Self { waits_for_game: true, ..Self::new(server, hello) }
    }

    pub fn poll_request(&mut self) -> Option<IoRequest> {
        self.requests.pop_front()
    }

    pub fn deadline(&self) -> Option<Instant> {
        if let Phase::Retrying { at } = self.state.phase {
            Some(at)
        } else {
            self.intention_sender.deadline()
        }
    }

    pub fn tick(&mut self, now: Instant) {
        if matches!(self.state.phase, Phase::Retrying { at } if at <= now) {
            self.state.phase = Phase::Joining;
            self.requests.push_back(IoRequest::Connect(self.server.clone()));
        }
    }

    /// For a guest, whose gateway knows this before the server has announced its tunnel.
    pub(crate) fn set_came_by_tunnel(&mut self) {
        self.state.came_by_tunnel = true;
    }

    pub(crate) fn set_credentials(&mut self, token: String, password: Option<String>) {
        (self.hello.token, self.hello.password) = (Some(token), password);
    }

    pub fn handle_connected(&mut self) {
        self.hello.stay_away = self
            .me()
            .map_or(self.hello.stay_away, |me| me.state == HeroState::Away || self.state.has_stand_in);
        let hello = ClientMessage::Hello(Box::new(self.hello.clone()));
        self.requests.push_back(IoRequest::Send(hello.encode()));
    }

    /// Call this when the connection drops, and also when an attempt to connect fails.
    pub fn handle_disconnected(&mut self, reason: String, now: Instant) {
        if self.is_joining_or_live() {
            self.retry_or_close(Failure::new(ErrorCode::Unavailable, reason), now);
        }
    }

    pub fn handle_frame(&mut self, frame: &str, now: Instant) -> Vec<SessionEvent> {
        // Ignore messages that arrive after a disconnect, or the session could seem connected again.
        if !self.is_joining_or_live() {
            return Vec::new();
        }
        match ServerMessage::parse(frame) {
            Ok(ServerMessage::Welcome(welcome)) => self.handle_welcome(welcome),
            Ok(ServerMessage::Snapshot(snapshot)) => match View::from_snapshot(&snapshot) {
                Ok(view) => return self.set_view(view, snapshot.events, None),
                Err(error) => {
                    self.handle_disconnected(format!("The server's map makes no sense: {error}."), now)
                }
            },
            Ok(ServerMessage::Diff(mut diff)) => {
                match self.copy_of_view().map(|mut view| view.apply(&diff).map(|()| view)) {
                    Some(Ok(view)) => {
                        return self.set_view(view, std::mem::take(&mut diff.events), Some(diff));
                    }
                    _ => self.handle_disconnected("The server's news came out of order.".into(), now),
                }
            }
            Ok(ServerMessage::Held(held)) => {
                let was_holding = self.state.held_act().is_some();
                self.state.held_seq = Some(held.seq);
                if !was_holding && self.state.held_act().is_some() {
                    return vec![SessionEvent::ActHeld(held.seq)];
                }
            }
            Ok(ServerMessage::Refused(refused)) if refused.code != RefusalCode::Duplicate => {
                self.state.pending_acts.retain(|act| act.seq != refused.seq);
                return vec![SessionEvent::Refused(refused)];
            }
            Ok(ServerMessage::Table(table)) => {
                self.state.has_stand_in =
                    !self.hello.spectate && self.state.hero.is_some_and(|you| table.lent.contains(&you));
                let patience = table.patience_ms;
                let old = self.state.table.replace((table, now));
                if old.is_some_and(|(old, _)| old.patience_ms != patience) {
                    return vec![SessionEvent::PatienceChanged(patience)];
                }
            }
            Ok(ServerMessage::Intentions(intentions)) => self.state.intentions = intentions.heroes,
            Ok(ServerMessage::Chat(chat)) => return vec![SessionEvent::Chat(chat)],
            Ok(ServerMessage::Ping(ping)) => return vec![SessionEvent::Ping(ping)],
            Ok(ServerMessage::Claim(claim)) => {
                return self.set_consent_request(ConsentRequest::Claim(claim.hero), claim.open);
            }
            Ok(ServerMessage::Applicant(Applicant { id, name, open, .. })) => {
                return self.set_consent_request(ConsentRequest::Applicant { id, name }, open);
            }
            Ok(ServerMessage::Tunnel(tunnel)) => {
                self.handle_tunnel(tunnel);
                return vec![SessionEvent::TunnelChanged];
            }
            Ok(ServerMessage::PersonalLink(link)) => return vec![SessionEvent::PersonalCode(link.code)],
            Ok(ServerMessage::Record(record)) => return vec![SessionEvent::Record(record)],
            Ok(ServerMessage::Error(failure)) => {
                return self.handle_error(failure, now).into_iter().collect();
            }
            Ok(_) => {}
            Err(_) => self.handle_disconnected(NOT_A_SERVER.into(), now),
        }
        Vec::new()
    }

    /// Returns the act's sequence number, or `None` if it could not be sent.
    pub fn send_act(&mut self, action: Action) -> Option<u64> {
        let (seq, rev) = (self.state.next_seq()?, self.view()?.rev);
        self.state.last_seq = seq;
        self.intention_sender.handle_act(&action);
        let mut act = Act::new(seq, action);
        act.seen = Some(rev);
        self.state.pending_acts.push_back(act.clone());
        self.send(&ClientMessage::Act(act)).then_some(seq)
    }

    /// Does nothing on a server that keeps no records.
    pub(crate) fn request_record(&mut self, skip: u32) {
        if let Some(run) = self.hello.run.clone().filter(|_| self.state.has_record()) {
            self.send(&ClientMessage::Record { run, skip });
        }
    }

    /// Shows others what the player is aiming or walking. Call it after every event, and at the deadline.
    pub(crate) fn set_intention(&mut self, intend: Intend, now: Instant) {
        let state = &self.state;
        let is_watched = state.human_heroes().any(|hero| Some(hero.id) != state.hero)
            || state.table().is_some_and(|table| table.spectators > 0);
        let is_wanted =
            is_watched && state.is_live() && !state.is_spectator && state.server_accepts("intend");
        let intend = if is_wanted { intend } else { Intend::default() };
        if let Some(intend) = self.intention_sender.update(intend, now) {
            self.send(&ClientMessage::Intend(intend));
        }
    }

    /// Returns `false`, and drops the message, if the session is not live.
    pub fn send(&mut self, message: &ClientMessage) -> bool {
        if *message == ClientMessage::Cancel {
            self.intention_sender = IntentionSender::default();
        }
        if self.is_live() {
            self.requests.push_back(IoRequest::Send(message.encode()));
        }
        self.is_live()
    }

    pub(crate) fn state(&self) -> &GameState {
        &self.state
    }

    pub fn is_live(&self) -> bool {
        self.state.is_live()
    }

    pub fn view(&self) -> Option<&View> {
        self.state.view.as_ref()
    }

    pub fn me(&self) -> Option<&Hero> {
        self.state.me()
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.state.failure()
    }

    pub fn pending_acts(&self) -> impl Iterator<Item = &Act> {
        self.state.pending_acts.iter()
    }

    pub(crate) fn follow(&mut self, hero: Id) {
        self.state.hero = Some(hero);
    }

    pub(crate) fn welcome(&self) -> Option<&Welcome> {
        self.welcome.as_ref()
    }

    pub(crate) fn run_id(&self) -> Option<&str> {
        self.hello.run.as_deref()
    }

    /// A connection can outlast the tunnel's old address. It must then reconnect at the new one.
    fn handle_tunnel(&mut self, tunnel: Tunnel) {
        let announced = tunnel.url.as_ref().and_then(|url| url.parse::<Address>().ok());
        if let (Some(Address { endpoint, .. }), ServerLocation::Remote(own)) = (announced, &mut self.server) {
            self.state.came_by_tunnel |= own.has_same_address(&endpoint);
            if let Some(key) = own.key().filter(|_| self.state.came_by_tunnel) {
                *own = endpoint.with_key(key);
            }
        }
        self.state.tunnel = tunnel;
    }

    fn set_consent_request(&mut self, request: ConsentRequest, is_open: bool) -> Vec<SessionEvent> {
        self.state.consent_requests.retain(|known| *known != request);
        if !is_open || self.hello.spectate {
            return Vec::new();
        }
        self.state.consent_requests.push(request);
        vec![SessionEvent::ConsentRequested]
    }

    fn is_joining_or_live(&self) -> bool {
        matches!(self.state.phase, Phase::Joining | Phase::Live)
    }

    fn handle_welcome(&mut self, welcome: Welcome) {
        self.state.hero = if self.hello.spectate { self.state.hero } else { Some(welcome.you) };
        self.welcome = Some(welcome.clone());
        self.state.accepted_messages = welcome.accepts;
        self.state.tunnel = Default::default();
        self.hello.token = Some(welcome.token);
        // Reconnect by the run's id, because the game's name may later be reused for another run.
        (self.hello.run, self.hello.game) = (Some(welcome.run), welcome.game);
        (self.hello.new, self.hello.again) = (false, None);
        (self.hello.claim, self.hello.rewind, self.waits_for_game) = (false, false, false);
    }

    fn copy_of_view(&mut self) -> Option<View> {
        let caught_up = self.spare_view.take().and_then(|(view, diff)| {
            let mut view = Arc::into_inner(view)?;
            view.apply(&diff).ok().map(|()| view)
        });
        caught_up.or_else(|| self.state.view.clone())
    }

    fn set_view(&mut self, view: View, events: Vec<Event>, diff: Option<Box<Diff>>) -> Vec<SessionEvent> {
        if self.hello.spectate && self.state.hero.is_none_or(|hero| view.hero(hero).is_none()) {
            self.state.hero = view.heroes().next().map(|hero| hero.id);
        }
        let before = self.state.view.replace(view).filter(|_| self.is_live()).map(Arc::new);
        self.spare_view = before.clone().zip(diff);
        let last_seq = self.me().map_or(0, |me| me.last_seq);
        let mut session_events = vec![SessionEvent::ViewChanged { before, events }];
        if self.is_live() {
            while let Some(act) = self.state.pending_acts.pop_front_if(|act| act.seq <= last_seq) {
                session_events.push(SessionEvent::ActDone(act.seq));
            }
        } else {
            // Acts sent before the disconnect are not resent. The new view shows which of them happened.
            self.state.pending_acts.clear();
            self.state.consent_requests.clear();
            (self.state.phase, self.backoff, self.state.disconnect_reason) = (Phase::Live, MIN_BACKOFF, None);
        }
        // Skip the sequence numbers that a stand-in bot used while the player was away.
        self.state.last_seq = self.state.last_seq.max(last_seq);
        session_events
    }

    fn handle_error(&mut self, failure: Failure, now: Instant) -> Option<SessionEvent> {
        use ErrorCode::{BadMessage, NoGame, NotAllowed, RateLimited, ShuttingDown, Unavailable, Unknown};
        match failure.code {
            BadMessage | NotAllowed | RateLimited | Unavailable | Unknown if self.is_live() => {
                return Some(SessionEvent::Error(failure));
            }
            RateLimited | Unavailable | ShuttingDown => self.retry_or_close(failure, now),
            NoGame if self.waits_for_game => self.retry_or_close(failure, now),
            _ => self.close(failure),
        }
        None
    }

    fn retry_or_close(&mut self, failure: Failure, now: Instant) {
        let playing = self.state.view.as_ref().is_some_and(|view| view.status == Status::Playing);
        if !playing && !self.waits_for_game {
            return self.close(failure);
        }
        // Keep the first reason, because later ones only say that a retry failed.
        self.state.disconnect_reason.get_or_insert(failure.message);
        self.state.phase = Phase::Retrying { at: now + self.backoff };
        self.backoff = MAX_BACKOFF.min(self.backoff * 2);
        self.disconnect();
    }

    fn close(&mut self, failure: Failure) {
        self.state.phase = Phase::Closed(failure);
        self.disconnect();
    }

    fn disconnect(&mut self) {
        (self.state.table, self.state.held_seq) = (None, None);
        (self.state.intentions, self.intention_sender) = Default::default();
        self.requests = [IoRequest::Disconnect].into();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SNAPSHOT: &str = r#"{"type":"snapshot","rev":7,"status":"playing","depth":1,"width":9,"height":3}"#;

    #[test]
    fn frames_that_arrive_after_a_disconnect_are_ignored() {
        let (mut session, now) =
            (GameSession::new(ServerLocation::Local, Hello::new("Ada", "crypt")), Instant::now());
        for frame in [SNAPSHOT, r#"{"type":"diff","rev":9}"#, SNAPSHOT] {
            session.handle_frame(frame, now);
        }
        assert_eq!(
            (session.poll_request(), session.deadline()),
            (Some(IoRequest::Disconnect), Some(now + MIN_BACKOFF))
        );
    }
}

//! One request outside a game, such as for scores or a replay, on a connection of its own.

use protocol::{
    Ask, ClientMessage, ErrorCode, Failure, Identity, Listing, PlayerRecord, Question, ServerMessage, limits,
};

use super::game_session::NOT_A_SERVER;
use crate::address::{Endpoint, ServerLocation};
use crate::event::Event;
use crate::io_request::IoRequest;
use crate::profile::Profile;

#[derive(Clone)]
pub(crate) struct ServerLogin {
    pub server: ServerLocation,
    pub name: String,
    pub password: Option<String>,
}

impl ServerLogin {
    pub(crate) fn remote(endpoint: Endpoint, name: String, password: Option<String>) -> Self {
        Self { server: ServerLocation::Remote(endpoint), name, password }
    }

    pub(crate) fn set_verified(&mut self, verified: Option<Endpoint>) {
        self.server = verified.map_or(self.server.clone(), ServerLocation::Remote);
    }
}

pub(crate) enum Answer {
    Identity(Identity),
    Listing(Listing),
    Record(Box<PlayerRecord>),
    ReplayFile(Vec<u8>),
}

pub(crate) struct Query {
    pub ask: Ask,
    replay: Vec<u8>,
    replay_size: usize,
    pub request: Option<IoRequest>,
}

impl Query {
    pub(crate) fn new(login: &ServerLogin, question: Question) -> Self {
        let ask = Ask::new(question, None);
        Self {
            ask,
            replay: Vec::new(),
            replay_size: 0,
            request: Some(IoRequest::Connect(login.server.clone())),
        }
    }

    /// Call this only once connected, because a saved password may be sent only to a verified server.
    pub(crate) fn send(&mut self, login: &ServerLogin, profile: &Profile) {
        self.ask.password = login.password.clone().or_else(|| profile.password_for(&login.server));
        self.request = Some(IoRequest::Send(ClientMessage::Ask(self.ask.clone()).encode()));
    }

    /// Like `send`, with the player's token. It is chosen only now, because it may go only to a verified server.
    pub(crate) fn send_as_player(
        &mut self,
        login: &mut ServerLogin,
        verified: Option<Endpoint>,
        profile: &Profile,
    ) {
        login.set_verified(verified);
        self.ask.player_token = Some(profile.peek_token(&login.server, &login.name));
        self.send(login, profile);
    }

    /// Returns `None` until the query is finished. The caller then disconnects.
    pub(crate) fn handle_event(&mut self, event: Event) -> Option<Result<Answer, Failure>> {
        match event {
            Event::Received(frame) => self.handle_frame(&frame),
            Event::Disconnected(reason) => Some(Err(Failure::new(ErrorCode::Unavailable, reason))),
            _ => None,
        }
    }

    /// The percentage downloaded, or `None` if the query is not for a replay.
    pub(crate) fn progress(&self) -> Option<usize> {
        matches!(self.ask.question, Question::Replay { .. })
            .then(|| self.replay.len() * 100 / self.replay_size.max(1))
    }

    fn handle_frame(&mut self, frame: &str) -> Option<Result<Answer, Failure>> {
        match (ServerMessage::parse(frame), self.progress()) {
            (Ok(ServerMessage::Listing(listing)), None) => Some(Ok(Answer::Listing(listing))),
            (Ok(ServerMessage::Identity(identity)), None)
                if matches!(self.ask.question, Question::SignIn(_)) =>
            {
                Some(Ok(Answer::Identity(identity)))
            }
            (Ok(ServerMessage::Record(record)), None) => Some(Ok(Answer::Record(record))),
            (Ok(ServerMessage::Replay(part)), Some(_)) if part.size <= limits::REPLAY_BYTES => {
                self.replay_size = part.size;
                self.replay.extend(part.bytes);
                (self.replay.len() >= self.replay_size)
                    .then(|| Ok(Answer::ReplayFile(std::mem::take(&mut self.replay))))
            }
            (Ok(ServerMessage::Error(failure)), _) => Some(Err(failure)),
            (Ok(ServerMessage::Unknown), _) => None,
            _ => Some(Err(Failure::new(ErrorCode::BadMessage, NOT_A_SERVER))),
        }
    }
}

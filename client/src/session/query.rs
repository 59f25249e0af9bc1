//! One question to a server, on a connection of its own. Like a link, it has no socket.

use protocol::{Ask, ClientMessage, ErrorCode, Failure, Identity, Listing, Question, ServerMessage, limits};

use super::game_session::NOT_A_SERVER;
use crate::address::{Endpoint, ServerLocation};
use crate::event::{Effect, Event};
use crate::profile::Profile;

/// A server, and who the player is to it.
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

    /// Takes what the server has proved.
    pub(crate) fn set_verified(&mut self, verified: Option<Endpoint>) {
        verified.into_iter().for_each(|endpoint| self.server = ServerLocation::Remote(endpoint));
    }
}

pub(crate) enum Answer {
    Identity(Identity),
    Listing(Listing),
    ReplayFile(Vec<u8>),
}

pub(crate) struct Query {
    ask: Ask,
    file: Vec<u8>,
    size: usize,
    effect: Option<Effect>,
}

impl Query {
    pub(crate) fn new(login: &ServerLogin, question: Question) -> Self {
        let (ask, connect) =
            (Ask::new(question, login.password.clone()), Effect::Connect(login.server.clone()));
        Self { ask, file: Vec::new(), size: 0, effect: Some(connect) }
    }

    pub(crate) fn poll_effect(&mut self) -> Option<Effect> {
        self.effect.take()
    }

    /// For when the connection is up. A remembered password is looked up for each, by what it has proved.
    pub(crate) fn send(&mut self, login: &ServerLogin, profile: &Profile) {
        self.ask.password = login.password.clone().or_else(|| profile.password_for(&login.server));
        self.effect = Some(Effect::Send(ClientMessage::Ask(self.ask.clone()).encode()));
    }

    /// Returns the result once there is one. The caller then hangs up.
    pub(crate) fn update(&mut self, event: Event) -> Option<Result<Answer, Failure>> {
        match event {
            Event::Received(frame) => self.handle_frame(&frame),
            Event::Disconnected(why) => Some(Err(Failure::new(ErrorCode::Unavailable, why))),
            _ => None,
        }
    }

    /// How much of a replay has come, in percent. None if something else was asked for.
    pub(crate) fn progress(&self) -> Option<usize> {
        matches!(self.ask.question, Question::Replay { .. }).then(|| self.file.len() * 100 / self.size.max(1))
    }

    fn handle_frame(&mut self, frame: &str) -> Option<Result<Answer, Failure>> {
        match (ServerMessage::parse(frame), self.progress()) {
            (Ok(ServerMessage::Listing(listing)), None) => Some(Ok(Answer::Listing(listing))),
            (Ok(ServerMessage::Identity(identity)), None)
                if matches!(self.ask.question, Question::SignIn(_)) =>
            {
                Some(Ok(Answer::Identity(identity)))
            }
            (Ok(ServerMessage::Replay(part)), Some(_)) if part.size <= limits::REPLAY_BYTES => {
                self.size = part.size;
                self.file.extend(part.bytes);
                (self.file.len() >= self.size).then(|| Ok(Answer::ReplayFile(std::mem::take(&mut self.file))))
            }
            (Ok(ServerMessage::Error(failure)), _) => Some(Err(failure)),
            (Ok(ServerMessage::Unknown), _) => None,
            _ => Some(Err(Failure::new(ErrorCode::BadMessage, NOT_A_SERVER))),
        }
    }
}

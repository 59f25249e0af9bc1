//! Holds each outgoing message until all earlier journal entries are committed.

use std::collections::VecDeque;

use engine::Refusal;
use protocol::{Failure, RefusalCode, Refused, ServerMessage};

use crate::save::replay_recorder::Frame;

const MAX_WAITING: usize = 256;

/// A later connection to the server has a higher id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConnectionId(pub u64);

#[derive(Clone, Debug)]
pub enum Outgoing {
    Frame(Frame),
    Close(Box<Failure>),
    /// The connection must look up its game again, because this host does not run it.
    Redirect,
}

impl From<ServerMessage> for Outgoing {
    fn from(message: ServerMessage) -> Self {
        Self::Frame(message.encode().into())
    }
}

/// What happens to a waiting message if the commit that it waits for fails.
#[derive(Clone, Copy)]
pub(super) enum OnCommitFailure {
    /// Drop the message, because it shows game state that may not have been saved.
    Discard,
    /// Send the message anyway, because it does not depend on game state. Chat is an example.
    Send,
    /// Drop the message, and instead tell the client that its act with this sequence number was not saved.
    RefuseUnsaved(u64),
    /// Close the connection with the error "unavailable", since the original error may reveal unsaved state.
    CloseUnavailable,
}

struct Waiting {
    position: u64,
    conn: ConnectionId,
    body: Outgoing,
    on_failure: OnCommitFailure,
}

#[derive(Default)]
pub(super) struct Outbox {
    pub refusals: Vec<RefusalCode>,
    ready: VecDeque<(ConnectionId, Outgoing)>,
    waiting: VecDeque<Waiting>,
    /// The newest journal position that is not committed yet, if any.
    uncommitted: Option<u64>,
    committed: u64,
}

impl Outbox {
    pub(super) fn pop(&mut self) -> Option<(ConnectionId, Outgoing)> {
        self.ready.pop_front()
    }

    pub(super) fn push(&mut self, conn: ConnectionId, body: Outgoing, on_failure: OnCommitFailure) {
        match self.uncommitted {
            Some(position) => self.waiting.push_back(Waiting { position, conn, body, on_failure }),
            None => self.ready.push_back((conn, body)),
        }
    }

    pub(super) fn send(&mut self, conn: ConnectionId, message: ServerMessage) {
        self.push(conn, message.into(), OnCommitFailure::Send);
    }

    pub(super) fn send_state(&mut self, conn: ConnectionId, body: impl Into<Outgoing>) {
        self.push(conn, body.into(), OnCommitFailure::Discard);
    }

    pub(super) fn send_error(&mut self, conn: ConnectionId, error: Failure) {
        self.send(conn, ServerMessage::Error(error));
    }

    pub(super) fn refuse_act(&mut self, conn: ConnectionId, seq: u64, code: RefusalCode, why: &str) {
        self.refusals.push(code);
        self.send(conn, ServerMessage::Refused(Refused::new(seq, code, why)));
    }

    pub(super) fn refuse_by_rules(&mut self, conn: ConnectionId, seq: u64, refusal: &Refusal) {
        self.refusals.push(refusal.code());
        let message = ServerMessage::Refused(Refused::new(seq, refusal.code(), refusal.to_string()));
        self.push(conn, message.into(), OnCommitFailure::RefuseUnsaved(seq));
    }

    pub(super) fn refuse_unsaved(&mut self, conn: ConnectionId, seq: u64, cause: &str) {
        self.refusals.push(RefusalCode::Unavailable);
        self.send(conn, unsaved_refusal(seq, cause));
    }

    pub(super) fn hold_new_until(&mut self, position: u64) {
        self.uncommitted = Some(position);
    }

    pub(super) fn release_up_to(&mut self, committed: u64) {
        self.committed = committed;
        self.uncommitted.take_if(|last| *last <= committed);
        while let Some(message) = self.waiting.pop_front_if(|message| message.position <= committed) {
            self.ready.push_back((message.conn, message.body));
        }
    }

    /// The journal position that must be committed before a new message can be sent, or 0 if there is none.
    pub(super) fn awaited_position(&self) -> u64 {
        self.uncommitted.unwrap_or(0)
    }

    pub(super) fn is_committed(&self, position: u64) -> bool {
        position <= self.committed
    }

    pub(super) fn handle_commit_failure(&mut self, cause: &str, unavailable: &Failure) {
        self.uncommitted = None;
        for message in self.waiting.drain(..) {
            let body = match message.on_failure {
                OnCommitFailure::Discard => continue,
                OnCommitFailure::Send => message.body,
                OnCommitFailure::RefuseUnsaved(seq) => unsaved_refusal(seq, cause).into(),
                OnCommitFailure::CloseUnavailable => Outgoing::Close(Box::new(unavailable.clone())),
            };
            self.ready.push_back((message.conn, body));
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.waiting.len() >= MAX_WAITING
    }
}

fn unsaved_refusal(seq: u64, cause: &str) -> ServerMessage {
    let why = format!("That was not saved, so it did not happen: {cause}.");
    ServerMessage::Refused(Refused::new(seq, RefusalCode::Unavailable, why))
}

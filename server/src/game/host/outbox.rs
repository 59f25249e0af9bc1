//! Commit, then tell: nothing leaves until the journal has everything that came before it.

use std::collections::VecDeque;

use protocol::{Failure, ServerMessage};

use super::{ConnectionId, Summons};
pub use crate::save::replay::Frame;
use crate::store::Request;

/// With this many letters waiting for the store, the host takes no more mail.
const BACKLOG: usize = 256;

#[derive(Clone, Debug)]
pub enum Outgoing {
    Frame(Frame),
    /// An error, after which the connection is closed.
    Farewell(Box<Failure>),
    /// This host is not the one for the name any more. The lobby knows which is.
    Elsewhere,
}

impl From<ServerMessage> for Outgoing {
    fn from(message: ServerMessage) -> Self {
        Self::Frame(message.encode().into())
    }
}

#[derive(Debug)]
pub enum Output {
    Send(ConnectionId, Outgoing),
    Store(Request),
    /// A companion is to be started, and to arrive like any visitor.
    Summon(Box<Summons>),
}

/// What becomes of a letter if the commit before it fails.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    /// It tells of the game, which is now in doubt.
    Void,
    /// It holds all the same, as a line of chat does.
    Sound,
    /// It refuses the act of this `seq`, which stays refused, for a reason that is now in doubt.
    Refusal(u64),
    /// It ends the connection, which stays ended, for a reason that is now in doubt.
    Dismissal,
}

struct Letter {
    after: u64,
    to: ConnectionId,
    body: Outgoing,
    standing: Standing,
}

#[derive(Default)]
pub(super) struct Outbox {
    ready: VecDeque<Output>,
    waiting: VecDeque<Letter>,
    /// The journal's last position, if that is not yet committed.
    uncommitted: Option<u64>,
    /// The last position that the store has confirmed.
    committed: u64,
}

impl Outbox {
    pub(super) fn pop(&mut self) -> Option<Output> {
        self.ready.pop_front()
    }

    pub(super) fn ask(&mut self, request: Request) {
        self.ready.push_back(Output::Store(request));
    }

    /// It need not wait for the store, since the companion's welcome will.
    pub(super) fn summon(&mut self, summons: Summons) {
        self.ready.push_back(Output::Summon(Box::new(summons)));
    }

    pub(super) fn post(&mut self, to: ConnectionId, body: Outgoing, standing: Standing) {
        match self.uncommitted {
            Some(after) => self.waiting.push_back(Letter { after, to, body, standing }),
            None => self.ready.push_back(Output::Send(to, body)),
        }
    }

    /// From now on, letters wait for this position.
    pub(super) fn wrote(&mut self, position: u64) {
        self.uncommitted = Some(position);
    }

    pub(super) fn committed(&mut self, position: u64) {
        self.committed = position;
        self.uncommitted.take_if(|last| *last <= position);
        while let Some(letter) = self.waiting.pop_front_if(|letter| letter.after <= position) {
            self.ready.push_back(Output::Send(letter.to, letter.body));
        }
    }

    /// The position that a letter posted now waits for.
    pub(super) fn horizon(&self) -> u64 {
        self.uncommitted.unwrap_or(0)
    }

    /// Whether a letter posted at this horizon has left.
    pub(super) fn has_told(&self, horizon: u64) -> bool {
        horizon <= self.committed
    }

    /// Sends what waits, without a word of the game that is in doubt.
    pub(super) fn abandon_uncommitted(&mut self, refusal: impl Fn(u64) -> Outgoing, farewell: &Failure) {
        self.uncommitted = None;
        for letter in self.waiting.drain(..) {
            let body = match letter.standing {
                Standing::Void => continue,
                Standing::Sound => letter.body,
                Standing::Refusal(seq) => refusal(seq),
                Standing::Dismissal => Outgoing::Farewell(Box::new(farewell.clone())),
            };
            self.ready.push_back(Output::Send(letter.to, body));
        }
    }

    pub(super) fn is_backed_up(&self) -> bool {
        self.waiting.len() >= BACKLOG
    }
}

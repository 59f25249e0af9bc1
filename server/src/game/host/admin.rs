//! What the server's operator can see of a game, and do to it.

use std::time::Instant;

use engine::Input;
use protocol::{Chat, Failure, RefusalCode, ServerMessage};

use super::{ConnectionId, Host, Phase};
use crate::save::journal::Entry;
use crate::store::StoreError;

pub(crate) struct Attendee {
    pub name: String,
    pub state: &'static str,
    pub link: Option<ConnectionId>,
}

pub(crate) enum CommitState {
    Pending,
    Committed,
    /// With the cause. A commit that went unanswered may have landed all the same.
    InDoubt(String),
}

impl Host {
    /// The run's id, its floor, and its heroes and spectators. None while it is being loaded.
    pub(crate) fn attendance(&self) -> Option<(String, u32, Vec<Attendee>)> {
        let Phase::Open(session) = &self.phase else { return None };
        let view = session.recorder.view();
        let heroes = view.heroes().map(|hero| {
            let link = self.links.link_of(hero.id);
            let state = match link {
                Some(_) => "playing",
                None if session.run.roster.companions.contains(&hero.id) => "companion",
                None => "offline",
            };
            Attendee { name: hero.name.to_string(), state, link }
        });
        let spectators = self.links.spectators.iter();
        let spectators = spectators.map(|(&link, it)| Attendee {
            name: it.name.clone(),
            state: "watching",
            link: Some(link),
        });
        Some((session.journal.lease().run.to_string(), view.depth, heroes.chain(spectators).collect()))
    }

    pub(crate) fn announce(&mut self, text: &str) {
        let mut chat = Chat::new("Server", text);
        chat.operator = true;
        self.links.say_to_all(ServerMessage::Chat(chat));
    }

    pub(crate) fn has_ended(&self) -> bool {
        matches!(&self.phase, Phase::Open(session) if session.is_over())
    }

    /// Returns whether there was a hero of this name, or why the game is not loaded. An ended run cannot
    /// change, so there the hero's player is only sent off.
    pub(crate) fn remove(&mut self, name: &str, now: Instant) -> Result<bool, String> {
        if let Phase::Reloading { cause, .. } = &self.phase {
            return Err(cause.clone());
        }
        let mut removed = false;
        self.guarded(now, |host| {
            if let Phase::Open(session) = &mut host.phase
                && let Some(hero) = session.namesake(name).map(|hero| hero.id)
            {
                if !session.is_over() {
                    removed =
                        session.record(&mut host.links, &Entry::Play(Input::Remove { hero }), now).is_ok();
                } else if let Some(link) = host.links.link_of(hero) {
                    host.links.dismiss_removed(link);
                    removed = true;
                }
            }
        });
        Ok(removed)
    }

    /// The position that the journal must reach for all that has happened to be saved.
    pub(crate) fn uncommitted_position(&self) -> u64 {
        match &self.phase {
            Phase::Open(_) => self.links.outbox.horizon(),
            // An ended run that has just lost its last player finishes with nothing left to commit.
            Phase::Done => 0,
            Phase::Opening | Phase::Reloading { .. } => u64::MAX,
        }
    }

    /// To be asked after every event, since a reload gives the positions of a failed commit to new entries.
    pub(crate) fn commit_state(&self, position: u64) -> CommitState {
        match &self.phase {
            _ if self.links.outbox.has_told(position) => CommitState::Committed,
            Phase::Open(_) => CommitState::Pending,
            Phase::Reloading { cause, .. } => CommitState::InDoubt(cause.clone()),
            Phase::Opening | Phase::Done => CommitState::InDoubt("the game was closed first".into()),
        }
    }

    pub(crate) fn expel(&mut self, link: ConnectionId, farewell: Failure, now: Instant) {
        self.guarded(now, |host| host.links.dismiss(link, farewell));
    }

    /// The stored game may have changed behind its back, so it is loaded again.
    pub(crate) fn doubt(&mut self, cause: &str, now: Instant) {
        if matches!(self.phase, Phase::Open(_)) {
            self.guarded(now, |host| host.fail(&StoreError::Failed(cause.into()), now));
        }
    }

    /// Finishes at once, with no fold.
    pub(crate) fn give_up(&mut self, farewell: &Failure, now: Instant) {
        self.doubt(&farewell.message, now);
        self.finish(farewell);
    }

    /// Why it has refused each act since the last call.
    pub(crate) fn take_refusals(&mut self) -> Vec<RefusalCode> {
        std::mem::take(&mut self.links.refusals)
    }
}

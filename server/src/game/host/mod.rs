//! The owner of one game. It has no socket, thread or clock: it is given mail, the store's replies
//! and the time, and is asked what to send. So tests and the simulator run it without sleeping.

mod acts;
mod admin;
mod claims;
mod companions;
mod connections;
mod join;
mod join_request;
mod journal;
mod lookalike_names;
mod open_game;
mod outbox;
mod spectators;
#[cfg(test)]
mod tests;
mod timers;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) use admin::CommitState;
pub use companions::Summons;
pub use connections::ConnectionId;
use connections::Links;
pub use join_request::JoinRequest;
use open_game::Session;
pub use outbox::{Frame, Outgoing, Output};
use protocol::{ClientMessage, ErrorCode, Failure};

use crate::GameSettings;
use crate::save::error::OpenRunError;
use crate::save::recovery::Recovery;
use crate::store::{
    JournalContent, JournalRow, Lease, RESTORE_ADVICE, Reply, Request, RunSelector, SavedRun, StoreError,
};

/// A store that has not answered by now is taken to have failed.
const STORE_TIMEOUT: Duration = Duration::from_secs(10);
const RETRY_AFTER: Duration = Duration::from_millis(500);

pub enum Mail {
    Arrive(ConnectionId, Box<JoinRequest>),
    /// A message, or why it could not be read.
    Message(ConnectionId, Result<ClientMessage, String>),
    Depart(ConnectionId),
}

pub struct Host {
    name: Arc<str>,
    rules: Arc<GameSettings>,
    links: Links,
    phase: Phase,
    /// When to give up on the pending store request, if there is one.
    awaited: Option<Instant>,
    stopping: bool,
}

enum Phase {
    /// The store is being asked whether there is such a game.
    Opening,
    Open(Box<Session>),
    /// There is no rollback: the game in memory was dropped, and is loaded again.
    Reloading {
        lease: Lease,
        cause: String,
        retry_at: Instant,
    },
    Done,
}

impl Host {
    pub fn new(name: Arc<str>, rules: Arc<GameSettings>, now: Instant) -> Self {
        let links = Links::new(rules.actions_per_second);
        let mut host = Self { name, rules, links, phase: Phase::Opening, awaited: None, stopping: false };
        let wanted = RunSelector::ByName(host.name.clone());
        host.ask(now, Request::Claim(wanted));
        host
    }

    pub fn receive(&mut self, mail: Mail, now: Instant) {
        self.guarded(now, |host| match mail {
            Mail::Arrive(link, visitor) => {
                host.links.add(link, *visitor);
                host.answer_the_door(now);
            }
            Mail::Message(link, message) => match (host.links.screen(link, message, now), &mut host.phase) {
                (Some(message), Phase::Open(session)) => session.obey(&mut host.links, link, message, now),
                (Some(message), Phase::Reloading { cause, .. }) => host.links.decline(link, &message, cause),
                _ => {}
            },
            Mail::Depart(link) => host.links.forget(link),
        });
    }

    /// Takes the reply to the latest request. The caller must drop replies to earlier ones.
    pub fn hear_from_store(&mut self, reply: Reply, now: Instant) {
        if self.awaited.take().is_none() {
            return;
        }
        self.guarded(now, |host| match (reply, &mut host.phase) {
            (Reply::Claimed(Ok(saved)), _) => host.open(saved, now),
            (Reply::Committed(Ok(())), Phase::Open(session)) => {
                session.journal.confirm(&mut host.links.outbox)
            }
            (Reply::Claimed(Err(damage @ StoreError::Damaged(_))), _) => {
                host.finish(&set_aside(&host.name, &damage))
            }
            (Reply::Claimed(Err(error)) | Reply::Committed(Err(error)), _) => host.fail(&error, now),
            (Reply::Committed(..), _) => {}
        });
    }

    /// To be called at the deadline. Early or extra calls do no harm.
    pub fn wake(&mut self, now: Instant) {
        self.guarded(now, |host| {
            if host.awaited.is_some_and(|give_up_at| give_up_at <= now) {
                host.fail(&StoreError::Failed("the store does not answer".into()), now);
            }
            match &host.phase {
                Phase::Reloading { lease, retry_at, .. } if *retry_at <= now && host.awaited.is_none() => {
                    let wanted = RunSelector::ById(lease.run.clone());
                    host.ask(now, Request::Claim(wanted));
                }
                _ => {}
            }
        });
    }

    /// Folds the game, tells everyone, and finishes.
    pub fn stop(&mut self, now: Instant) {
        self.guarded(now, |host| host.stopping = true);
    }

    pub fn poll(&mut self) -> Option<Output> {
        self.links.outbox.pop()
    }

    pub fn deadline(&self) -> Option<Instant> {
        let own = match &self.phase {
            Phase::Open(session) if !self.stopping => session.deadline(&self.links),
            Phase::Reloading { retry_at, .. } if self.awaited.is_none() => Some(*retry_at),
            _ => None,
        };
        own.into_iter().chain(self.awaited).min()
    }

    /// False while so much waits for the store that no more should be taken in.
    pub fn wants_mail(&self) -> bool {
        !self.stopping && !self.links.outbox.is_backed_up()
    }

    /// Whether the run has ended for good, so that a new one may have its name.
    pub fn name_is_free(&self) -> bool {
        matches!(&self.phase, Phase::Open(session) if session.is_over() && session.journal.is_settled())
    }

    /// Once this is true and nothing is left to poll, the host can be dropped.
    pub fn is_done(&self) -> bool {
        matches!(self.phase, Phase::Done)
    }

    /// The rows that the latest fold took in without the store ever seeing them. An audit of every
    /// input needs these too.
    pub fn folded_rows(&self) -> &[JournalRow] {
        if let Phase::Open(session) = &self.phase { session.journal.folded() } else { &[] }
    }

    /// Does one thing and all that follows from it. A panic costs only what was not yet committed.
    fn guarded(&mut self, now: Instant, work: impl FnOnce(&mut Self)) {
        let attempt = catch_unwind(AssertUnwindSafe(|| {
            work(self);
            self.follow_up(now);
        }));
        if attempt.is_err() {
            self.fail(&StoreError::Failed("the game met an internal error".into()), now);
        }
    }

    fn follow_up(&mut self, now: Instant) {
        let Phase::Open(session) = &mut self.phase else {
            if self.stopping || self.links.is_empty() && self.awaited.is_none() {
                self.finish(&shutting_down());
            }
            return;
        };
        if !self.stopping {
            session.review(&mut self.links, now);
            session.review_companions(&self.name, &mut self.links, now);
        }
        let leaving = self.stopping || session.is_abandoned(&self.links, now);
        if self.awaited.is_some() {
            return;
        }
        if let Some(commit) = session.next_commit(&self.name, leaving, now) {
            self.ask(now, Request::Commit(commit));
        } else if leaving {
            self.finish(&shutting_down());
        } else if self.name_is_free() {
            self.links.send_newcomers_elsewhere();
        }
    }

    fn open(&mut self, saved: Option<SavedRun>, now: Instant) {
        let opened = match saved {
            Some(saved) => self.recover(&saved, now).inspect_err(|_| {
                // This claim has replaced any that the host held before.
                self.phase = Phase::Opening;
                self.links.outbox.ask(Request::Release(saved.lease));
            }),
            None => join::found(&self.name, &self.rules, &mut self.links, now),
        };
        match opened {
            Ok(session) => {
                self.links.catch_up(session.recorder.view(), &session.recorder.snapshot());
                self.phase = Phase::Open(Box::new(session));
                self.answer_the_door(now);
            }
            Err(failure) => self.finish(&failure),
        }
    }

    fn recover(&self, saved: &SavedRun, now: Instant) -> Result<Session, Failure> {
        let name = &self.name;
        let recovered = Recovery::new(self.rules.content.clone()).resume(saved);
        let recovered = recovered.map_err(|error| set_aside(name, &with_remedy(&error)))?;
        let lost = recovered.diverged;
        if lost > 0 && !join::accepts_rewind(&self.links, &recovered.run.roster) {
            let actions = if lost == 1 { "action" } else { "actions" };
            let message = format!(
                "The game {name:?} stopped suddenly, and the rules or the content have changed since. \
                 Open it once with the old version, or accept going back {lost} {actions}."
            );
            return Err(Failure::new(ErrorCode::NeedsRewind, message));
        }
        let mut session = Session::resumed(saved, recovered, &self.rules, now);
        // All the rows of a journal must be written under one content.
        if saved.content != JournalContent::Current {
            session.journal.want_fold();
        }
        Ok(session)
    }

    fn answer_the_door(&mut self, now: Instant) {
        match &mut self.phase {
            Phase::Open(session) => session.answer_the_door(&mut self.links, now),
            Phase::Reloading { cause, .. } => self.links.turn_newcomers_away(&unavailable(cause)),
            Phase::Opening => {}
            Phase::Done => self.links.send_newcomers_elsewhere(),
        }
    }

    fn fail(&mut self, error: &StoreError, now: Instant) {
        tracing::warn!(game = ?self.name, %error, "the game cannot be saved or loaded");
        self.awaited = None;
        let cause = error.to_string();
        // Only these prove that a commit did not land.
        let surely_lost = matches!(error, StoreError::Full | StoreError::Unreachable(_))
            && matches!(self.phase, Phase::Open(_));
        self.links.abandon_uncommitted(surely_lost, &cause, &unavailable(&cause));
        let (lease, retry_at) = match &self.phase {
            Phase::Open(session) if *error != StoreError::Full => (session.journal.lease().clone(), now),
            Phase::Open(session) => (session.journal.lease().clone(), now + RETRY_AFTER),
            Phase::Reloading { lease, .. } if *error != StoreError::Taken => {
                (lease.clone(), now + RETRY_AFTER)
            }
            _ => return self.finish(&unavailable(&cause)),
        };
        self.phase = Phase::Reloading { lease, cause, retry_at };
    }

    fn ask(&mut self, now: Instant, request: Request) {
        self.awaited = Some(now + STORE_TIMEOUT);
        self.links.outbox.ask(request);
    }

    fn finish(&mut self, farewell: &Failure) {
        self.links.dismiss_all(farewell);
        self.awaited = None;
        match std::mem::replace(&mut self.phase, Phase::Done) {
            Phase::Open(session) => self.links.outbox.ask(Request::Release(session.journal.lease().clone())),
            Phase::Reloading { lease, .. } => self.links.outbox.ask(Request::Release(lease)),
            Phase::Opening | Phase::Done => {}
        }
    }
}

pub(crate) fn shutting_down() -> Failure {
    Failure::new(
        ErrorCode::ShuttingDown,
        "The host has stopped. The run is saved, and goes on when they start it again.",
    )
}

fn unavailable(cause: &str) -> Failure {
    Failure::new(ErrorCode::Unavailable, format!("The server cannot open the game just now: {cause}."))
}

fn with_remedy(error: &OpenRunError) -> String {
    if error.is_damage() { format!("{error}; {RESTORE_ADVICE}") } else { error.to_string() }
}

fn set_aside(name: &str, cause: &dyn std::fmt::Display) -> Failure {
    tracing::error!(game = ?name, cause = ?cause.to_string(), "a saved game is set aside");
    Failure::new(ErrorCode::BadSave, format!("The saved game {name:?} is set aside untouched: {cause}."))
}

use std::sync::Arc;

use protocol::{Day, Hello, Id};

use crate::save::roster::Roster;
use crate::secret::Fingerprint;
use crate::store::RunId;

/// A `hello` that has passed admission, with all that a host needs and cannot find out itself.
#[derive(Clone)]
pub struct JoinRequest {
    /// Its names are checked and trimmed.
    pub hello: Hello,
    pub token: String,
    /// For the run, if this visitor makes it.
    pub run: RunId,
    /// The hello's own, the day's, or else a random one.
    pub seed: String,
    pub today: Day,
    /// The hero that it was summoned for, if it is a companion. Nothing in a `hello` can set this.
    pub companion_for: Option<Id>,
    /// Whom the token stands for, if it came by a personal link.
    pub(crate) linked_player: Option<Fingerprint>,
    /// The roster of the run that `hello.again` names.
    pub(crate) last_run: Option<Arc<Roster>>,
    /// The server runs in the visitor's own process, on their own files.
    pub(crate) owns_the_store: bool,
}

impl JoinRequest {
    pub fn new(hello: Hello, token: String, run: RunId, seed: String, today: Day) -> Self {
        let (companion_for, linked_player, last_run, owns_the_store) = Default::default();
        Self { hello, token, run, seed, today, companion_for, linked_player, last_run, owns_the_store }
    }

    /// What rosters know the visitor by.
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        self.linked_player.unwrap_or_else(|| Fingerprint::of(&self.token))
    }

    pub(crate) fn played_in_last_run(&self) -> bool {
        self.last_run.as_ref().is_some_and(|last| last.hero_of(self.fingerprint()).is_some())
    }

    /// Whether the run that has the visitor's name for a game is one that they mean to enter.
    pub(crate) fn means(&self, run: &RunId, roster: &Roster) -> bool {
        match &self.last_run {
            _ if *run == self.run => true,
            Some(last) => roster.is_sequel_to(last),
            None => !self.hello.new,
        }
    }

    pub(super) fn may_create(&self) -> bool {
        let Hello { create, spectate, run, .. } = &self.hello;
        *create != Some(false)
            && !spectate
            && run.is_none()
            && (self.last_run.is_none() || self.played_in_last_run())
    }

    /// The invite code of a game that this visitor makes.
    pub(super) fn invite(&self) -> Option<Fingerprint> {
        match &self.last_run {
            Some(last) => last.invite,
            None => self.hello.invite.as_deref().map(Fingerprint::of),
        }
    }
}

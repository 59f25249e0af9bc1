use std::sync::Arc;

use engine::{Content, Hardness};
use protocol::{Applicant, Day, Hello, Id, ServerMessage};

use super::ConnectionId;
use crate::client_errors::{Result, bad_message, not_allowed};
use crate::limits::Source;
use crate::save::roster::Roster;
use crate::secret::SecretHash;
use crate::store::RunId;

/// A validated `hello`, with the facts that a host needs but cannot look up without I/O.
#[derive(Clone)]
pub struct JoinRequest {
    pub conn: ConnectionId,
    pub hello: Hello,
    pub token: String,
    /// The id that the run gets if this request creates it.
    pub new_run: RunId,
    pub seed: String,
    pub today: Day,
    /// The highest rung of the ladder that the player has opened.
    pub top_rung: u32,
    pub(crate) source: Source,
    /// Set only for a companion bot that the server started: the hero that it plays.
    pub(crate) companion_for: Option<Id>,
    pub(crate) linked_player: Option<SecretHash>,
    pub(crate) previous_roster: Option<Arc<Roster>>,
    /// Whether the server runs inside this client's process.
    pub(crate) is_server_owner: bool,
    /// Whether the client asks the party to let it in, and `AccessPolicy::may_apply` allows that.
    pub(crate) is_applicant: bool,
    /// Whether a player has let the client in, so that it needs no invite code.
    pub(crate) is_admitted: bool,
}

impl JoinRequest {
    pub(super) fn applicant_message(&self, is_waiting: bool) -> ServerMessage {
        ServerMessage::Applicant(Applicant::new(self.conn.0, self.hello.name.clone(), is_waiting))
    }

    pub fn new(
        conn: ConnectionId,
        hello: Hello,
        token: String,
        new_run: RunId,
        seed: String,
        today: Day,
    ) -> Self {
        Self {
            conn,
            hello,
            token,
            new_run,
            seed,
            today,
            top_rung: 0,
            source: Source::Local,
            companion_for: None,
            linked_player: None,
            previous_roster: None,
            is_server_owner: false,
            is_applicant: false,
            is_admitted: false,
        }
    }

    pub(crate) fn player(&self) -> SecretHash {
        self.linked_player.unwrap_or_else(|| SecretHash::of(&self.token))
    }

    /// Whether the request is meant for this run, and not for a different run with the same game name.
    pub(crate) fn targets(&self, run: &RunId, roster: &Roster) -> bool {
        match &self.previous_roster {
            _ if *run == self.new_run => true,
            Some(previous) => roster.is_rematch_of(previous),
            None => !self.hello.new,
        }
    }

    pub(super) fn played_previous_run(&self) -> bool {
        self.previous_roster.as_ref().is_some_and(|roster| roster.hero_of(self.player()).is_some())
    }

    pub(super) fn accepts_rewind(&self, roster: &Roster) -> bool {
        self.hello.rewind && (self.is_server_owner || roster.hero_of(self.player()).is_some())
    }

    pub(super) fn may_create(&self) -> bool {
        let asks_to_create = self.hello.create != Some(false) && !self.hello.spectate;
        asks_to_create && (self.previous_roster.is_none() || self.played_previous_run())
    }

    /// How hard the run is, if this request creates it.
    pub(super) fn hardness(&self, content: &Content) -> Result<Hardness> {
        let Hello { difficulty, ref custom_difficulty, challenge, .. } = self.hello;
        let hardness = match custom_difficulty {
            Some(id) => Hardness::Custom(id.as_str().into()),
            None if challenge > 0 => Hardness::Rung(challenge),
            None => difficulty.unwrap_or_default().into(),
        };
        hardness.check(content).map_err(|refusal| bad_message(refusal.to_string()))?;
        if challenge > self.top_rung {
            return Err(not_allowed(format!(
                "You have not opened rung {challenge}. A win opens the next rung."
            )));
        }
        Ok(hardness)
    }

    pub(super) fn new_invite(&self) -> Option<SecretHash> {
        match &self.previous_roster {
            Some(previous) => previous.invite,
            None => self.hello.invite.as_deref().map(SecretHash::of),
        }
    }
}

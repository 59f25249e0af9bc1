use std::sync::Arc;

use protocol::{Action, Id, Kind, Pos};
use serde::{Deserialize, Serialize, Serializer};

use crate::rules::sight;
use crate::world::Game;

/// One change to a game. The engine has no clock, so the server's timeouts arrive as inputs too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// Adds a hero. The resulting `Event::Joined` has the new hero's id.
    Join {
        name: Arc<str>,
        class: Option<Kind>,
    },
    Act(ActionRequest),
    Leave {
        hero: Id,
    },
    Resume {
        hero: Id,
    },
    /// Brings back an absent hero. Unlike `Resume`, puts them beside the party if no one is in danger.
    Regroup {
        hero: Id,
    },
    Remove {
        hero: Id,
    },
    Pause {
        by: Id,
    },
    Unpause {
        by: Id,
    },
    /// The party leaves the floor, because the countdown that a hero started on the stairs has run out.
    Depart,
    /// Lowers the rung at the hearth, because whoever had opened it has left the party.
    LowerRung {
        to: u32,
    },
}

/// An action, and the situation in which it was chosen. If the situation changes, the action is refused.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct ActionRequest {
    pub hero: Id,
    pub seq: u64,
    pub action: Action,
    pub(crate) seen: u64,
    pub(crate) from: Option<Pos>,
    /// The actor who stood in the cell that the action moves to or aims at.
    #[serde(rename = "met")]
    pub(crate) occupant: Option<Id>,
}

/// Nearly every journal row holds one, so the fields go by position. A new field must come last, with a
/// default. The derived `Deserialize` also reads the named fields that release 0.1.0 wrote.
impl Serialize for ActionRequest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { hero, seq, action, seen, from, occupant } = self;
        (hero, seq, action, seen, from, occupant).serialize(serializer)
    }
}

impl Game {
    /// Builds a request that records the hero's cell and target now, in case the server delays the action.
    /// `seen` is the game revision on the player's screen, and defaults to the current one.
    pub fn request(&self, hero: Id, seq: u64, seen: Option<u64>, action: Action) -> ActionRequest {
        let (from, occupant) = match action {
            Action::Move { dir, from, target } => {
                let from = from.or(self.actor_pos(hero));
                (from, target.or_else(|| self.actor_at(from?.step(dir))))
            }
            Action::Shoot { at, target }
            | Action::Throw { at, target, .. }
            | Action::UseAt { at, target, .. }
            | Action::Ability { at: Some(at), target, .. } => {
                (None, target.or_else(|| self.actor_at(at).filter(|&other| sight::is_seen(self, other))))
            }
            _ => (None, None),
        };
        ActionRequest {
            hero,
            seq,
            action,
            seen: seen.map_or(self.rev, |seen| seen.min(self.rev)),
            from,
            occupant,
        }
    }
}

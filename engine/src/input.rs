//! Everything that can change a game.

use std::sync::Arc;

use protocol::{Action, Id, Kind, Pos};
use serde::{Deserialize, Serialize};

use crate::rules::sight;
use crate::world::Game;

/// One change to a game. The server's clocks reach the rules only as these.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// Adds a hero. The event `joined` has their id.
    Join {
        name: Arc<str>,
        class: Option<Kind>,
    },
    Act(Order),
    Leave {
        hero: Id,
    },
    Resume {
        hero: Id,
    },
    /// Like `Resume`, but beside the party if no one is in danger.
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
    /// The countdown of the call to the stairs has run out.
    Depart,
}

/// An action, with what its player meant by it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    pub hero: Id,
    pub seq: u64,
    pub action: Action,
    pub(crate) seen: u64,
    pub(crate) from: Option<Pos>,
    /// Who stood where a move leads, or where something is aimed.
    #[serde(rename = "met")]
    pub(crate) occupant: Option<Id>,
}

impl Game {
    /// Pins down what an action means now, so that it can be held. Whatever the player left out is
    /// taken as it is at this moment.
    pub fn order(&self, hero: Id, seq: u64, seen: Option<u64>, action: Action) -> Order {
        let (from, occupant) = match action {
            Action::Move { dir, from, target } => {
                let from = from.or(self.world.positions.get(hero));
                (from, target.or_else(|| self.world.positions.occupant(from?.step(dir))))
            }
            Action::Shoot { at, target }
            | Action::Throw { at, target, .. }
            | Action::UseAt { at, target, .. }
            | Action::Ability { at: Some(at), target, .. } => (
                None,
                target.or_else(|| {
                    self.world.positions.occupant(at).filter(|&other| sight::is_seen(self, other))
                }),
            ),
            _ => (None, None),
        };
        Order { hero, seq, action, seen: seen.map_or(self.rev, |seen| seen.min(self.rev)), from, occupant }
    }
}

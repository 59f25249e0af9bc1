use protocol::{Habit, Id};
use serde::Deserialize;

use super::Behaviour;
use crate::ai;
use crate::world::Game;

/// Never takes a step. It goes last in a list, since it uses every turn that is left to it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StandStill {
    /// Whether it strikes those next to it.
    #[serde(default)]
    bites: bool,
}

impl Behaviour for StandStill {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Aloof)
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        if self.bites {
            ai::attack_adjacent(game, me);
        }
        true
    }
}

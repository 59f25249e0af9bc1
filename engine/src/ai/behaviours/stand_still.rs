use super::*;
use crate::ai;

/// Never moves. It must be last in a monster's list of behaviours, since it always uses the turn.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StandStill {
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

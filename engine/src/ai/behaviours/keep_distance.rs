use super::*;
use crate::ai::{movement, perception};

/// The monster backs away from enemies nearer than `cells`. It never does so on two turns in a row, so that
/// heroes can catch it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct KeepDistance {
    cells: u32,
}

const BACKED_OFF: &str = "backed off";

impl Behaviour for KeepDistance {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Aloof)
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let enemies = perception::enemies(game, me);
        let nearest = enemies.iter().filter_map(|&enemy| game.world.steps_between(me, enemy)).min();
        // Return without clearing `BACKED_OFF`, or the monster would step in and out of sight at a corner.
        let Some(steps) = nearest else { return false };
        let backs_off =
            steps < self.cells && recall(game, me, BACKED_OFF) == 0 && movement::retreat(game, me);
        remember(game, me, BACKED_OFF, backs_off.into());
        backs_off
    }
}

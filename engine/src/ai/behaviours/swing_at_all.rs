use super::*;
use crate::ai::perception;
use crate::rules::combat;

/// When an enemy is next to it, swings at every enemy within `cells`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SwingAtAll {
    cells: u32,
}

impl Behaviour for SwingAtAll {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Sweeps { cells: self.cells })
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        if perception::adjacent_target(game, me).is_none() {
            return false;
        }
        for enemy in perception::enemies(game, me) {
            if game.world.steps_between(me, enemy).is_some_and(|steps| steps <= self.cells) {
                combat::attack(game, me, enemy);
            }
        }
        true
    }
}

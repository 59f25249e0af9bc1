use protocol::{Habit, Id};
use serde::Deserialize;

use super::Conduct;
use crate::rules::combat::Blow;
use crate::rules::{ground, log};
use crate::world::Game;

/// Most harm passes through it, unless a brazier, a fire or a glowing creature shines on it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SolidInLight {
    /// The share of harm that it takes in the dark, in percent.
    dark: u32,
}

impl Conduct for SolidInLight {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Shrouded { percent: self.dark })
    }

    fn guard(&self, game: &mut Game, me: Id, blow: &mut Blow) {
        if blow.damage > 0 && !game.world.places.get(me).is_some_and(|pos| ground::is_lit(game, pos)) {
            blow.damage = blow.damage.saturating_mul(self.dark).div_ceil(100);
            log::narrate(game, me, "is thin as smoke in the dark.");
        }
    }
}

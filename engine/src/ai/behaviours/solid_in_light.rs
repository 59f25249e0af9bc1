use super::*;
use crate::rules::{ground, log};

/// Takes less damage unless a brazier, a fire or a glowing creature lights its cell.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SolidInLight {
    /// The percentage of damage that the monster takes while unlit.
    dark: u32,
}

impl Behaviour for SolidInLight {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Shrouded { percent: self.dark })
    }

    fn before_damage(&self, game: &mut Game, me: Id, hit: &mut Hit) {
        if hit.damage > 0 && !game.actor_pos(me).is_some_and(|pos| ground::is_lit(game, pos)) {
            hit.damage = hit.damage.saturating_mul(self.dark).div_ceil(100);
            log::narrate(game, me, "is thin as smoke in the dark.");
        }
    }
}

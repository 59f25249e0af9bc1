use protocol::{Flag, line};

use super::*;
use crate::rules::combat::HitKind;
use crate::rules::{log, traits};

/// Turns to face each weapon attack, and blocks the next one if it comes from the same side.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BlockSameSide {
    /// The percentage of a blocked attack's damage that gets through.
    blocked: u32,
}

const FACING: &str = "facing";

impl Behaviour for BlockSameSide {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Blocks)
    }

    fn before_damage(&self, game: &mut Game, me: Id, hit: &mut Hit) {
        let attacker = hit.by.filter(|_| hit.kind != HitKind::Effect);
        let Some(side) = attacker.and_then(|by| side_of(game, me, by)) else { return };
        if recall(game, me, FACING) == side && hit.damage > 0 && !traits::has(game, me, Flag::Stunned) {
            hit.damage = hit.damage.saturating_mul(self.blocked).div_ceil(100);
            log::narrate(game, me, "blocks on that side.");
        }
        remember(game, me, FACING, side);
    }
}

/// The direction from `me` to `other`, as a number from 1 to 8.
fn side_of(game: &Game, me: Id, other: Id) -> Option<i32> {
    let from = game.actor_pos(me)?;
    let towards = line(from, game.actor_pos(other)?).next()?;
    (1..).zip(from.neighbours()).find(|&(_, pos)| pos == towards).map(|(side, _)| side)
}

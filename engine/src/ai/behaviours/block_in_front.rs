use protocol::Flag;
use protocol::rules::is_in_front;

use super::*;
use crate::ai::target_memory;
use crate::percent;
use crate::rules::{log, traits};

/// Faces the hero that it is after, and blocks weapon attacks from that side unless it is stunned.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BlockInFront {
    /// The percentage of a blocked attack's damage that gets through.
    blocked: u32,
}

impl Behaviour for BlockInFront {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Faces { percent: self.blocked })
    }

    fn before_damage(&self, game: &mut Game, me: Id, hit: &mut Hit) {
        let blockable = hit.is_weapon_damage() && !traits::has(game, me, Flag::Stunned);
        let from_the_front = || {
            let faced = game.actor_pos(target_memory::current(game, me)?.target)?;
            Some(is_in_front(game.actor_pos(me)?, faced, game.actor_pos(hit.by?)?))
        };
        if blockable && from_the_front() == Some(true) {
            hit.damage = percent::rounded_up(hit.damage, self.blocked);
            log::narrate(game, me, "blocks the blow from the front.");
        }
    }
}

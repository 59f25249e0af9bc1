use protocol::{Habit, Id, Pos};
use serde::Deserialize;

use super::Conduct;
use crate::ai::memory::{count_down, count_up, recall, remember};
use crate::ai::perception;
use crate::content::{Breed, Ref};
use crate::rules::{combat, powers};
use crate::world::Game;

/// Brings in a monster beside it, again and again, while it sees an enemy. They go when it dies.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reinforce {
    monster: Ref<Breed>,
    /// Its turns between one summons and the next.
    rest: i32,
    /// In its life, so that no fight is endless.
    times: i32,
}

const RESTING: &str = "rest from summoning";
const SUMMONED: &str = "summoned";
const MASTER: &str = "master";
/// How long the summoned last if it has been charmed.
const ROUNDS: u32 = 10;

impl Conduct for Reinforce {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Supports)
    }

    fn turn(&self, game: &mut Game, me: Id) -> bool {
        let spent = count_down(game, me, RESTING) || recall(game, me, SUMMONED) >= self.times;
        let willing = !spent && perception::target_for_a_trick(game, me).is_some();
        let Some(at) = game.world.places.get(me).filter(|_| willing) else { return false };
        remember(game, me, RESTING, self.rest);
        count_up(game, me, SUMMONED);
        let servant = powers::conjure(game, Some(me), &self.monster, at, ROUNDS);
        servant.inspect(|&servant| remember(game, servant, MASTER, me.0.cast_signed())).is_some()
    }

    fn died(&self, game: &mut Game, me: Id, _: Pos) {
        for servant in game.world.minds.ids() {
            if recall(game, servant, MASTER) == me.0.cast_signed() {
                combat::slay(game, servant, None);
            }
        }
    }
}

use protocol::text::{capitalised, the};

use super::*;
use crate::ai::perception;
use crate::rules::{log, spawning, statuses};

/// Turns into another kind of monster, `turns` turns after it first sees an enemy.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TurnInto {
    monster: Ref<Breed>,
    /// Shown on the monster, with the turns that are left.
    status: Ref<StatusDef>,
    turns: i32,
}

const TURNS_PASSED: &str = "turns towards changing";

impl Behaviour for TurnInto {
    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        if recall(game, me, TURNS_PASSED) == 0 && perception::target(game, me).is_none() {
            return false;
        }
        let left = self.turns + 1 - count_up(game, me, TURNS_PASSED);
        if left > 0 {
            statuses::set_rounds(game, me, &self.status, left.unsigned_abs());
            return false;
        }
        statuses::remove(game, me, &self.status);
        let was = capitalised(&the(&game.world.name(me)));
        spawning::change_kind(game, me, &self.monster);
        log::note_if_seen(game, me, format!("{was} turns into {}.", the(&game.world.name(me))));
        true
    }
}

use super::*;
use crate::ai::{movement, perception};
use crate::rules::{health, log};

/// Runs away for `turns` turns, once in its life.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Flee {
    /// The monster flees when its health is below this percentage.
    below: u32,
    turns: i32,
}

const FLED: &str = "fled";

impl Behaviour for Flee {
    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let fled = recall(game, me, FLED);
        let hurt = health::hp(game, me) < health::percent_of_max(game, me, self.below);
        if fled >= self.turns || fled == 0 && !hurt {
            return false;
        }
        if count_up(game, me, FLED) == 1 {
            log::narrate(game, me, "turns tail.");
        }
        movement::retreat(game, me) || !perception::is_engaged(game, me)
    }
}

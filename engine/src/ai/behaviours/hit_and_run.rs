use super::*;
use crate::ai::{self, movement};

/// Attacks and steps back in the same turn.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HitAndRun {
    /// After this many retreats in a row the monster stays put once, so that a pursuer can hit it.
    times: i32,
}

const STREAK: &str = "darts";

impl Behaviour for HitAndRun {
    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let struck = ai::attack_adjacent(game, me);
        if !struck || count_up(game, me, STREAK) > self.times || !movement::retreat(game, me) {
            remember(game, me, STREAK, 0);
        }
        struck
    }
}

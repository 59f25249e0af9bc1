use protocol::Id;
use serde::Deserialize;

use super::Conduct;
use crate::ai::{count_up, movement, perception, recall};
use crate::rules::combat;
use crate::world::Game;

/// Runs when it is hurt, once in its life, and then comes back.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Flee {
    /// Health, in percent.
    below: u32,
    turns: i32,
}

const FLED: &str = "fled";

impl Conduct for Flee {
    fn turn(&self, game: &mut Game, me: Id) -> bool {
        let fled = recall(game, me, FLED);
        let hurt = combat::health(game, me).0 < combat::share(game, me, self.below);
        if fled >= self.turns || fled == 0 && !hurt {
            return false;
        }
        if count_up(game, me, FLED) == 1 {
            game.note(me, format!("{} turns tail.", game.called(me)));
        }
        movement::retreat(game, me) || !perception::is_engaged(game, me)
    }
}

use protocol::Id;
use serde::Deserialize;

use super::Conduct;
use crate::ai::memory::{count_up, recall};
use crate::ai::{movement, perception};
use crate::rules::{combat, log};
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
            log::narrate(game, me, "turns tail.");
        }
        movement::retreat(game, me) || !perception::is_engaged(game, me)
    }
}

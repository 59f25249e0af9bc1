use protocol::{Flag, Habit, Id};
use serde::Deserialize;

use super::Conduct;
use crate::ai::{perception, sleep};
use crate::rules::combat::{self, Blow, Manner};
use crate::rules::log;
use crate::rules::powers::Source;
use crate::rules::traits;
use crate::world::Game;

/// Stops shots until an enemy is next to it, and may send them back.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Deflect {
    /// The share of a shot that the shooter takes, in percent.
    #[serde(default)]
    returns: u32,
}

impl Conduct for Deflect {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Deflects)
    }

    fn guard(&self, game: &mut Game, me: Id, blow: &mut Blow) {
        let Some(by) = blow.by.filter(|_| blow.manner == Manner::Ranged && blow.damage > 0) else { return };
        if !sleep::is_awake(game, me)
            || traits::has(game, me, Flag::Stunned)
            || perception::is_engaged(game, me)
        {
            return;
        }
        let returned = std::mem::take(&mut blow.damage).saturating_mul(self.returns) / 100;
        log::narrate(game, me, "turns the shot aside.");
        let source = Source::lingering(Some(me), game.world.name(me));
        combat::hurt(game, by, Blow::of_effect(&source, returned));
    }
}

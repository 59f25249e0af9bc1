use protocol::{Habit, Id, Team};
use serde::Deserialize;

use super::Conduct;
use crate::ai::memory::{count_up, recall, remember};
use crate::ai::{perception, sleep};
use crate::rules::combat::Blow;
use crate::rules::{log, teams};
use crate::world::Game;

/// Gathers its breath, and then rouses its side, through walls. A wound stops it for good.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CallForHelp {
    /// The turns between the warning and the call.
    breath: i32,
    cells: u32,
}

const BREATHS: &str = "breaths";

impl Conduct for CallForHelp {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Supports)
    }

    fn turn(&self, game: &mut Game, me: Id) -> bool {
        let breaths = recall(game, me, BREATHS);
        let calling = breaths > 0 || perception::target_for_a_trick(game, me).is_some();
        if breaths > self.breath || !calling || teams::team(game, me) != Team::Foe {
            return false;
        }
        if count_up(game, me, BREATHS) <= self.breath {
            log::narrate(game, me, "is about to raise the alarm.");
            return true;
        }
        log::narrate(game, me, "raises the alarm!");
        for other in game.world.minds.ids() {
            let hears = game.world.steps_between(me, other).is_some_and(|steps| steps <= self.cells);
            if hears && teams::team(game, other) == Team::Foe {
                sleep::rouse(game, other);
            }
        }
        true
    }

    fn was_hurt(&self, game: &mut Game, me: Id, _: &Blow) {
        remember(game, me, BREATHS, self.breath + 1);
    }
}

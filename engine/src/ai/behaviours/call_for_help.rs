use protocol::Team;

use super::*;
use crate::ai::{perception, sleep};
use crate::rules::{log, teams};

/// The monster waits `breath` turns, then wakes others within `cells` steps. Hurting it prevents the call.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CallForHelp {
    breath: i32,
    cells: u32,
}

const TURNS_WAITED: &str = "breaths";

impl Behaviour for CallForHelp {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Supports)
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let waited = recall(game, me, TURNS_WAITED);
        let calling = waited > 0 || perception::power_target(game, me).is_some();
        if waited > self.breath || !calling || teams::team(game, me) != Team::Foe {
            return false;
        }
        if count_up(game, me, TURNS_WAITED) <= self.breath {
            log::narrate(game, me, "is about to raise the alarm.");
            return true;
        }
        log::narrate(game, me, "raises the alarm!");
        for other in game.world.monsters.ids() {
            let hears = game.world.steps_between(me, other).is_some_and(|steps| steps <= self.cells);
            if hears && teams::team(game, other) == Team::Foe {
                sleep::wake_and_hunt(game, other);
            }
        }
        true
    }

    fn on_damaged(&self, game: &mut Game, me: Id, _: &Hit) {
        remember(game, me, TURNS_WAITED, self.breath + 1);
    }
}

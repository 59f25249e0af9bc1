use protocol::{Flag, Habit, Id};
use serde::Deserialize;

use super::Conduct;
use crate::ai::memory::{count_down, remember};
use crate::ai::perception;
use crate::content::{Ref, StatusDef};
use crate::rules::combat::{self, Blow, Manner};
use crate::rules::conditions;
use crate::rules::powers::Source;
use crate::rules::traits;
use crate::world::Game;

/// Spends a turn on guard. Until its next, it stops every blow from the next cell and answers it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Riposte {
    /// What it is while on guard.
    status: Ref<StatusDef>,
    damage: (u32, u32),
    /// Its turns between one guard and the next.
    rest: i32,
}

const RESTING: &str = "rest from guarding";

impl Conduct for Riposte {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Parries { look: self.status.id().clone() })
    }

    fn turn(&self, game: &mut Game, me: Id) -> bool {
        conditions::end(game, me, &self.status);
        if count_down(game, me, RESTING) || !perception::is_engaged(game, me) {
            return false;
        }
        remember(game, me, RESTING, self.rest);
        conditions::afflict(game, me, &self.status, 1, Some(me));
        true
    }

    fn guard(&self, game: &mut Game, me: Id, blow: &mut Blow) {
        let on_guard = conditions::has(game, me, &self.status) && !traits::has(game, me, Flag::Stunned);
        if let Some(by) = blow.by.filter(|_| on_guard && blow.manner == Manner::Melee) {
            blow.damage = 0;
            let damage = game.rng.roll(self.damage);
            combat::hurt(game, by, Blow::of_effect(&Source::lingering(Some(me), "riposte".into()), damage));
        }
    }
}

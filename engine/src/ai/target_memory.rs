//! Tracks the hero that a monster follows, even out of sight.

use protocol::{Id, Team};

use crate::rules::teams;
use crate::world::{Game, Hunt};

/// How many turns a monster keeps following a hero that it cannot see.
const HUNT_TURNS: u32 = 12;

pub(super) fn start(game: &mut Game, monster: Id, target: Id) {
    if teams::team(game, monster) == Team::Foe {
        game.world.monsters.edit(monster, |state| state.hunt = Some(Hunt { target, turns_left: HUNT_TURNS }));
    }
}

pub(crate) fn start_if_idle(game: &mut Game, monster: Id, hero: Id) {
    if current(game, monster).is_none() {
        start(game, monster, hero);
    }
}

pub(super) fn current(game: &Game, monster: Id) -> Option<Hunt> {
    game.world.monsters.get(monster)?.hunt.filter(|hunt| game.world.is_standing(hunt.target))
}

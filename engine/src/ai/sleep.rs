use protocol::{Event, Flag, Id, Team};

use super::target_memory;
use crate::rules::{log, sight, teams, time, traits};
use crate::world::Game;

/// A sleeping monster is twice as likely to wake when a hero acts within this many steps.
const CLOSE_RANGE: u32 = 2;

pub(crate) fn roll_to_wake(game: &mut Game, hero: Id) {
    sight::update(game);
    let in_sight = |id| game.actor_pos(id).is_some_and(|pos| game.sight.sees(hero, pos));
    for sleeper in game.world.monsters.ids_where(|id, state| !state.awake && in_sight(id)) {
        let mut chance = game.breed(sleeper).map_or(0, |breed| breed.alertness);
        let is_close = game.world.steps_between(hero, sleeper).is_some_and(|steps| steps <= CLOSE_RANGE);
        chance *= if is_close { 2 } else { 1 };
        chance /= if traits::has(game, hero, Flag::Quiet) { 3 } else { 1 };
        if game.rng.chance(chance) {
            wake(game, sleeper);
        }
    }
}

pub(crate) fn is_awake(game: &Game, monster: Id) -> bool {
    game.world.monsters.get(monster).is_some_and(|state| state.awake)
}

pub(crate) fn wake(game: &mut Game, monster: Id) {
    if let Some(state) = game.world.monsters.get_mut(monster).filter(|state| !state.awake) {
        state.awake = true;
        log::event_if_seen(game, &[monster], Event::Woke { target: monster });
    }
}

pub(crate) fn wake_and_hunt(game: &mut Game, monster: Id) {
    wake(game, monster);
    if let Some(hero) = game.actor_pos(monster).and_then(|pos| time::nearest_hero(game, pos)) {
        target_memory::start_if_idle(game, monster, hero);
    }
}

/// Does not clear the monster's `opponents`, so it stays in the fight until it has slept for one round.
pub(crate) fn put_to_sleep(game: &mut Game, monster: Id) {
    if teams::team(game, monster) == Team::Foe {
        game.world.marks.remove(monster);
        game.world.monsters.edit(monster, |state| (state.awake, state.hunt) = (false, None));
        log::narrate(game, monster, "falls asleep.");
    }
}

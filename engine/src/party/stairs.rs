//! The party takes the stairs together.

use std::collections::BTreeSet;

use protocol::{Alarm, Event, Id, Status};
use serde::{Deserialize, Serialize};

use super::room_near;
use crate::floor::Floor;
use crate::game::Course;
use crate::refusal::require;
use crate::world::{Location, Presence};
use crate::{Game, Refusal, combat, floor, mapgen, sight, time};

/// A hero in danger this close to the stairs can flee down them. Without that, a monster that
/// cannot be reached would bar the way for good.
const WITHIN_A_LEAP: i16 = 2;
/// Health that the stairs restore, in percent.
const REST: u32 = 50;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Call {
    pub by: Id,
    pub accepted: BTreeSet<Id>,
}

pub(crate) fn can_descend(game: &Game, hero: Id) -> Result<(), Refusal> {
    let on_stairs = game.world.places.get(hero).is_some_and(|pos| game.floor.terrain.tile(pos).stairs);
    require(on_stairs || game.party.call.is_some(), "There are no stairs here.")?;
    stranded(game).map_or(Ok(()), |hero| Err(Refusal::InDanger(game.world.name(hero))))
}

/// Makes the call, or answers it.
pub(crate) fn accept(game: &mut Game, hero: Id) {
    if game.party.call.is_none() {
        game.events.push(Event::Called { by: hero });
    }
    game.party.call.get_or_insert(Call { by: hero, accepted: BTreeSet::new() }).accepted.insert(hero);
}

pub(crate) fn stay(game: &mut Game, by: Id) {
    game.party.call = None;
    game.events.push(Event::Stayed { by, danger: false });
}

/// Cancels the call if someone is caught in a fight, and goes at once if everyone is ready.
pub(crate) fn review_call(game: &mut Game) {
    let Some(call) = &game.party.call else { return };
    if let Some(by) = stranded(game) {
        game.party.call = None;
        game.events.push(Event::Stayed { by, danger: true });
    } else if game.world.standing().next().is_none() {
        game.party.call = None;
    } else if game.world.standing().all(|hero| call.accepted.contains(&hero)) {
        depart(game);
    }
}

pub(crate) fn depart_on_time(game: &mut Game) -> Result<(), Refusal> {
    require(game.party.call.is_some() && game.party.paused_by.is_none(), "No call is counting down.")?;
    depart(game);
    Ok(())
}

/// A hero who is in danger and too far from the stairs to flee down them.
fn stranded(game: &Game) -> Option<Id> {
    let reach = || -WITHIN_A_LEAP..=WITHIN_A_LEAP;
    game.world.standing().filter(|&hero| time::in_danger(game, hero)).find(|&hero| {
        let pos = game.world.places.get(hero).unwrap_or_default();
        !reach().any(|dy| reach().any(|dx| game.floor.terrain.tile(pos.offset(dx, dy)).stairs))
    })
}

fn depart(game: &mut Game) {
    game.party.call = None;
    let next = match game.course {
        Course::Dungeon => mapgen::make_floor(&game.content, &game.seed, game.floor.depth + 1),
        Course::Scenario { .. } => None,
    };
    match next {
        Some(floor) => arrive(game, floor),
        None => game.status = Status::Victory,
    }
}

fn arrive(game: &mut Game, floor: Floor) {
    for id in game.world.names.ids() {
        let carried =
            matches!(game.world.locations.get(id), Some(&Location::Pack(by)) if game.world.heroes.has(by));
        game.world.places.remove(id);
        if !game.world.heroes.has(id) && !carried {
            game.world.despawn(id);
        }
    }
    game.floor = floor;
    game.events.push(Event::Arrived { depth: game.floor.depth });
    for hero in game.world.heroes.ids() {
        refresh(game, hero);
        if let Some(pos) = room_near(game, game.floor.starts[0]).filter(|_| game.world.is_standing(hero)) {
            floor::enter(game, hero, pos);
        }
        sight::alarm(game, hero, Alarm::Floor);
    }
    sight::rebuild(game);
    floor::call_up_reserves(game);
    time::notice(game);
}

fn refresh(game: &mut Game, hero: Id) {
    game.world.heroes.edit(hero, |hero| {
        hero.wounds = 0;
        if hero.presence == Presence::Down {
            hero.presence = Presence::Standing;
        }
    });
    game.world.energy.set(hero, time::ACTION);
    combat::restore(game, hero, REST);
}

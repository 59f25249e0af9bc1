//! The call to take the stairs, and where they lead.

use std::collections::BTreeSet;

use protocol::{Event, Id, Role, Status, Team};

use super::stragglers::stranded_hero;
use super::{arrival, lesson, route};
use crate::refusal::{Refusal, require};
use crate::rules::teams;
use crate::world::{Game, StairsCall};

pub(crate) fn can_descend(game: &Game, hero: Id) -> Result<(), Refusal> {
    let on_stairs = game.actor_pos(hero).is_some_and(|pos| game.tile(pos).stairs);
    require(
        on_stairs || game.party.call.is_some() || game.floor.role == Role::Hearth,
        "There are no stairs here.",
    )?;
    require(!is_sealed(game), "The stairs are sealed while their keeper lives.")?;
    require(
        game.floor.stairs_shut_rounds == 0,
        "A friend who stepped away is still catching up. Hold on a little.",
    )?;
    stranded_hero(game).map_or(Ok(()), |hero| Err(Refusal::InDanger(game.world.name(hero))))
}

/// Whether a living boss blocks the stairs. They stay open if the only hero standing carries the fire (the
/// quest item), because that hero cannot attack.
fn is_sealed(game: &Game) -> bool {
    let helpless = game.party.bearer.is_some() && game.world.standing().count() == 1;
    !helpless && game.world.bosses.iter().any(|(boss, _)| teams::team(game, boss) == Team::Foe)
}

pub(crate) fn call_or_accept(game: &mut Game, hero: Id) {
    if game.party.call.is_none() {
        game.events.push(Event::Called { by: hero });
    }
    game.party.call.get_or_insert(StairsCall { by: hero, accepted: BTreeSet::new() }).accepted.insert(hero);
}

pub(crate) fn stay(game: &mut Game, by: Id) {
    game.party.call = None;
    game.events.push(Event::Stayed { by, danger: false });
}

pub(crate) fn update_call(game: &mut Game) {
    let Some(call) = &game.party.call else { return };
    if let Some(by) = stranded_hero(game) {
        game.party.call = None;
        game.events.push(Event::Stayed { by, danger: true });
    } else if game.world.standing().next().is_none() {
        game.party.call = None;
    } else if game.world.standing().all(|hero| call.accepted.contains(&hero)) {
        depart(game);
    }
}

pub(crate) fn depart_on_timeout(game: &mut Game) -> Result<(), Refusal> {
    require(
        game.party.call.is_some() && game.party.paused_by.is_none() && game.floor.role != Role::Hearth,
        "No call is counting down.",
    )?;
    depart(game);
    Ok(())
}

fn depart(game: &mut Game) {
    let caller = game.party.call.take().map(|call| call.by);
    if game.is_in_lesson() {
        return lesson::finish(game);
    }
    if lesson::start(game).is_some() {
        return;
    }
    game.party.started |= game.floor.role != Role::Hearth;
    match route::next_floor(game, caller) {
        Some(floor) => arrival::arrive(game, floor),
        None => game.status = Status::Victory,
    }
}

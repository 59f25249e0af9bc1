use protocol::{Event, Id, Pos};

use super::joining::rally_point;
use super::stragglers;
use crate::refusal::{Refusal, require};
use crate::rules::{downed, ground};
use crate::world::{Absence, Game, Presence};

pub(crate) fn leave(game: &mut Game, hero: Id) -> Result<(), Refusal> {
    require(game.world.is_standing(hero), "Only a standing hero can step away.")?;
    let left_mid_fight = downed::anyone_down_or_in_danger(game);
    stragglers::shut_stairs(game, hero);
    let cell = game.world.positions.remove(hero).unwrap_or_default();
    let absence = Absence { cell, same_floor: true, left_mid_fight };
    game.world.heroes.edit(hero, |hero| hero.presence = Presence::Away(absence));
    game.events.push(Event::Left { hero });
    Ok(())
}

pub(crate) fn resume(game: &mut Game, hero: Id) -> Result<(), Refusal> {
    let absence = absence(game, hero)?;
    let pos = if absence.same_floor { absence.cell } else { rally_point(game) };
    come_back(game, hero, pos)
}

pub(crate) fn regroup(game: &mut Game, hero: Id) -> Result<(), Refusal> {
    // A hero who left mid-fight returns to the cell they left. Otherwise, rejoining would be a free teleport.
    let calm = !absence(game, hero)?.left_mid_fight && !downed::anyone_down_or_in_danger(game);
    if calm && game.world.standing().next().is_some() {
        come_back(game, hero, rally_point(game))
    } else {
        resume(game, hero)
    }
}

fn absence(game: &Game, hero: Id) -> Result<Absence, Refusal> {
    match game.world.presence(hero) {
        Some(Presence::Away(absence)) => Ok(absence),
        _ => Err(Refusal::Impossible("You are not away.")),
    }
}

fn come_back(game: &mut Game, hero: Id, near: Pos) -> Result<(), Refusal> {
    let pos =
        ground::nearest_free_cell(game, near).ok_or(Refusal::Impossible("There is no room to come back."))?;
    game.world.heroes.edit(hero, |hero| hero.presence = Presence::Standing);
    stragglers::reopen_stairs_if_all_are_back(game);
    game.events.push(Event::Returned { hero });
    ground::enter(game, hero, pos);
    Ok(())
}

pub(crate) fn pause(game: &mut Game, by: Id) -> Result<(), Refusal> {
    require(game.party.paused_by.is_none(), "The game is paused already.")?;
    game.party.paused_by = Some(by);
    game.events.push(Event::Paused { by });
    Ok(())
}

pub(crate) fn unpause(game: &mut Game, by: Id) -> Result<(), Refusal> {
    require(game.party.paused_by.is_some(), "The game is not paused.")?;
    game.party.paused_by = None;
    game.events.push(Event::Unpaused { by });
    Ok(())
}

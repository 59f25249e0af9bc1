//! One key, three meanings: step, attack or swap.

use protocol::{Dir, Event, Id, Pos};

use super::{Deed, items};
use crate::{Game, Order, Refusal, combat, floor, time};

pub(super) fn plan(game: &Game, order: &Order, dir: Dir) -> Result<Deed, Refusal> {
    let world = &game.world;
    let from = world.places.get(order.hero).filter(|&pos| Some(pos) == order.from).ok_or(Refusal::Changed)?;
    let to = from.step(dir);
    let occupant = world.places.occupant(to);
    // Following a friend who has since moved on is still what the player meant.
    let friend_moved_on = occupant.is_none() && order.met.is_some_and(|met| world.heroes.has(met));
    if occupant != order.met && !friend_moved_on {
        return Err(Refusal::Changed);
    }
    match occupant {
        Some(friend) if world.heroes.has(friend) => plan_swap(game, friend, from),
        Some(monster) => Ok(Deed::Attack(monster)),
        None if game.floor.terrain.walkable(to) => Ok(Deed::Step(to)),
        None => Err(Refusal::Blocked(game.floor.terrain.tile(to).look.name.clone())),
    }
}

fn plan_swap(game: &Game, friend: Id, onto: Pos) -> Result<Deed, Refusal> {
    let world = &game.world;
    let beside_a_monster =
        onto.neighbours().filter_map(|pos| world.places.occupant(pos)).any(|id| world.minds.has(id));
    if world.is_standing(friend) && beside_a_monster && combat::is_badly_hurt(game, friend) {
        return Err(Refusal::UnsafeSwap(world.name(friend)));
    }
    Ok(Deed::Swap(friend))
}

pub(super) fn step(game: &mut Game, hero: Id, to: Pos) {
    floor::enter(game, hero, to);
    items::gather(game, hero);
}

pub(super) fn swap(game: &mut Game, hero: Id, friend: Id) {
    game.events.push(Event::Swapped { by: hero, target: friend });
    floor::swap(game, hero, friend);
    time::help(game, hero, friend);
    items::gather(game, hero);
}

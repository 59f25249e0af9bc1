//! One key, many meanings: step, attack, swap, talk or unlock.

use protocol::rules::Contact;
use protocol::{Dir, Event, Flag, Id, Pos, Team};

use super::{Deed, interact, items};
use crate::input::Order;
use crate::refusal::{Refusal, require};
use crate::rules::traits;
use crate::rules::{combat, ground, sight, teams, time};
use crate::world::Game;

pub(super) fn plan(game: &Game, order: &Order, dir: Dir) -> Result<Deed, Refusal> {
    let (world, hero) = (&game.world, order.hero);
    let from = world.places.get(hero).filter(|&pos| Some(pos) == order.from).ok_or(Refusal::Changed)?;
    let to = from.step(dir);
    let occupant = world.places.occupant(to);
    // Following a friend who has since moved on is still what the player meant.
    let friend_moved_on =
        occupant.is_none() && order.met.is_some_and(|met| teams::patron(game, met).is_some());
    if occupant != order.met && !friend_moved_on {
        return Err(Refusal::Changed);
    }
    let free_to_move = || require(!traits::has(game, hero, Flag::Rooted), "You are held fast.");
    let contact = |other| Contact::with(teams::team(game, other), game.party.bearer == Some(hero));
    match occupant.map(|other| (other, contact(other))) {
        Some((friend, Contact::Swap)) => free_to_move().and_then(|()| plan_swap(game, friend, from)),
        Some((foe, Contact::PushPast)) => free_to_move().map(|()| Deed::Swap(foe)),
        Some((foe, Contact::Attack)) => Ok(Deed::Attack(foe)),
        Some((person, Contact::Greet)) => Ok(Deed::Greet(person)),
        None if game.floor.terrain.walkable(to) => free_to_move().map(|()| Deed::Step(to)),
        None => interact::plan_bump(game, from, to),
    }
}

fn plan_swap(game: &Game, friend: Id, onto: Pos) -> Result<Deed, Refusal> {
    let world = &game.world;
    let beside_a_foe = onto
        .neighbours()
        .filter_map(|pos| world.places.occupant(pos))
        .any(|id| sight::is_seen(game, id) && teams::team(game, id) == Team::Foe);
    if world.is_standing(friend)
        && (ground::is_harmful(game, onto) || beside_a_foe && combat::is_badly_hurt(game, friend))
    {
        return Err(Refusal::UnsafeSwap(world.name(friend)));
    }
    Ok(Deed::Swap(friend))
}

pub(super) fn step(game: &mut Game, hero: Id, to: Pos) {
    let dir = game.world.places.get(hero).and_then(|from| from.dir_to(to));
    ground::enter(game, hero, to);
    dir.into_iter().for_each(|dir| ground::skid(game, hero, dir));
    items::gather(game, hero);
}

pub(super) fn swap(game: &mut Game, hero: Id, other: Id) {
    game.events.push(Event::Swapped { by: hero, target: other });
    ground::swap(game, hero, other);
    time::help(game, hero, other);
    items::gather(game, hero);
}

//! The move action, which steps, attacks, swaps, talks or unlocks, depending on what is in the next cell.

use protocol::rules::Contact;
use protocol::{Dir, Event, Flag, Id, Pos, Team};

use super::{Plan, interact, items};
use crate::input::ActionRequest;
use crate::refusal::{Refusal, require};
use crate::rules::ground::mechanisms;
use crate::rules::{ground, health, sight, teams, time, traits};
use crate::world::Game;

pub(super) fn plan(game: &Game, request: &ActionRequest, dir: Dir) -> Result<Plan, Refusal> {
    let hero = request.hero;
    let from = game.actor_pos(hero).filter(|&pos| Some(pos) == request.from).ok_or(Refusal::Changed)?;
    let to = from.step(dir);
    let occupant = game.actor_at(to);
    // If the friend whom the player saw in that cell has since left it, the move is a plain step.
    let friend_moved_on = occupant.is_none()
        && request.occupant.is_some_and(|expected| teams::owning_hero(game, expected).is_some());
    if occupant != request.occupant && !friend_moved_on {
        return Err(Refusal::Changed);
    }
    let free_to_move = || require(!traits::has(game, hero, Flag::Rooted), "You are held fast.");
    let contact = |other| Contact::with(teams::team(game, other), game.party.bearer == Some(hero));
    match occupant.map(|other| (other, contact(other))) {
        Some((friend, Contact::Swap)) => free_to_move().and_then(|()| plan_swap(game, friend, from)),
        Some((foe, Contact::PushPast)) => free_to_move().map(|()| Plan::Swap(foe)),
        Some((foe, Contact::Attack)) => Ok(Plan::Attack(foe)),
        Some((person, Contact::Greet)) => Ok(Plan::Talk(person)),
        None if game.floor.terrain.walkable(to) => free_to_move().map(|()| Plan::Step(to)),
        None => interact::plan_bump(game, from, to),
    }
}

fn plan_swap(game: &Game, friend: Id, onto: Pos) -> Result<Plan, Refusal> {
    let beside_a_foe = onto
        .neighbours()
        .filter_map(|pos| game.actor_at(pos))
        .any(|id| sight::is_seen(game, id) && teams::team(game, id) == Team::Foe);
    if game.world.is_standing(friend)
        && (ground::is_harmful(game, onto) || beside_a_foe && health::is_badly_hurt(game, friend))
    {
        return Err(Refusal::UnsafeSwap(game.world.name(friend)));
    }
    Ok(Plan::Swap(friend))
}

pub(super) fn step(game: &mut Game, hero: Id, to: Pos) {
    let dir = game.actor_pos(hero).and_then(|from| from.dir_to(to));
    ground::enter(game, hero, to);
    dir.into_iter().for_each(|dir| ground::slide(game, hero, dir));
    finish_step(game, hero);
}

pub(super) fn swap(game: &mut Game, hero: Id, other: Id) {
    game.events.push(Event::Swapped { by: hero, target: other });
    ground::swap(game, hero, other);
    time::join_fight_of(game, hero, other);
    if !teams::are_hostile(game, hero, other) {
        traits::trigger_on(game, hero, other, |traits| &traits.on_swap);
    }
    finish_step(game, hero);
}

fn finish_step(game: &mut Game, hero: Id) {
    items::auto_pick_up(game, hero);
    if game.world.is_standing(hero) {
        traits::trigger_on(game, hero, hero, |traits| &traits.on_step);
    }
}

pub(super) fn push_tile(game: &mut Game, hero: Id, from: Pos, to: Pos) {
    mechanisms::roll(game, from, to);
    if ground::is_free(game, from) && !traits::has(game, hero, Flag::Rooted) {
        step(game, hero, from);
    }
}

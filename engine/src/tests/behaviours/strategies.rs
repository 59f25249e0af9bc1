//! Ways to fight, made of the actions that a player has.

use std::cell::Cell;

use super::*;
use crate::rules::{combat, ground, marks};

/// What a hero does now, if it is anything other than attacking the nearest monster.
pub(super) type Tactic = Box<dyn Fn(&Play, Id) -> Option<Action>>;

pub(super) fn plain() -> Tactic {
    Box::new(|_, _| None)
}

pub(super) fn attack_nearest(play: &Play, hero: Id) -> Action {
    nearest(play, hero).map_or(Action::Wait, |foe| attack(play, hero, foe))
}

pub(super) fn kill_first(kind: &'static str) -> Tactic {
    Box::new(move |play, hero| {
        let foe = play.waking_foes().into_iter().find(|&foe| play.game.world.kind(foe).as_str() == kind)?;
        Some(attack(play, hero, foe))
    })
}

/// Steps off marked cells, and never onto them or into anything else that harms.
pub(super) fn tread_carefully() -> Tactic {
    Box::new(|play, hero| {
        let (from, foe) = (place(play, hero), place(play, nearest(play, hero)?));
        if !marks::covers(&play.game, from) && from.steps_to(foe) == 1 {
            return None;
        }
        let safe = from
            .neighbours()
            .filter(|&to| ground::is_free(&play.game, to) && !ground::is_harmful(&play.game, to));
        safe.min_by_key(|to| to.distance_squared(foe)).map(|to| step(from, to))
    })
}

/// Waits until a monster is in the next cell.
pub(super) fn stand_ground() -> Tactic {
    Box::new(|play, hero| (!combat::is_flanked(&play.game, hero, None)).then_some(Action::Wait))
}

/// Goes to a cell, and fights from there.
pub(super) fn fall_back_to(x: i16, y: i16) -> Tactic {
    Box::new(move |play, hero| walk(play, hero, Pos::new(x, y)).or_else(|| stand_ground()(play, hero)))
}

/// Hides on a cell until a monster comes into sight of it.
pub(super) fn hide_at(x: i16, y: i16) -> Tactic {
    let sprung = Cell::new(false);
    Box::new(move |play, hero| {
        if play.game.world.heroes.get(hero).is_some_and(|hero| !hero.has_acted) {
            sprung.set(false);
        }
        let way = walk(play, hero, Pos::new(x, y));
        let seen = play.game.sight.sees(hero, place(play, nearest(play, hero)?));
        sprung.set(sprung.get() || way.is_none() && seen);
        (!sprung.get()).then(|| way.unwrap_or(Action::Wait))
    })
}

/// Once the other tactic has nothing to say, lights a cold brazier that is at hand.
pub(super) fn and_relight(first: Tactic) -> Tactic {
    Box::new(move |play, hero| {
        let from = place(play, hero);
        let cold = from.neighbours().find(|&pos| play.game.floor.terrain.kind(pos).as_str() == "brazier");
        first(play, hero).or(cold.map(|to| step(from, to)))
    })
}

/// Waits while the nearest monster has this status.
pub(super) fn hold_while(status: &'static str) -> Tactic {
    Box::new(move |play, hero| play.has(nearest(play, hero)?, status).then_some(Action::Wait))
}

/// Takes a step round the nearest monster after each swing.
pub(super) fn circle() -> Tactic {
    let swung = Cell::new(false);
    Box::new(move |play, hero| {
        let (from, foe) = (place(play, hero), place(play, nearest(play, hero)?));
        if from.steps_to(foe) > 1 || !swung.replace(!swung.get()) {
            return None;
        }
        let mut round_it = from.neighbours().filter(|&to| to.steps_to(foe) == 1);
        round_it.find(|&to| ground::is_free(&play.game, to)).map(|to| step(from, to))
    })
}

/// Joins a friend and waits, until a monster is about to reach one of them.
pub(super) fn keep_together() -> Tactic {
    Box::new(|play, hero| {
        let (world, foe) = (&play.game.world, nearest(play, hero)?);
        let friend = world.standing().find(|&friend| friend != hero)?;
        if [hero, friend].into_iter().any(|either| world.steps_between(either, foe) == Some(1)) {
            None
        } else if world.steps_between(hero, friend) == Some(1) {
            Some(Action::Wait)
        } else {
            walk(play, hero, place(play, friend))
        }
    })
}

fn attack(play: &Play, hero: Id, foe: Id) -> Action {
    let (from, at) = (place(play, hero), place(play, foe));
    let in_range = (2..=combat::prowess(&play.game, hero).range).contains(&from.steps_to(at));
    if in_range && play.game.sight.sees(hero, at) {
        Action::Shoot { at, target: None }
    } else {
        walk(play, hero, at).unwrap_or(Action::Wait)
    }
}

/// A step straight there, or on the shortest way: round others if there is room and else into them. None on arrival.
fn walk(play: &Play, hero: Id, goal: Pos) -> Option<Action> {
    let (from, terrain) = (Some(place(play, hero)).filter(|&from| from != goal)?, &play.game.floor.terrain);
    let beside = |pos: &Pos| pos.steps_to(from) == 1;
    let clear = |pos| ground::is_free(&play.game, pos) && !terrain.tile(pos).harmful;
    let straight = from.dir_to(goal).map(|dir| from.step(dir)).filter(|&to| clear(to));
    if let Some(to) =
        straight.filter(|_| protocol::line(from, goal).take_while(|&pos| pos != goal).all(clear))
    {
        return Some(step(from, to));
    }
    let to =
        terrain.flood(goal, clear).find(beside).or_else(|| terrain.walk_safely_from(goal).find(beside))?;
    Some(step(from, to))
}

fn step(from: Pos, to: Pos) -> Action {
    Action::step(from.dir_to(to).unwrap())
}

fn nearest(play: &Play, hero: Id) -> Option<Id> {
    play.waking_foes().into_iter().min_by_key(|&foe| play.game.world.steps_between(hero, foe))
}

fn place(play: &Play, actor: Id) -> Pos {
    play.at(actor).into()
}

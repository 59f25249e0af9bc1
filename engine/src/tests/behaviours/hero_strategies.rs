//! Scripted ways to fight, which use only the actions that a player has.

use std::cell::Cell;

use super::*;
use crate::rules::{combat, ground};

/// Chooses a hero's next action. `None` means attack the nearest monster.
pub(super) type Strategy = Box<dyn Fn(&TestGame, Id) -> Option<Action>>;

pub(super) fn just_attack() -> Strategy {
    Box::new(|_, _| None)
}

pub(super) fn attack_nearest(play: &TestGame, hero: Id) -> Action {
    nearest(play, hero).map_or(Action::Wait, |foe| attack(play, hero, foe))
}

pub(super) fn kill_first(kind: &'static str) -> Strategy {
    Box::new(move |play, hero| {
        let foe = play.awake_foes().into_iter().find(|&foe| play.game.world.kind(foe).as_str() == kind)?;
        Some(attack(play, hero, foe))
    })
}

/// Steps off cells that a monster has marked for attack, and never steps onto a harmful cell.
pub(super) fn avoid_harm() -> Strategy {
    Box::new(|play, hero| {
        let (from, foe) = (pos_of(play, hero), pos_of(play, nearest(play, hero)?));
        if !marked_attacks::covers(&play.game, from) && from.steps_to(foe) == 1 {
            return None;
        }
        let safe = from
            .neighbours()
            .filter(|&to| ground::is_free(&play.game, to) && !ground::is_harmful(&play.game, to));
        safe.min_by_key(|to| to.distance_squared(foe)).map(|to| step(from, to))
    })
}

/// Steps off a marked cell, and otherwise attacks.
pub(super) fn dodge_marks() -> Strategy {
    Box::new(|play, hero| {
        marked_attacks::covers(&play.game, pos_of(play, hero)).then(|| avoid_harm()(play, hero))?
    })
}

pub(super) fn stand_ground() -> Strategy {
    Box::new(|play, hero| (!combat::is_flanked(&play.game, hero, None)).then_some(Action::Wait))
}

pub(super) fn fall_back_to(x: i16, y: i16) -> Strategy {
    Box::new(move |play, hero| walk(play, hero, Pos::new(x, y)).or_else(|| stand_ground()(play, hero)))
}

/// Waits on a cell until a monster comes into sight, and then attacks.
pub(super) fn hide_at(x: i16, y: i16) -> Strategy {
    let has_seen_foe = Cell::new(false);
    Box::new(move |play, hero| {
        if play.game.world.heroes.get(hero).is_some_and(|hero| !hero.has_acted) {
            has_seen_foe.set(false);
        }
        let way = walk(play, hero, Pos::new(x, y));
        let seen = play.game.sight.sees(hero, pos_of(play, nearest(play, hero)?));
        has_seen_foe.set(has_seen_foe.get() || way.is_none() && seen);
        (!has_seen_foe.get()).then(|| way.unwrap_or(Action::Wait))
    })
}

/// Plays the strategy `first`, but lights an adjacent brazier whenever that strategy has no action.
pub(super) fn then_relight(first: Strategy) -> Strategy {
    Box::new(move |play, hero| {
        let from = pos_of(play, hero);
        let cold = from.neighbours().find(|&pos| play.game.floor.terrain.kind(pos).as_str() == "brazier");
        first(play, hero).or(cold.map(|to| step(from, to)))
    })
}

pub(super) fn wait_while(status: &'static str) -> Strategy {
    Box::new(move |play, hero| play.has_status(nearest(play, hero)?, status).then_some(Action::Wait))
}

/// Alternates between attacking the nearest monster and stepping to another cell next to it.
pub(super) fn circle() -> Strategy {
    let swung = Cell::new(false);
    Box::new(move |play, hero| {
        let (from, foe) = (pos_of(play, hero), pos_of(play, nearest(play, hero)?));
        if from.steps_to(foe) > 1 || !swung.replace(!swung.get()) {
            return None;
        }
        let mut round_it = from.neighbours().filter(|&to| to.steps_to(foe) == 1);
        round_it.find(|&to| ground::is_free(&play.game, to)).map(|to| step(from, to))
    })
}

/// Walks to a friend and waits there, until a monster is next to either hero.
pub(super) fn keep_together() -> Strategy {
    Box::new(|play, hero| {
        let (world, foe) = (&play.game.world, nearest(play, hero)?);
        let friend = world.standing().find(|&friend| friend != hero)?;
        if [hero, friend].into_iter().any(|either| world.steps_between(either, foe) == Some(1)) {
            None
        } else if world.steps_between(hero, friend) == Some(1) {
            Some(Action::Wait)
        } else {
            walk(play, hero, pos_of(play, friend))
        }
    })
}

/// The first hero plays `first`, and every other hero plays `others`.
pub(super) fn split(first: Strategy, others: Strategy) -> Strategy {
    Box::new(
        move |play, hero| {
            if play.game.world.heroes.ids()[0] == hero { first(play, hero) } else { others(play, hero) }
        },
    )
}

/// Goes to a cell, and attacks from there.
pub(super) fn attack_from(x: i16, y: i16) -> Strategy {
    Box::new(move |play, hero| walk(play, hero, Pos::new(x, y)))
}

/// Walks up to a monster of this kind, however far the hero's weapon reaches.
pub(super) fn close_on(kind: &'static str) -> Strategy {
    Box::new(move |play, hero| {
        let foe = play.awake_foes().into_iter().find(|&foe| play.game.world.kind(foe).as_str() == kind)?;
        walk(play, hero, pos_of(play, foe))
    })
}

/// Plays `then` while any actor has the status.
pub(super) fn while_anyone_is(status: &'static str, then: Strategy) -> Strategy {
    Box::new(move |play, hero| {
        play.game.world.conditions.ids().into_iter().find(|&actor| play.has_status(actor, status))?;
        then(play, hero)
    })
}

/// Plays `then` while the hero has the status.
pub(super) fn while_i_am(status: &'static str, then: Strategy) -> Strategy {
    Box::new(move |play, hero| play.has_status(hero, status).then(|| then(play, hero))?)
}

/// Plays `then` while a monster of this kind is awake.
pub(super) fn while_there_is(kind: &'static str, then: Strategy) -> Strategy {
    Box::new(move |play, hero| {
        play.awake_foes().into_iter().find(|&foe| play.game.world.kind(foe).as_str() == kind)?;
        then(play, hero)
    })
}

/// Plays `first`, and `second` whenever that has no action.
pub(super) fn or_else(first: Strategy, second: Strategy) -> Strategy {
    Box::new(move |play, hero| first(play, hero).or_else(|| second(play, hero)))
}

pub(super) fn hold() -> Strategy {
    Box::new(|_, _| Some(Action::Wait))
}

/// Steps away from the nearest monster if it is adjacent, and has the energy to act in the coming round.
pub(super) fn step_back_before_its_turn() -> Strategy {
    Box::new(|play, hero| {
        let foe = nearest(play, hero).filter(|&foe| play.game.world.energy.get(foe) > Some(&0))?;
        step_away(play, hero, foe, 1)
    })
}

pub(super) fn attack_weakest() -> Strategy {
    Box::new(|play, hero| {
        Some(attack(play, hero, play.awake_foes().into_iter().min_by_key(|&foe| play.hp(foe))?))
    })
}

pub(super) fn attack_healthiest() -> Strategy {
    Box::new(|play, hero| {
        Some(attack(play, hero, play.awake_foes().into_iter().max_by_key(|&foe| play.hp(foe))?))
    })
}

/// Walks to the nearest cell that is next to a friend, if the hero is not on one.
pub(super) fn go_to_friend() -> Strategy {
    Box::new(|play, hero| {
        let friend = play.game.world.standing().find(|&friend| friend != hero)?;
        (play.game.world.steps_between(hero, friend) > Some(1))
            .then(|| walk(play, hero, pos_of(play, friend)))?
    })
}

/// Steps away while a friend is next to the hero.
pub(super) fn keep_apart() -> Strategy {
    Box::new(|play, hero| {
        let friend = play.game.world.standing().find(|&friend| friend != hero)?;
        step_away(play, hero, friend, 1)
    })
}

/// Steps away from the nearest monster while it is within `steps`.
pub(super) fn keep_away(steps: u32) -> Strategy {
    Box::new(move |play, hero| step_away(play, hero, nearest(play, hero)?, steps))
}

/// Uses an ability on the monster of this kind, whenever that monster lacks the status.
pub(super) fn inflict(status: &'static str, ability: &'static str, kind: &'static str) -> Strategy {
    Box::new(move |play, _| {
        let foe = play.awake_foes().into_iter().find(|&foe| play.game.world.kind(foe).as_str() == kind)?;
        let at = Some(pos_of(play, foe)).filter(|_| !play.has_status(foe, status))?;
        Some(Action::Ability { ability: ability.into(), at: Some(at), target: None })
    })
}

fn step_away(play: &TestGame, hero: Id, other: Id, steps: u32) -> Option<Action> {
    let (from, there) = (pos_of(play, hero), pos_of(play, other));
    let open =
        from.neighbours().filter(|&to| from.steps_to(there) <= steps && ground::is_free(&play.game, to));
    let room = |to: Pos| to.neighbours().filter(|&next| play.game.floor.terrain.walkable(next)).count();
    open.filter(|to| to.steps_to(there) > 1)
        .max_by_key(|&to| (room(to), to.distance_squared(there)))
        .map(|to| step(from, to))
}

fn attack(play: &TestGame, hero: Id, foe: Id) -> Action {
    let (from, at) = (pos_of(play, hero), pos_of(play, foe));
    let in_range = (2..=combat::stats(&play.game, hero).range).contains(&from.steps_to(at));
    if in_range && play.game.sight.sees(hero, at) {
        Action::Shoot { at, target: None }
    } else {
        walk(play, hero, at).unwrap_or(Action::Wait)
    }
}

/// One step towards `goal`, avoiding other actors if possible. `None` if the hero is at `goal`.
fn walk(play: &TestGame, hero: Id, goal: Pos) -> Option<Action> {
    let (from, terrain) = (Some(pos_of(play, hero)).filter(|&from| from != goal)?, &play.game.floor.terrain);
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

fn nearest(play: &TestGame, hero: Id) -> Option<Id> {
    play.awake_foes().into_iter().min_by_key(|&foe| play.game.world.steps_between(hero, foe))
}

fn pos_of(play: &TestGame, actor: Id) -> Pos {
    play.pos(actor).into()
}

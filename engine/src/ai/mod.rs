//! What monsters do with their turns.

mod behaviours;
mod movement;
mod pathfinding;
pub(crate) mod perception;

use std::sync::Arc;

use protocol::{Event, Id, Kind, Pos, Team};

use crate::content::{Breed, Phase};
use crate::rules::combat::{self, Blow};
use crate::rules::traits::{self, Flag};
use crate::rules::{bosses, sight, teams, time};
use crate::size_limits;
use crate::world::{Game, Hunt, Mark, Mind};
use behaviours::Conduct;

pub(crate) use behaviours::Behaviour;

/// Turns for which a monster follows a quarry that it has lost sight of.
const SCENT: u32 = 12;
/// A sleeper is twice as likely to wake when a hero acts this close.
const EARSHOT: u32 = 2;

/// One turn: what ails it comes first, then its behaviours in order, and last of all hunting and bumping.
pub(crate) fn act(game: &mut Game, me: Id) {
    if teams::is_bystander(game, me) || traits::has(game, me, Flag::Stunned) || !is_awake(game, me) {
        return;
    }
    bosses::review_phase(game, me);
    if traits::has(game, me, Flag::Confused) && game.rng.percent(70) {
        return movement::stagger(game, me);
    }
    if traits::has(game, me, Flag::Afraid) && movement::retreat(game, me) {
        return;
    }
    if game.world.allies.has(me) && movement::dodge(game, me) {
        return;
    }
    if let Some(quarry) = perception::target(game, me).filter(|&enemy| game.world.heroes.has(enemy)) {
        hunt(game, me, quarry);
    }
    // A flier does not fight from over a chasm, where no blade could answer it.
    if movement::is_hovering(game, me) && (bump(game, me) || movement::chase(game, me)) {
        return;
    }
    let take_turn = |conduct: &dyn Conduct, game: &mut Game| {
        game.charge_for_scan();
        conduct.turn(game, me)
    };
    if !any_conduct(game, me, take_turn) && !bump(game, me) && !movement::chase(game, me) {
        movement::idle(game, me);
    }
}

/// Attacks its target, if that is next to it.
fn bump(game: &mut Game, me: Id) -> bool {
    let victim = perception::target(game, me).filter(|&enemy| perception::is_beside(game, me, enemy));
    victim.inspect(|&victim| combat::attack(game, me, victim)).is_some()
}

pub(crate) fn guard(game: &mut Game, me: Id, blow: &mut Blow) {
    each_conduct(game, me, |conduct, game| conduct.guard(game, me, blow));
}

pub(crate) fn was_hurt(game: &mut Game, me: Id, blow: &Blow) {
    wake(game, me);
    each_conduct(game, me, |conduct, game| conduct.was_hurt(game, me, blow));
}

pub(crate) fn landed_a_hit(game: &mut Game, me: Id, victim: Id) {
    each_conduct(game, me, |conduct, game| conduct.landed_a_hit(game, me, victim));
}

pub(crate) fn died(game: &mut Game, me: Id, at: Pos) {
    each_conduct(game, me, |conduct, game| conduct.died(game, me, at));
    let side = teams::team(game, me);
    for other in game.world.minds.ids() {
        if other != me && teams::team(game, other) == side {
            each_conduct(game, other, |conduct, game| conduct.lost_a_friend(game, other, at));
        }
    }
}

pub(crate) fn landed_a_mark(game: &mut Game, me: Id, mark: &Mark) {
    each_conduct(game, me, |conduct, game| conduct.landed_a_mark(game, me, mark));
}

fn stepped(game: &mut Game, me: Id, from: Pos) {
    each_conduct(game, me, |conduct, game| conduct.stepped(game, me, from));
}

fn each_conduct(game: &mut Game, me: Id, mut tell: impl FnMut(&dyn Conduct, &mut Game)) {
    any_conduct(game, me, |conduct, game| {
        tell(conduct, game);
        false
    });
}

fn any_conduct(game: &mut Game, me: Id, mut ask: impl FnMut(&dyn Conduct, &mut Game) -> bool) -> bool {
    let Some(breed): Option<Arc<Breed>> = game.breed(me) else { return false };
    let phase: Option<&Phase> = game.world.bosses.get(me).and_then(|boss| breed.phases.get(boss.phase?));
    let mut behaviours = phase.into_iter().flat_map(|phase| &phase.behaviours).chain(&breed.behaviours);
    game.budget.spend(1);
    behaviours.any(|behaviour| {
        !game.world.minds.has(me) || !game.budget.afford(1) || ask(behaviour.conduct(), game)
    })
}

/// A number that a behaviour keeps from turn to turn; 0 until it is set.
pub(crate) fn recall(game: &Game, me: Id, key: &str) -> i32 {
    game.world.minds.get(me).and_then(|mind| mind.notes.get(key).copied()).unwrap_or(0)
}

pub(crate) fn remember(game: &mut Game, me: Id, key: &str, value: i32) {
    let Some(Mind { notes, .. }) = game.world.minds.get_mut(me) else { return };
    let bytes = |key: &Kind| key.as_str().len() + size_of::<i32>();
    if let Some(known) = notes.get_mut(key) {
        *known = value;
    } else if notes.keys().map(bytes).sum::<usize>() < size_limits::NOTE_BYTES {
        notes.insert(key.into(), value);
    }
}

/// Takes one off a remembered number. False if it had run out.
fn count_down(game: &mut Game, me: Id, key: &str) -> bool {
    let left = recall(game, me, key);
    if left > 0 {
        remember(game, me, key, left - 1);
    }
    left > 0
}

/// Adds one to a remembered number, and returns the sum.
fn count_up(game: &mut Game, me: Id, key: &str) -> i32 {
    let count = recall(game, me, key).saturating_add(1);
    remember(game, me, key, count);
    count
}

/// Each sleeper that sees a hero act may wake.
pub(crate) fn stir_sleepers(game: &mut Game, hero: Id) {
    sight::look_around(game);
    let in_sight = game.world.places.iter().filter(|&(_, pos)| game.sight.sees(hero, pos)).map(|(id, _)| id);
    for sleeper in in_sight.filter(|&id| game.world.minds.has(id) && !is_awake(game, id)).collect::<Vec<_>>()
    {
        let mut chance = game.breed(sleeper).map_or(0, |breed| breed.alertness);
        chance *=
            if game.world.steps_between(hero, sleeper).is_some_and(|steps| steps <= EARSHOT) { 2 } else { 1 };
        chance /= if traits::has(game, hero, Flag::Quiet) { 3 } else { 1 };
        if game.rng.percent(chance) {
            wake(game, sleeper);
        }
    }
}

pub(crate) fn is_awake(game: &Game, monster: Id) -> bool {
    game.world.minds.get(monster).is_some_and(|mind| mind.awake)
}

pub(crate) fn wake(game: &mut Game, monster: Id) {
    if let Some(mind) = game.world.minds.get_mut(monster).filter(|mind| !mind.awake) {
        mind.awake = true;
        game.witness(&[monster], Event::Woke { target: monster });
    }
}

/// Wakes a monster and sets it on the nearest hero.
pub(crate) fn rouse(game: &mut Game, monster: Id) {
    wake(game, monster);
    if let Some(hero) = game.world.places.get(monster).and_then(|pos| time::nearest_hero(game, pos)) {
        pick_up_the_scent(game, monster, hero);
    }
}

/// It keeps its foes until its next round, which it is still owed, and sleeps through.
pub(crate) fn lull(game: &mut Game, monster: Id) {
    if teams::team(game, monster) == Team::Foe {
        game.world.marks.remove(monster);
        game.world.minds.edit(monster, |mind| (mind.awake, mind.hunt) = (false, None));
        game.note(monster, format!("{} falls asleep.", game.called(monster)));
    }
}

/// A monster that is after no one goes after this hero.
pub(crate) fn pick_up_the_scent(game: &mut Game, monster: Id, hero: Id) {
    if current_hunt(game, monster).is_none() {
        hunt(game, monster, hero);
    }
}

fn hunt(game: &mut Game, monster: Id, quarry: Id) {
    if teams::team(game, monster) == Team::Foe {
        game.world.minds.edit(monster, |mind| mind.hunt = Some(Hunt { quarry, scent: SCENT }));
    }
}

fn current_hunt(game: &Game, monster: Id) -> Option<Hunt> {
    game.world.minds.get(monster)?.hunt.filter(|hunt| game.world.is_standing(hunt.quarry))
}

//! What monsters do with their turns.

mod path;

use protocol::{Dir, Event, Id, Pos};

use crate::world::Hunt;
use crate::{Game, combat, floor, sight, time};

/// Turns for which a monster follows a quarry that it has lost sight of.
const SCENT: u32 = 12;
/// A sleeper is twice as likely to wake when a hero acts this close.
const EARSHOT: u32 = 2;

pub(crate) fn act(game: &mut Game, monster: Id) {
    if let Some(victim) = victim_in_reach(game, monster) {
        hunt(game, monster, victim);
        combat::attack(game, monster, victim);
    } else if !chase(game, monster) {
        wander(game, monster);
    }
}

/// Each sleeper that sees a hero act may wake.
pub(crate) fn stir_sleepers(game: &mut Game, hero: Id) {
    sight::look_around(game);
    let in_sight = game.world.places.iter().filter(|&(_, pos)| game.sight.sees(hero, pos)).map(|(id, _)| id);
    let sleepers = in_sight.filter(|&id| game.world.minds.get(id).is_some_and(|mind| !mind.awake));
    for sleeper in sleepers.collect::<Vec<_>>() {
        let alertness = game.content.breeds.get(&game.world.kind(sleeper)).map_or(0, |breed| breed.alertness);
        let close = game.world.steps_between(hero, sleeper).is_some_and(|steps| steps <= EARSHOT);
        if game.rng.percent(if close { 2 * alertness } else { alertness }) {
            wake(game, sleeper);
        }
    }
}

pub(crate) fn wake(game: &mut Game, monster: Id) {
    if let Some(mind) = game.world.minds.get_mut(monster).filter(|mind| !mind.awake) {
        mind.awake = true;
        game.witness(&[monster], Event::Woke { target: monster });
    }
}

/// A monster that is after no one goes after this hero.
pub(crate) fn pick_up_the_scent(game: &mut Game, monster: Id, hero: Id) {
    if current_hunt(game, monster).is_none() {
        hunt(game, monster, hero);
    }
}

fn hunt(game: &mut Game, monster: Id, quarry: Id) {
    game.world.minds.edit(monster, |mind| mind.hunt = Some(Hunt { quarry, scent: SCENT }));
}

fn current_hunt(game: &Game, monster: Id) -> Option<Hunt> {
    game.world.minds.get(monster)?.hunt.filter(|hunt| game.world.is_standing(hunt.quarry))
}

/// It keeps to its quarry, so that players can tell whom it will hit; else it takes the weakest.
fn victim_in_reach(game: &Game, monster: Id) -> Option<Id> {
    let quarry = current_hunt(game, monster).map(|hunt| hunt.quarry);
    let exposed = game.world.standing().filter(|&hero| time::is_exposed(game, hero));
    let in_reach = exposed.filter(|&hero| game.world.steps_between(monster, hero) == Some(1));
    in_reach.min_by_key(|&hero| (Some(hero) != quarry, combat::health(game, hero).0))
}

/// Steps towards the foe that is nearest by a real path, or along the scent. False if it has no one to chase.
fn chase(game: &mut Game, monster: Id) -> bool {
    let (Some(mind), Some(from)) = (game.world.minds.get(monster), game.world.places.get(monster)) else {
        return false;
    };
    let foes: Vec<Id> = mind.foes.iter().copied().filter(|&foe| game.world.is_standing(foe)).collect();
    let trail =
        current_hunt(game, monster).and_then(|hunt| Some(Hunt { scent: hunt.scent.checked_sub(1)?, ..hunt }));
    let prey =
        if foes.is_empty() { trail.map(|hunt| hunt.quarry).into_iter().collect() } else { foes.clone() };
    game.world.minds.edit(monster, |mind| mind.hunt = trail);

    let goals: Vec<Pos> = prey.iter().filter_map(|&hero| game.world.places.get(hero)).collect();
    let Some(route) = path::route(game, from, &goals) else { return !prey.is_empty() };
    if let Some(foe) = game.world.places.occupant(route.goal).filter(|hero| foes.contains(hero)) {
        hunt(game, monster, foe);
    }
    step(game, monster, route.first_step);
    true
}

fn wander(game: &mut Game, monster: Id) {
    let dir = game.rng.pick(&Dir::ALL).copied();
    if let (Some(from), Some(dir)) = (game.world.places.get(monster), dir) {
        // Doors stay shut until someone has a reason to open them.
        if game.floor.terrain.tile(from.step(dir)).transparent {
            step(game, monster, from.step(dir));
        }
    }
}

fn step(game: &mut Game, monster: Id, to: Pos) {
    match game.world.places.occupant(to) {
        Some(hero) if game.world.is_down(hero) => floor::swap(game, monster, hero),
        None if game.floor.terrain.walkable(to) => floor::enter(game, monster, to),
        _ => {}
    }
}

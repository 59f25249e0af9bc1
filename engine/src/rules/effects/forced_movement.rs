use protocol::rules::PUSH_IMPACT_DAMAGE;
use protocol::{Flag, Id, Pos, line};

use super::Source;
use crate::percent;
use crate::rules::{combat, ground, health, log, time, traits};
use crate::world::Game;

const FALL_DAMAGE_PERCENT: u32 = 25;
const MIN_TELEPORT_STEPS: u32 = 14;

/// Whether the actor may be forced onto `pos`. A hero who is protected from harm is kept off harmful cells.
fn can_be_put(game: &Game, actor: Id, pos: Pos) -> bool {
    game.floor.terrain.walkable(pos) && !(time::is_protected(game, actor) && ground::is_harmful(game, pos))
}

fn is_short_walk(game: &Game, from: Pos, to: Pos) -> bool {
    let terrain = &game.floor.terrain;
    let near = |pos: Pos| pos.steps_to(from) + pos.steps_to(to) <= from.steps_to(to) + 2;
    game.budget
        .spend_per_item(terrain.flood(from, |pos| terrain.walkable(pos) && near(pos)))
        .any(|pos| pos == to)
}

/// Moves the actor along `path`. Returns the number of cells left if an obstacle stopped it, and else 0.
fn slide(game: &mut Game, actor: Id, path: Vec<Pos>) -> usize {
    game.budget.spend(path.len());
    for (nth, &pos) in path.iter().enumerate() {
        if !ground::is_free(game, pos) || !can_be_put(game, actor, pos) {
            return path.len() - nth;
        }
        if game.tile(pos).harmful && !traits::has(game, actor, Flag::Flying) {
            let hazard = game.tile(pos).look.name.clone();
            log::describe(game, &[actor], |say| {
                format!("{} thrown into the {hazard}.", say.does(actor, ["are", "is"]))
            });
        }
        ground::enter(game, actor, pos);
        if game.actor_pos(actor) != Some(pos) {
            break;
        }
    }
    0
}

fn positions_if_movable(game: &Game, by: Option<Id>, actor: Id) -> Option<(Pos, Pos)> {
    let places = game.actor_pos(by?).zip(game.actor_pos(actor));
    places.filter(|(from, at)| from != at && !traits::has(game, actor, Flag::Anchored))
}

pub(super) fn push(game: &mut Game, source: &Source, actor: Id, cells: u32) {
    let Some((from, at)) = positions_if_movable(game, source.by, actor) else { return };
    let path = line(from, at).skip(from.steps_to(at) as usize).take(cells as usize).collect();
    let short = slide(game, actor, path) as u32;
    if short > 0 {
        let damage = percent::rounded_down(PUSH_IMPACT_DAMAGE * short, source.potency);
        combat::effect_damage(game, actor, source, damage);
    }
}

pub(super) fn pull(game: &mut Game, by: Id, actor: Id, cells: u32) {
    if let Some((to, at)) = positions_if_movable(game, Some(by), actor) {
        slide(game, actor, line(at, to).take(cells.min(at.steps_to(to) - 1) as usize).collect());
    }
}

pub(super) fn swap(game: &mut Game, by: Id, actor: Id) {
    let open = |&(from, at): &(Pos, Pos)| is_short_walk(game, from, at) && can_be_put(game, actor, from);
    if positions_if_movable(game, Some(by), actor).filter(open).is_some() {
        ground::swap(game, by, actor);
    }
}

pub(super) fn leap(game: &mut Game, by: Id, at: Pos) {
    let Some(from) = game.actor_pos(by).filter(|_| !traits::has(game, by, Flag::Rooted)) else { return };
    let beside =
        at.neighbours().filter(|&pos| pos == from || ground::is_free(game, pos) && !game.tile(pos).harmful);
    let landing = if ground::is_free(game, at) {
        Some(at)
    } else {
        beside.min_by_key(|&pos| pos.distance_squared(from))
    };
    if let Some(to) = landing.filter(|&to| to != from && is_short_walk(game, from, to)) {
        ground::enter(game, by, to);
    }
}

pub(super) fn teleport(game: &mut Game, source: &Source, actor: Id) {
    let movable = source.by == Some(actor) || !traits::has(game, actor, Flag::Anchored);
    let Some(from) = game.actor_pos(actor).filter(|_| movable) else { return };
    let mut cells: Vec<Pos> = ground::free_safe_cells_near(game, from).collect();
    // Choose among the distant cells. If none is far enough, take the farthest.
    let near = cells.iter().take_while(|pos| pos.steps_to(from) < MIN_TELEPORT_STEPS).count();
    cells.drain(..near.min(cells.len().saturating_sub(1)));
    if let Some(&to) = game.rng.pick(&cells) {
        ground::enter(game, actor, to);
    }
}

/// Drops the actor into a chasm. A monster dies, but a hero or boss climbs out on the entrance's side.
pub(super) fn fall(game: &mut Game, source: &Source, actor: Id) {
    let Some(at) = game.actor_pos(actor) else { return };
    if !game.world.heroes.has(actor) && !game.world.bosses.has(actor) {
        log::narrate(game, actor, "falls into the dark.");
        return combat::kill(game, actor, time::acting_hero(game));
    }
    let home_side = game.floor.terrain.walk_safely_from(game.floor.starts[0]);
    let ledges = game.budget.spend_per_item(home_side).filter(|&pos| ground::is_free(game, pos));
    if let Some(ledge) = ledges.min_by_key(|pos| pos.distance_squared(at)) {
        let verbs = ["tumble in, and climb", "tumbles in, and climbs"];
        log::describe(game, &[actor], |say| format!("{} back out.", say.does(actor, verbs)));
        ground::enter(game, actor, ledge);
    }
    let percent = if game.world.bosses.has(actor) { 0 } else { FALL_DAMAGE_PERCENT };
    combat::effect_damage(game, actor, source, health::percent_of_max(game, actor, percent));
}

//! Where actors can stand, and how tiles, clouds and elements affect them and each other.

pub(crate) mod clouds;
mod light;
pub(crate) mod mechanisms;

pub(crate) use light::{is_in_the_dark, is_lit};

use protocol::{Dir, Flag, Id, Kind, Pos};

use super::effects::{self, Element, Source};
use super::{marked_attacks, teams, traits};
use crate::ai::sleep;
use crate::world::Game;
use crate::world::turn_trace_for_tests::trace;

pub(crate) fn is_free(game: &Game, pos: Pos) -> bool {
    game.floor.terrain.walkable(pos) && game.actor_at(pos).is_none()
}

pub(crate) fn is_harmful(game: &Game, pos: Pos) -> bool {
    game.tile(pos).harmful || clouds::is_harmful(game, pos) || marked_attacks::covers(game, pos)
}

pub(crate) fn is_free_and_safe(game: &Game, pos: Pos) -> bool {
    is_free(game, pos) && !is_harmful(game, pos)
}

pub(crate) fn safe_cells_near(game: &Game, pos: Pos) -> impl Iterator<Item = Pos> {
    let terrain = &game.floor.terrain;
    let walk = game.budget.spend_per_item(terrain.walk_from(pos));
    walk.filter(|&cell| terrain.walkable(cell) && !terrain.tile(cell).harmful)
}

pub(crate) fn free_safe_cells_near(game: &Game, pos: Pos) -> impl Iterator<Item = Pos> {
    let marked = marked_attacks::all_cells(game);
    safe_cells_near(game, pos)
        .filter(move |&cell| is_free(game, cell) && !clouds::is_harmful(game, cell) && !marked.contains(cell))
}

pub(crate) fn cells_of(game: &Game, kind: &Kind) -> impl Iterator<Item = Pos> {
    game.budget.spend(game.floor.terrain.size().area() / 4);
    game.floor.terrain.cells_of(kind)
}

/// Prefers a harmless cell. `None` only if the whole floor is full.
pub(crate) fn nearest_free_cell(game: &Game, pos: Pos) -> Option<Pos> {
    let anywhere =
        || game.budget.spend_per_item(game.floor.terrain.size().cells()).find(|&cell| is_free(game, cell));
    free_safe_cells_near(game, pos).next().or_else(anywhere)
}

pub(crate) fn change_tile(game: &mut Game, pos: Pos, kind: &Kind) {
    game.budget.spend_on_scan(game.floor.terrain.kinds().len());
    let was_transparent = game.tile(pos).transparent;
    game.floor.terrain.set(pos, kind.as_str(), &game.content);
    game.floor.tile_ages.remove(&pos);
    game.distance_maps.clear();
    game.sight.tile_changed(pos, was_transparent != game.tile(pos).transparent);
}

/// Puts an actor on a free cell and applies its tile. Walks, pushes and teleports all end here.
pub(crate) fn enter(game: &mut Game, actor: Id, pos: Pos) {
    game.world.positions.set(actor, pos);
    on_arrival(game, actor, pos);
}

pub(crate) fn slide(game: &mut Game, hero: Id, dir: Dir) {
    while let Some(pos) = game.actor_pos(hero).filter(|_| !traits::has(game, hero, Flag::Flying))
        && game.tile(pos).slippery
        && is_free(game, pos.step(dir))
    {
        enter(game, hero, pos.step(dir));
        if game.actor_pos(hero) != Some(pos.step(dir)) {
            return;
        }
    }
}

pub(crate) fn swap(game: &mut Game, a: Id, b: Id) {
    let (Some(from_a), Some(from_b)) = (game.actor_pos(a), game.actor_pos(b)) else { return };
    game.world.positions.remove(b);
    game.world.positions.set(a, from_b);
    game.world.positions.set(b, from_a);
    on_arrival(game, a, from_b);
    on_arrival(game, b, from_a);
}

pub(crate) fn land(game: &mut Game, actor: Id) {
    if let Some(pos) = game.actor_pos(actor).filter(|_| !traits::has(game, actor, Flag::Flying)) {
        on_arrival(game, actor, pos);
    }
}

fn on_arrival(game: &mut Game, actor: Id, pos: Pos) {
    if game.actor_pos(actor) != Some(pos) {
        return;
    }
    game.world.marks.remove(actor);
    if game.world.heroes.has(actor) {
        trace!(game, HeroEntered(pos));
        marked_attacks::on_hero_moved(game, actor);
    }
    apply_tile(game, actor, pos);
}

pub(crate) fn apply_tile(game: &mut Game, actor: Id, pos: Pos) {
    let tile = game.tile(pos).clone();
    let plain = tile.trodden.is_none() && tile.on_enter.is_empty() && tile.element.is_none();
    // Fliers ignore tiles, except opaque ones such as doors, which they must open.
    if plain || tile.transparent && traits::has(game, actor, Flag::Flying) {
        return;
    }
    tile.trodden.iter().for_each(|trodden| change_tile(game, pos, trodden));
    let source = Source::passive(None, tile.look.name.clone());
    tile.element.into_iter().for_each(|element| touch_actor(game, &source, actor, element));
    effects::apply_to(game, &source, actor, &tile.on_enter);
}

pub(crate) fn apply_each_round(game: &mut Game, actor: Id) {
    let Some(pos) = game.actor_pos(actor) else { return };
    let tile = game.tile(pos).clone();
    if let Some(element) = tile.element.filter(|_| !traits::has(game, actor, Flag::Flying)) {
        touch_actor(game, &Source::passive(None, tile.look.name.clone()), actor, element);
    }
    if let Some(cloud) = clouds::at(game, pos).cloned() {
        let source = Source::passive(None, cloud.look.name.clone());
        effects::apply_to(game, &source, actor, &cloud.each_round);
        cloud.element.into_iter().for_each(|element| touch_actor(game, &source, actor, element));
    }
}

pub(crate) fn touch_actor(game: &mut Game, source: &Source, actor: Id, element: Element) {
    let reactions =
        traits::effects(game, actor, |traits| traits.reacts.get(&element).map_or(&[], Vec::as_slice));
    effects::apply_to(game, source, actor, &reactions);
}

pub(crate) fn touch_cell(game: &mut Game, source: &Source, pos: Pos, element: Element) {
    if let Some(cloud) = clouds::at(game, pos).cloned()
        && let Some(effects) = cloud.reacts.get(&element)
    {
        effects::apply_at(game, source, pos, effects);
    }
    let tile = game.tile(pos).clone();
    tile.reacts.get(&element).into_iter().for_each(|effects| effects::apply_at(game, source, pos, effects));
    mechanisms::trigger(game, pos, mechanisms::Trigger::Touch(element));
}

/// Wakes a monster that is in a cloud, since clouds cannot harm a monster while it sleeps.
fn wake_occupant(game: &mut Game, pos: Pos) {
    if let Some(sleeper) = game.actor_at(pos).filter(|&id| !teams::is_bystander(game, id)) {
        sleep::wake(game, sleeper);
    }
}

//! Moves a hero straight on, and around bends, until the player has something to decide.

use protocol::{Dir, Entity, Pos};

use super::pathfinder::{PathResult, Pathfinder};
use super::stop_reason::StopReason;
use crate::paths::Footing;

pub(super) fn next_path(finder: &Pathfinder<'_>, heading: Dir, is_first_step: bool) -> PathResult {
    let (view, here) = (finder.view, finder.from);
    let (dx, dy) = heading.delta();
    let (behind, straight) = (here.offset(-dx, -dy), here.step(heading));
    let is_open = |pos| view.tile(pos).is_some_and(|tile| tile.walkable || tile.locked);
    if is_first_step {
        return step_to(finder, straight);
    }
    if finder.map.is_frontier(here) && here != finder.me.pos() {
        return Ok(Vec::new());
    }
    let is_notable = |entity: &&Entity| match entity {
        Entity::Item(item) => item.pos() == Some(here),
        Entity::Prop(prop) => prop.used_by.is_some() && entity.pos() == Some(straight),
        _ => false,
    };
    if let Some(thing) = view.entities.iter().find(is_notable) {
        return Err(StopReason::Found(thing.id()));
    }
    if view.tile(here).is_some_and(|tile| tile.stairs) {
        return Err(StopReason::Arrived);
    }
    let orthogonal = [Dir::N, Dir::E, Dir::S, Dir::W].map(|dir| here.step(dir));
    let onward: Vec<Pos> = orthogonal.into_iter().filter(|&pos| pos != behind && is_open(pos)).collect();
    let was_narrow = behind.neighbours().filter(|&pos| is_open(pos)).count() <= 4;
    // Detect a side passage: a cell beside the hero is open, where one step earlier there was a wall.
    let opening = [(dy, dx), (-dy, -dx)]
        .into_iter()
        .any(|(x, y)| dx * dy == 0 && is_open(here.offset(x, y)) && !is_open(behind.offset(x, y)));
    match onward[..] {
        [only] if dx * dy == 0 && was_narrow => step_to(finder, only),
        _ if opening => Err(StopReason::Fork),
        _ => step_to(finder, straight),
    }
}

fn step_to(finder: &Pathfinder<'_>, next: Pos) -> PathResult {
    match finder.map.footing(next) {
        Footing::Safe => Ok(vec![next]),
        Footing::Blocked if finder.view.actor_at(next).is_some() => Err(StopReason::Obstacle(next)),
        Footing::Blocked => Err(StopReason::Wall),
        Footing::TemporaryHazard | Footing::PermanentHazard => Err(StopReason::Hazard(next)),
    }
}

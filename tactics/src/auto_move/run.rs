//! A run goes straight on, and round the bends of a passage, until there is something to decide.

use protocol::{Dir, Entity, Pos};

use super::StopReason;
use super::pathfinder::{Walker, Way};
use crate::paths::Footing;

/// An empty way means that the answers to the steps ahead must come first.
pub(super) fn way_on(walker: &Walker<'_>, heading: Dir, setting_out: bool) -> Way {
    let (view, here) = (walker.view(), walker.from);
    let (dx, dy) = heading.delta();
    let (behind, straight) = (here.offset(-dx, -dy), here.step(heading));
    let is_open = |pos| view.tile(pos).is_some_and(|tile| tile.walkable || tile.locked);
    if setting_out {
        return step_to(walker, straight);
    }
    if walker.ground.is_frontier(here) && here != walker.me.pos() {
        return Ok(Vec::new());
    }
    let is_notable = |it: &&Entity| match it {
        Entity::Item(item) => item.pos() == Some(here),
        Entity::Prop(prop) => prop.used_by.is_some() && it.pos() == Some(straight),
        _ => false,
    };
    if let Some(thing) = view.entities.iter().find(is_notable) {
        return Err(StopReason::Found(thing.id()));
    }
    if view.tile(here).is_some_and(|tile| tile.stairs) {
        return Err(StopReason::Arrived);
    }
    let square = [Dir::N, Dir::E, Dir::S, Dir::W].map(|dir| here.step(dir));
    let onward: Vec<Pos> = square.into_iter().filter(|&pos| pos != behind && is_open(pos)).collect();
    let was_narrow = behind.neighbours().filter(|&pos| is_open(pos)).count() <= 4;
    // Something has opened at the side that was not open a step ago.
    let opening = [(dy, dx), (-dy, -dx)]
        .into_iter()
        .any(|(x, y)| dx * dy == 0 && is_open(here.offset(x, y)) && !is_open(behind.offset(x, y)));
    match onward[..] {
        [only] if dx * dy == 0 && was_narrow => step_to(walker, only),
        _ if opening => Err(StopReason::Fork),
        _ => step_to(walker, straight),
    }
}

fn step_to(walker: &Walker<'_>, next: Pos) -> Way {
    match walker.ground.footing(next) {
        Footing::Safe => Ok(vec![next]),
        Footing::Blocked if walker.view().actor_at(next).is_some() => Err(StopReason::Obstacle(next)),
        Footing::Blocked => Err(StopReason::Wall),
        Footing::TemporaryHazard | Footing::PermanentHazard => Err(StopReason::Hazard(next)),
    }
}

//! Playing together: joining, leaving, falling, growing and taking the stairs.

pub(crate) mod classes;
pub(crate) mod joining;
pub(crate) mod presence;
pub(crate) mod stairs;

use protocol::Pos;

use crate::world::Game;

/// The cell of the friend that a newcomer should appear beside.
fn rally_point(game: &Game) -> Pos {
    let world = &game.world;
    let on_map = world.standing().chain(world.down()).find_map(|hero| world.places.get(hero));
    on_map.unwrap_or(game.floor.starts[0])
}

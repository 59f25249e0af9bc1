//! Changes to the party: joining, leaving, choosing a class and taking the stairs.

pub(crate) mod away_and_pause;
pub(crate) mod classes;
pub(crate) mod joining;
pub(crate) mod stairs;

use protocol::Pos;

use crate::world::Game;

fn rally_point(game: &Game) -> Pos {
    let world = &game.world;
    let on_map = world.standing().chain(world.down()).find_map(|hero| world.positions.get(hero));
    on_map.unwrap_or(game.floor.starts[0])
}

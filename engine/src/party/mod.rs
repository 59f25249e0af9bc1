//! Playing together: joining, leaving, falling, growing and taking the stairs.

pub(crate) mod classes;
pub(crate) mod joining;
pub(crate) mod presence;
pub(crate) mod stairs;

use protocol::{Difficulty, Pos};

use crate::rules::embers;
use crate::world::Game;

/// The cell of the friend that a newcomer should appear beside.
fn rally_point(game: &Game) -> Pos {
    let world = &game.world;
    let on_map = world.standing().chain(world.down()).find_map(|hero| world.positions.get(hero));
    on_map.unwrap_or(game.floor.starts[0])
}

pub(crate) fn set_difficulty(game: &mut Game, difficulty: Difficulty) {
    game.party.difficulty = difficulty;
    embers::reset(game);
    // Those who said that they were ready did not agree to this.
    game.party.call = None;
}

//! Playing together: joining, leaving, falling and taking the stairs.

pub(crate) mod falling;
pub(crate) mod joining;
pub(crate) mod presence;
pub(crate) mod stairs;

use std::collections::BTreeSet;

use protocol::{Id, Kind, Pos};
use serde::{Deserialize, Serialize};

use crate::{Game, floor};

const FIRST_EMBERS: u32 = 2;

/// What the heroes have in common.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Party {
    pub embers: u32,
    pub paused_by: Option<Id>,
    pub call: Option<stairs::Call>,
    /// How many heroes have ever joined.
    pub joined: usize,
    /// The kinds in its legend.
    pub met: BTreeSet<Kind>,
}

impl Party {
    pub(crate) fn new(embers: Option<u32>) -> Self {
        Self { embers: embers.unwrap_or(FIRST_EMBERS), ..Self::default() }
    }
}

/// The cell of the friend that a newcomer should appear beside.
fn rally_point(game: &Game) -> Pos {
    let world = &game.world;
    let on_map = world.standing().chain(world.down()).find_map(|hero| world.places.get(hero));
    on_map.unwrap_or(game.floor.starts[0])
}

/// The free cell that is nearest by walking, `pos` itself included. Only a full floor has none.
fn room_near(game: &Game, pos: Pos) -> Option<Pos> {
    let terrain = &game.floor.terrain;
    terrain.walk_from(pos).chain(terrain.size().cells()).find(|&cell| floor::is_free(game, cell))
}

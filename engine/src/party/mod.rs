//! Playing together: joining, leaving, falling, growing and taking the stairs.

pub(crate) mod falling;
pub(crate) mod flight;
pub(crate) mod growth;
pub(crate) mod joining;
pub(crate) mod outfit;
pub(crate) mod presence;
pub(crate) mod stairs;

use std::collections::{BTreeMap, BTreeSet};

use protocol::{Difficulty, Id, Kind, Pos};
use serde::{Deserialize, Serialize};

use crate::Game;

/// What the heroes have in common.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Party {
    pub difficulty: Difficulty,
    /// The floor that the hearth leads to. Deeper than the first, the run is only practice.
    pub start_depth: u32,
    pub level: u32,
    /// Towards the next level.
    pub xp: u32,
    pub embers: u32,
    pub gold: u32,
    pub keys: u32,
    pub bearer: Option<Id>,
    /// The latest scene so far.
    pub chapter: Option<Kind>,
    pub paused_by: Option<Id>,
    pub call: Option<stairs::Call>,
    /// How many heroes have ever joined.
    pub joined: usize,
    /// The kinds in its legend.
    pub met: BTreeSet<Kind>,
    /// How each kind of item that it has not identified looks.
    pub disguises: BTreeMap<Kind, Kind>,
}

/// What a difficulty comes to. Health and damage are in percent.
pub(crate) struct Odds {
    pub embers: u32,
    pub monster_hp: u32,
    pub monster_damage: u32,
}

impl Odds {
    pub(crate) fn at(difficulty: Difficulty) -> Self {
        match difficulty {
            Difficulty::Easy => Self { embers: 4, monster_hp: 85, monster_damage: 70 },
            Difficulty::Hard => Self { embers: 1, monster_hp: 120, monster_damage: 125 },
            _ => Self { embers: 2, monster_hp: 100, monster_damage: 100 },
        }
    }
}

/// The cell of the friend that a newcomer should appear beside.
fn rally_point(game: &Game) -> Pos {
    let world = &game.world;
    let on_map = world.standing().chain(world.down()).find_map(|hero| world.places.get(hero));
    on_map.unwrap_or(game.floor.starts[0])
}

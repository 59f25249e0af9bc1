//! The floor that the party is on, and how its monsters and loot come to be there.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use protocol::{Id, Kind, Pos, Role, Team, TileMap};
use serde::{Deserialize, Serialize};

use super::Terrain;
use crate::content::Content;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Floor {
    /// None in a scenario.
    pub stage: Option<Kind>,
    pub role: Role,
    pub depth: u32,
    pub name: Arc<str>,
    pub terrain: Terrain,
    pub clouds: BTreeMap<Pos, Cloud>,
    /// For how many rounds each mechanism that counts them has been as it is.
    #[serde(default, rename = "ages")]
    pub tile_ages: BTreeMap<Pos, u32>,
    /// What each seat's removed heroes had their share of, so that joining again mints nothing.
    #[serde(default, rename = "shares")]
    pub claimed_by_seat: BTreeMap<u8, BTreeSet<Id>>,
    /// The terrain as the party last saw it.
    #[serde(rename = "memory")]
    pub known_tiles: TileMap,
    /// Where heroes arrive. Never empty.
    pub starts: Vec<Pos>,
    /// What was rolled with the floor and has not yet appeared.
    #[serde(rename = "reserves")]
    pub pending_spawns: Vec<Spawn>,
    /// Rounds of the fire's bearer, which time the pursuit.
    #[serde(rename = "pursuit")]
    pub pursuit_rounds: u32,
    /// How many heroes after the first its monsters are matched to.
    #[serde(default, rename = "friends")]
    pub friends_present: u32,
    /// How many heroes after the first have brought monsters of their own to it.
    #[serde(default, rename = "throng")]
    pub friends_spawned_for: u32,
}

/// Something that appears when the party first has `party_size` heroes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Spawn {
    pub pos: Pos,
    pub kind: Kind,
    pub party_size: usize,
    pub awake: bool,
    pub hp: Option<u32>,
    /// In place of the breed's own.
    pub team: Option<Team>,
    pub plus: u32,
    pub for_sale: bool,
}

impl Spawn {
    pub(crate) fn new(kind: Kind, pos: Pos) -> Self {
        Self { pos, kind, ..Self::default() }
    }

    pub(crate) fn is_foe(&self, content: &Content) -> bool {
        content.breeds.get(&self.kind).is_some_and(|breed| self.team.unwrap_or(breed.team) == Team::Foe)
    }
}

impl Floor {
    pub(crate) fn new(depth: u32, name: Arc<str>, FloorPlan { terrain, starts, spawns }: FloorPlan) -> Self {
        let (known_tiles, clouds) = (TileMap::new(terrain.size()), BTreeMap::new());
        Self {
            stage: None,
            role: Role::Floor,
            depth,
            name,
            terrain,
            clouds,
            tile_ages: BTreeMap::new(),
            claimed_by_seat: BTreeMap::new(),
            known_tiles,
            starts,
            pending_spawns: spawns,
            pursuit_rounds: 0,
            friends_present: 0,
            friends_spawned_for: 0,
        }
    }
}

/// A map that has been read.
#[derive(Clone, Debug)]
pub(crate) struct FloorPlan {
    pub terrain: Terrain,
    /// In the order of their digits.
    pub starts: Vec<Pos>,
    pub spawns: Vec<Spawn>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cloud {
    pub kind: Kind,
    pub rounds: u32,
}

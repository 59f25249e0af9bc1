use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use protocol::{Id, Kind, Pos, Role, Team, TileMap};
use serde::{Deserialize, Serialize};

use super::Terrain;
use crate::content::{Content, FloorMood};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Floor {
    /// The stage that the floor was made from. `None` for a scenario's hand-drawn floor.
    pub stage: Option<Kind>,
    /// Which of the stage's drawings the floor was made from.
    #[serde(default)]
    pub drawing: usize,
    #[serde(default)]
    pub mood: Option<Kind>,
    /// The content's entry for `mood`, which is read along with every actor's traits.
    #[serde(skip)]
    pub mood_def: Option<Arc<FloorMood>>,
    pub role: Role,
    pub depth: u32,
    pub name: Arc<str>,
    pub terrain: Terrain,
    pub clouds: BTreeMap<Pos, Cloud>,
    /// For each timed mechanism, the rounds since its tile last changed.
    #[serde(default, rename = "ages")]
    pub tile_ages: BTreeMap<Pos, u32>,
    /// The rewards taken by heroes who have been removed, keyed by their slot in the party. This stops a
    /// player from rejoining to take the same rewards again.
    #[serde(default, rename = "shares")]
    pub looted_by_seat: BTreeMap<u8, BTreeSet<Id>>,
    #[serde(rename = "memory")]
    pub known_tiles: TileMap,
    /// Where heroes arrive. Never empty.
    pub starts: Vec<Pos>,
    /// Monsters and items that appear only when the party is larger.
    #[serde(rename = "reserves")]
    pub pending_spawns: Vec<Spawn>,
    /// Rounds played on this floor by the hero who holds the fire (the quest item). This count decides when
    /// each wave of pursuing monsters arrives.
    #[serde(rename = "pursuit")]
    pub pursuit_rounds: u32,
    /// How many extra heroes (party size minus one) the monsters' health and damage are scaled for.
    #[serde(default, rename = "friends")]
    pub friends_present: u32,
    /// How many extra heroes (party size minus one) the number of monsters has been scaled for.
    #[serde(default, rename = "throng")]
    pub friends_spawned_for: u32,
    /// The actions that heroes have spent on this floor.
    #[serde(default)]
    pub actions: u32,
    /// The rounds for which a flight's stairs stay shut, after a hero has stepped away.
    #[serde(default)]
    pub stairs_shut_rounds: u32,
    /// The names of the `once` effects that have been applied on this floor.
    #[serde(default)]
    pub applied_once: BTreeSet<Arc<str>>,
}

/// A monster, item or prop that appears once the party has `party_size` heroes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Spawn {
    pub pos: Pos,
    pub kind: Kind,
    pub party_size: usize,
    pub awake: bool,
    pub hp: Option<u32>,
    pub team: Option<Team>,
    pub plus: u32,
    pub affix: Option<Kind>,
    pub for_sale: bool,
    pub elite: Option<Kind>,
    /// Monsters with the same number wake together.
    pub band: Option<u32>,
    /// The monster appears behind the party when its band wakes, and not at `pos`.
    pub from_behind: bool,
}

impl Spawn {
    pub(crate) fn new(kind: Kind, pos: Pos) -> Self {
        Self { pos, kind, ..Self::default() }
    }

    pub(crate) fn team_in(&self, content: &Content) -> Option<Team> {
        content.breeds.get(&self.kind).map(|breed| self.team.unwrap_or(breed.team))
    }

    pub(crate) fn is_foe(&self, content: &Content) -> bool {
        self.team_in(content) == Some(Team::Foe)
    }
}

impl Floor {
    pub(crate) fn set_mood(&mut self, mood: Option<Kind>, content: &Content) {
        self.mood_def = mood.as_ref().and_then(|mood| content.moods.get(mood)).cloned();
        self.mood = mood;
    }

    pub(crate) fn new(depth: u32, name: Arc<str>, FloorPlan { terrain, starts, spawns }: FloorPlan) -> Self {
        Self {
            stage: None,
            drawing: 0,
            mood: None,
            mood_def: None,
            role: Role::Floor,
            depth,
            name,
            known_tiles: TileMap::new(terrain.size()),
            terrain,
            clouds: BTreeMap::new(),
            tile_ages: BTreeMap::new(),
            looted_by_seat: BTreeMap::new(),
            starts,
            pending_spawns: spawns,
            pursuit_rounds: 0,
            friends_present: 0,
            friends_spawned_for: 0,
            actions: 0,
            stairs_shut_rounds: 0,
            applied_once: BTreeSet::new(),
        }
    }
}

/// A parsed or generated map, from which a [`Floor`] is made.
#[derive(Clone, Debug)]
pub(crate) struct FloorPlan {
    pub terrain: Terrain,
    /// The cells where heroes arrive, in the order of the digits that mark them on the map.
    pub starts: Vec<Pos>,
    pub spawns: Vec<Spawn>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cloud {
    pub kind: Kind,
    pub rounds: u32,
}

use std::collections::{BTreeMap, BTreeSet};

use protocol::{Difficulty, Id, Kind};
use serde::{Deserialize, Serialize};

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
    /// Someone has acted beyond the hearth, or the party has left a floor.
    #[serde(rename = "under_way")]
    pub started: bool,
    pub gold: u32,
    pub keys: u32,
    pub bearer: Option<Id>,
    /// The latest scene so far.
    pub chapter: Option<Kind>,
    pub paused_by: Option<Id>,
    pub call: Option<Call>,
    /// How many heroes have ever joined.
    pub joined: usize,
    /// The seats that have had a practice run's potions.
    #[serde(rename = "provisioned")]
    pub given_potions: BTreeSet<u8>,
    /// The kinds in its legend.
    #[serde(rename = "met")]
    pub known_kinds: BTreeSet<Kind>,
    /// How each kind of item that it has not identified looks.
    pub disguises: BTreeMap<Kind, Kind>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Call {
    pub by: Id,
    pub accepted: BTreeSet<Id>,
}

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::later::or_unknown;
use crate::{Id, Kind, is_default};

/// Whether a run goes on, and how it ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It goes on.
    #[default]
    Playing,
    /// The party won.
    Victory,
    /// The party lost.
    Defeat,
    /// An ending from a later version.
    #[serde(other)]
    Unknown,
}

/// What belongs to the party as a whole. A diff replaces it in one piece.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Party {
    /// The name of the floor that the party is on.
    pub place: Arc<str>,
    /// Each lifts one hero in danger, or raises everyone when all are down.
    pub embers: u32,
    /// Who paused the game, while it is paused.
    #[serde(skip_serializing_if = "is_default")]
    pub paused_by: Option<Id>,
    /// The call to the stairs, while there is one.
    #[serde(skip_serializing_if = "is_default")]
    pub call: Option<Call>,
    /// Everyone present is down and no ember is left, but a friend who is away can still save the run.
    #[serde(skip_serializing_if = "is_default")]
    pub vigil: bool,
    /// What kind of place it is.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "or_unknown")]
    pub role: Role,
    /// The legend's scene for this place, or for how the run ended.
    #[serde(skip_serializing_if = "is_default")]
    pub scene: Option<Kind>,
    /// The legend's latest scene so far, whose `about` is a recap.
    #[serde(skip_serializing_if = "is_default")]
    pub chapter: Option<Kind>,
    /// How hard the run is.
    #[serde(deserialize_with = "or_unknown")]
    pub difficulty: Difficulty,
    /// What the difficulty and the party's size add to the damage of monsters' swings, in percent.
    #[serde(skip_serializing_if = "is_default")]
    pub ferocity: i32,
    /// The run started deeper than the first floor, and does not count.
    #[serde(skip_serializing_if = "is_default")]
    pub practice: bool,
    /// The party is at a hearth in the middle of its run, and not at the one that it sets out from.
    #[serde(skip_serializing_if = "is_default")]
    pub resting: bool,
    /// Every hero has this level.
    pub level: u32,
    /// How far it is to the next level, in percent.
    pub progress: u32,
    /// Spent at merchants.
    pub gold: u32,
    /// Each opens one locked door.
    pub keys: u32,
    /// Who carries the fire, in the flight home.
    #[serde(skip_serializing_if = "is_default")]
    pub bearer: Option<Id>,
    /// What the dungeon was made from. Kept back until the run is over.
    #[serde(skip_serializing_if = "is_default")]
    pub seed: Option<Arc<str>>,
    /// One for each hero. They are kept apart from the heroes, which change with every step.
    pub sheets: Vec<Sheet>,
}

/// A call to the stairs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Call {
    /// Who called.
    pub by: Id,
    /// Who is ready to go, the caller included.
    pub accepted: Vec<Id>,
}

/// What kind of place the party is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// An ordinary floor.
    #[default]
    Floor,
    /// Where the party gathers. `descend` says "ready" from anywhere, and no countdown runs.
    Hearth,
    /// A boss's floor, whose stairs open when it is dead.
    Arena,
    /// The way home, pursued, with the fire.
    Flight,
    /// A role from a later version.
    #[serde(skip_deserializing)]
    Unknown,
}

/// How hard a run is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Difficulty {
    /// Weaker monsters, and more embers.
    Easy,
    /// As the game is meant.
    #[default]
    Normal,
    /// Stronger monsters, and fewer embers.
    Hard,
    /// A difficulty from a later version. No server takes it.
    #[serde(skip_deserializing)]
    Unknown,
}

/// What a hero can do, with gear, perks and conditions counted in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Sheet {
    /// Whose it is.
    pub hero: Id,
    /// Its key in the legend.
    pub class: Kind,
    /// Whether `become` is still open to them.
    #[serde(skip_serializing_if = "is_default")]
    pub may_change_class: bool,
    /// The least and the most damage of a hit.
    pub damage: (u32, u32),
    /// The chance to hit, in percent.
    pub accuracy: u32,
    /// Taken off each hit on them, down to half of it.
    pub armour: u32,
    /// How far `shoot` reaches: 1 for most weapons, 2 for a spear, more for a bow.
    pub range: u32,
    /// How much of the stated damage and mending their abilities and items do, in percent.
    pub potency: u32,
    /// Keys in the legend.
    pub abilities: Vec<Kind>,
    /// Keys in the legend.
    #[serde(skip_serializing_if = "is_default")]
    pub perks: Vec<Kind>,
    /// The perks to `learn` one of, while a level's choice is open.
    #[serde(skip_serializing_if = "is_default")]
    pub offer: Vec<Kind>,
    /// What they did, once the run is over.
    #[serde(skip_serializing_if = "is_default")]
    pub tally: Option<Tally>,
}

/// One hero's part in a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Tally {
    /// Monsters slain, by them or their allies.
    pub kills: u32,
    /// Damage dealt.
    pub dealt: u32,
    /// Damage taken.
    pub taken: u32,
    /// Health restored to friends.
    pub healed: u32,
    /// Friends lifted.
    pub lifts: u32,
    /// Items handed over.
    pub gifts: u32,
    /// Times down.
    pub falls: u32,
    /// What last brought them down.
    pub felled_by: Option<Arc<str>>,
}

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::id::{Id, Kind};
use crate::serde_fields::{has_unknown, is_default, or_unknown};

/// Whether a run is in progress, won or lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The run is in progress.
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

/// The state that the whole party shares. A diff replaces it as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Party {
    /// The name of the floor that the party is on.
    pub place: Arc<str>,
    /// An ember pays for lifting one hero in danger, or for raising everyone when all are down.
    pub embers: u32,
    /// Who paused the game, while it is paused.
    #[serde(skip_serializing_if = "is_default")]
    pub paused_by: Option<Id>,
    /// The call to the stairs, while there is one.
    #[serde(skip_serializing_if = "is_default")]
    pub call: Option<Call>,
    /// Whether everyone present is down with no ember left, so that only a hero who is away can save the run.
    #[serde(skip_serializing_if = "is_default")]
    pub vigil: bool,
    /// The kind of floor that the party is on.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "or_unknown")]
    pub role: Role,
    /// The legend key of the story scene for this floor, or for the run's ending.
    #[serde(skip_serializing_if = "is_default")]
    pub scene: Option<Kind>,
    /// The legend key of the latest story scene so far. Its `about` is a recap.
    #[serde(skip_serializing_if = "is_default")]
    pub chapter: Option<Kind>,
    /// How hard the run is.
    #[serde(deserialize_with = "or_unknown")]
    pub difficulty: Difficulty,
    /// The percentage that difficulty and party size add to the damage of monsters' weapon attacks.
    #[serde(skip_serializing_if = "is_default")]
    pub ferocity: i32,
    /// Whether this is an unranked run that started below the first floor.
    #[serde(skip_serializing_if = "is_default")]
    pub practice: bool,
    /// Whether the party is at a hearth in the middle of its run, as opposed to the starting hearth.
    #[serde(skip_serializing_if = "is_default")]
    pub resting: bool,
    /// The level, which all heroes share.
    pub level: u32,
    /// Progress towards the next level, in percent.
    pub progress: u32,
    /// The party's gold, for spending at merchants.
    pub gold: u32,
    /// The party's keys. Each opens one locked door.
    pub keys: u32,
    /// Who carries the fire, in the flight home.
    #[serde(skip_serializing_if = "is_default")]
    pub bearer: Option<Id>,
    /// The dungeon's seed. Sent only once the run is over.
    #[serde(skip_serializing_if = "is_default")]
    pub seed: Option<Arc<str>>,
    /// Each hero's sheet. It is not part of the hero's entity, so that moving does not resend it.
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
    /// The heroes who have agreed to descend, the caller included.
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
    /// Where the party gathers. A hero can `descend` from any cell, and there is no countdown.
    Hearth,
    /// A boss's floor, whose stairs open when the boss dies.
    Arena,
    /// The flight home, in which the party carries the fire while being pursued.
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
    /// The intended balance.
    #[default]
    Normal,
    /// Stronger monsters, and fewer embers.
    Hard,
    /// A difficulty from a later version. A server never accepts this value.
    #[serde(skip_deserializing)]
    Unknown,
}

has_unknown!(Difficulty, Role);

/// A hero's stats and abilities, including gear, perks and conditions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Sheet {
    /// The hero that the sheet describes.
    pub hero: Id,
    /// The legend key of the hero's class.
    pub class: Kind,
    /// Whether the hero may still use `become`.
    #[serde(skip_serializing_if = "is_default")]
    pub may_change_class: bool,
    /// The least and the most damage of a hit.
    pub damage: (u32, u32),
    /// The chance to hit, in percent.
    pub accuracy: u32,
    /// Subtracted from each hit's damage, but never more than half of it.
    pub armour: u32,
    /// How far `shoot` reaches: 1 for most weapons, 2 for a spear, more for a bow.
    pub range: u32,
    /// The strength of the damage and mending from the hero's abilities and items, in percent.
    pub potency: u32,
    /// The legend keys of the hero's abilities.
    pub abilities: Vec<Kind>,
    /// The legend keys of the hero's perks.
    #[serde(skip_serializing_if = "is_default")]
    pub perks: Vec<Kind>,
    /// The perks on offer, of which the hero may `learn` one. Empty if no choice is open.
    #[serde(skip_serializing_if = "is_default")]
    pub offer: Vec<Kind>,
    /// The hero's statistics, once the run is over.
    #[serde(skip_serializing_if = "is_default")]
    pub tally: Option<Tally>,
}

/// One hero's statistics for a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Tally {
    /// Monsters killed by the hero or the hero's allies.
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
    /// What last brought the hero down.
    pub felled_by: Option<Arc<str>>,
}

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Lesson, LessonStep};
use crate::id_and_kind::{Id, Kind};
use crate::serde_field_attrs::{has_unknown, is_default, or_unknown};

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
    /// An ending from a later protocol version.
    #[serde(other)]
    Unknown,
}

/// The state that the whole party shares. When any field changes, a diff resends all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Party {
    /// The name of the floor that the party is on.
    pub place: Arc<str>,
    /// The party's extra lives, spent to revive a hero during a fight, or everyone when all are down.
    pub embers: u32,
    /// Who paused the game, while it is paused.
    #[serde(skip_serializing_if = "is_default")]
    pub paused_by: Option<Id>,
    /// The pending request for the party to descend the stairs, if any.
    #[serde(skip_serializing_if = "is_default")]
    pub call: Option<Call>,
    /// Whether defeat is on hold in case an absent hero returns. All others are down, with no lives left.
    #[serde(skip_serializing_if = "is_default")]
    pub vigil: bool,
    /// In the flight home, the rounds for which the stairs stay shut because a hero has just stepped away.
    #[serde(skip_serializing_if = "is_default")]
    pub stairs_shut: u32,
    /// The kind of floor that the party is on.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "or_unknown")]
    pub role: Role,
    /// The legend key of this floor's mood, which changes how the floor is played.
    #[serde(skip_serializing_if = "is_default")]
    pub mood: Option<Kind>,
    /// The legend key of the story scene for this floor, or for the run's ending.
    #[serde(skip_serializing_if = "is_default")]
    pub scene: Option<Kind>,
    /// The legend key of the most recent story scene. That legend entry's `about` text recaps the story.
    #[serde(skip_serializing_if = "is_default")]
    pub chapter: Option<Kind>,
    /// How hard the run is.
    #[serde(deserialize_with = "or_unknown")]
    pub difficulty: Difficulty,
    /// The legend key of the run's difficulty, if a content pack added it. `difficulty` is what it counts as.
    #[serde(skip_serializing_if = "is_default")]
    pub custom_difficulty: Option<Kind>,
    /// The legend keys of the rungs whose rules hold, from the first up. Their number is the run's rung.
    #[serde(skip_serializing_if = "is_default")]
    pub rungs: Vec<Kind>,
    /// Extra damage of monsters' weapon attacks, in percent, due to the difficulty and the party's size.
    #[serde(skip_serializing_if = "is_default")]
    pub ferocity: i32,
    /// Whether this is an unranked run that started below the first floor.
    #[serde(skip_serializing_if = "is_default")]
    pub practice: bool,
    /// Whether the party is on a safe floor (a hearth) other than the one where the run starts.
    #[serde(skip_serializing_if = "is_default")]
    pub resting: bool,
    /// The lessons that `set_lesson` accepts. Empty except at the hearth where a run starts.
    #[serde(skip_serializing_if = "is_default")]
    pub lessons: Vec<Lesson>,
    /// The id of the lesson that the party goes to when everyone is ready, in place of the first floor.
    #[serde(skip_serializing_if = "is_default")]
    pub next_lesson: Option<Kind>,
    /// The current step, while the party is in a lesson.
    #[serde(skip_serializing_if = "is_default")]
    pub lesson_step: Option<LessonStep>,
    /// The level, which all heroes share.
    pub level: u32,
    /// Progress towards the next level, in percent.
    pub progress: u32,
    /// The party's gold, for spending at merchants.
    pub gold: u32,
    /// The party's keys. Each opens one locked door.
    pub keys: u32,
    /// The hero who carries the fire, which the party must bring home in the run's last stage.
    #[serde(skip_serializing_if = "is_default")]
    pub bearer: Option<Id>,
    /// The dungeon's seed. Sent only once the run is over.
    #[serde(skip_serializing_if = "is_default")]
    pub seed: Option<Arc<str>>,
    /// Each hero's character sheet. Sheets are kept out of the hero entities, which are resent on every move.
    pub sheets: Vec<Sheet>,
}

/// One hero's request for the whole party to descend the stairs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Call {
    /// The hero who asked to descend.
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
    /// A safe floor where the party gathers. Heroes can `descend` from any cell, with no countdown.
    Hearth,
    /// A boss's floor, whose stairs open when the boss dies.
    Arena,
    /// The run's last stage, in which one hero carries the fire home while monsters pursue the party.
    Flight,
    /// A role from a later protocol version.
    #[serde(skip_deserializing)]
    Unknown,
}

/// How hard a run is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Difficulty {
    /// Weaker monsters, and more embers (extra lives).
    Easy,
    /// The intended balance.
    #[default]
    Normal,
    /// Stronger monsters, and fewer embers (extra lives).
    Hard,
    /// A difficulty from a later protocol version. A server never accepts this value.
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
    /// Whether the hero may still change class, with the `become` action.
    #[serde(skip_serializing_if = "is_default")]
    pub may_change_class: bool,
    /// The least and the most damage of a hit.
    pub damage: (u32, u32),
    /// The chance to hit, in percent.
    pub accuracy: u32,
    /// Subtracted from the damage of each hit on the hero. It stops at most half of that damage.
    pub armour: u32,
    /// How far `shoot` reaches: 1 for most weapons, 2 for a spear, more for a bow.
    pub range: u32,
    /// Multiplies the damage and healing of the hero's abilities and items, in percent.
    pub potency: u32,
    /// The legend keys of the hero's abilities.
    pub abilities: Vec<Kind>,
    /// The legend keys of the hero's subclass and perks, in the order in which they were learnt.
    #[serde(skip_serializing_if = "is_default")]
    pub perks: Vec<Kind>,
    /// The legend keys of the curses that the hero has taken.
    #[serde(skip_serializing_if = "is_default")]
    pub curses: Vec<Kind>,
    /// The perks or subclasses on offer, of which the hero may `learn` one. Empty if no choice is open.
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
    /// How many times the hero revived a friend who was down.
    pub lifts: u32,
    /// The number of items that the hero gave to friends.
    pub gifts: u32,
    /// How many combinations with a friend the hero started or finished.
    #[serde(skip_serializing_if = "is_default")]
    pub combinations: u32,
    /// Damage that the hero took in a friend's place.
    #[serde(skip_serializing_if = "is_default")]
    pub guarded: u32,
    /// How many times the hero was knocked down.
    pub falls: u32,
    /// The most that one unmarked blow took, in percent of the hero's full health without wounds.
    #[serde(skip_serializing_if = "is_default")]
    pub worst_blow: u32,
    /// The name of whatever last knocked the hero down.
    pub felled_by: Option<Arc<str>>,
}

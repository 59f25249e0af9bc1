use serde::{Deserialize, Serialize};

use super::Day;
use crate::serde_field_attrs::{is_default, or_unknown};
use crate::view::{Difficulty, Role, Status};

/// A summary of one run, as shown in a lobby, on a scoreboard or in a replay file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct RunCard {
    /// The run's permanent id.
    pub run: String,
    /// The game's name.
    pub game: String,
    /// Whether the run is in progress, won or lost.
    pub status: Status,
    /// The heroes, in the order in which they joined.
    pub heroes: Vec<HeroCard>,
    /// The deepest floor that the party has reached.
    pub depth: u32,
    /// The name of the party's current or final floor.
    pub place: String,
    /// What kind of floor the party is on, such as a safe floor or a boss's arena.
    #[serde(deserialize_with = "or_unknown")]
    pub role: Role,
    /// The party's level.
    pub level: u32,
    /// How hard the run is.
    #[serde(deserialize_with = "or_unknown")]
    pub difficulty: Difficulty,
    /// The name of the run's difficulty, if a content pack added it. `difficulty` is what it counts as.
    #[serde(skip_serializing_if = "is_default")]
    pub custom_difficulty: Option<String>,
    /// The run's rung of the ladder.
    #[serde(skip_serializing_if = "is_default")]
    pub challenge: u32,
    /// The id of the run's length, such as `short`. Absent for a full run.
    #[serde(skip_serializing_if = "is_default")]
    pub length: Option<String>,
    /// How many more heroes can join: 0 if the game is locked or over.
    pub room: u32,
    /// Which scoreboard the run is for.
    pub ranking: Ranking,
    /// The day on which the run began.
    pub day: Day,
    /// The score. Present once the run is over, unless it is unranked.
    #[serde(skip_serializing_if = "is_default")]
    pub points: Option<u32>,
    /// Whether a companion bot has played a hero in the run.
    #[serde(skip_serializing_if = "is_default")]
    pub assisted: bool,
    /// Whether this is a retry of a daily run: one of its players had already played that day's dungeon.
    #[serde(skip_serializing_if = "is_default")]
    pub retry: bool,
    /// Whether the run is in progress and someone was connected within the last minute.
    #[serde(skip_serializing_if = "is_default")]
    pub active: bool,
}

/// One hero of a [`RunCard`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct HeroCard {
    /// The hero's name.
    pub name: String,
    /// The display name of the hero's class.
    pub class: String,
    /// Whether the hero was added for a companion bot to play.
    #[serde(skip_serializing_if = "is_default")]
    pub companion: bool,
}

/// Which scoreboard a run is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ranking {
    /// The all-time scoreboard.
    Ranked,
    /// The scoreboard of the day on which the run began.
    Daily,
    /// No scoreboard: the players chose the seed, or the run is for practice or plays a hand-made scenario.
    #[default]
    #[serde(other)]
    Unranked,
}

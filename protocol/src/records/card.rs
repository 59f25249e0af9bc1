use serde::{Deserialize, Serialize};

use crate::later::or_unknown;
use crate::{Day, Difficulty, Role, Status, is_default};

/// One run in a few words, as a lobby, a scoreboard or a replay file shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct RunCard {
    /// The run's permanent id.
    pub run: String,
    /// The game's name.
    pub game: String,
    /// Whether it goes on, and how it ended.
    pub status: Status,
    /// In the order they joined.
    pub heroes: Vec<HeroCard>,
    /// The deepest floor that the party has reached.
    pub depth: u32,
    /// The name of the place where the party is, or ended.
    pub place: String,
    /// What kind of place that is.
    #[serde(deserialize_with = "or_unknown")]
    pub role: Role,
    /// The party's level.
    pub level: u32,
    /// How hard the run is.
    #[serde(deserialize_with = "or_unknown")]
    pub difficulty: Difficulty,
    /// How many more heroes can join: none if it is locked or over.
    pub room: u32,
    /// Which scoreboard it is for.
    pub ranking: Ranking,
    /// When it began.
    pub day: Day,
    /// Its score, once it is over, unless it is unranked.
    #[serde(skip_serializing_if = "is_default")]
    pub points: Option<u32>,
    /// A companion has played in it.
    #[serde(skip_serializing_if = "is_default")]
    pub assisted: bool,
    /// A daily run with a player who had been in another that day.
    #[serde(skip_serializing_if = "is_default")]
    pub retry: bool,
    /// It goes on, and someone is connected to it or was in the last minute.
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
    /// The name of their class, for people to read.
    pub class: String,
    /// The hero is a companion's own.
    #[serde(skip_serializing_if = "is_default")]
    pub companion: bool,
}

/// Which scoreboard a run is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ranking {
    /// The board of all time.
    Ranked,
    /// The board of the day on which it began.
    Daily,
    /// None: it has a chosen seed, or is practice or a scenario.
    #[default]
    #[serde(other)]
    Unranked,
}

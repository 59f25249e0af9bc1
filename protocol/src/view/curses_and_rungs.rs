//! The legend's facts about the hardships that a party chooses: curses, rungs and added difficulties.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Difficulty;
use crate::serde_field_attrs::{has_unknown, or_unknown};

/// A bargain that lies on the floor as a prop. The hero who uses it has its traits for the rest of the run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct CurseFacts {
    /// What the hero gains, in a sentence.
    pub gain: Arc<str>,
    /// What the hero pays, in a sentence.
    pub price: Arc<str>,
}

/// One rung of the ladder. A run on a rung has the rules of every lower rung too.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct RungFacts {
    /// The rung's number, from 1 up.
    pub number: u32,
    /// Who has the entry's `traits` and `outcomes`.
    #[serde(deserialize_with = "or_unknown")]
    pub affects: RungSubject,
}

/// The creatures to whom a rung gives its traits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RungSubject {
    /// The heroes, but not their allies.
    #[default]
    Heroes,
    /// Every foe.
    Foes,
    /// Foes that have an elite trait.
    Elites,
    /// Bosses.
    Bosses,
    /// A subject from a later protocol version.
    #[serde(skip_deserializing)]
    Unknown,
}

has_unknown!(RungSubject);

impl RungSubject {
    /// Whether the subject includes a foe of this sort.
    pub fn includes_foe(self, is_elite: bool, is_boss: bool) -> bool {
        match self {
            Self::Foes => true,
            Self::Elites => is_elite,
            Self::Bosses => is_boss,
            Self::Heroes | Self::Unknown => false,
        }
    }
}

/// A difficulty that a content pack has added.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct DifficultyFacts {
    /// The built-in difficulty that it counts as, for points and for the ladder.
    #[serde(deserialize_with = "or_unknown")]
    pub like: Difficulty,
}

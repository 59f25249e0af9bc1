use std::collections::BTreeMap;
use std::sync::Arc;

use protocol::{Kind, Look, Role};
use serde::Deserialize;
use toml::Spanned;

use super::{Content, Def, Document, Mistake};
use crate::drawing::{self, Symbols};

/// The recipe for one floor.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stage {
    /// Stages are played from the lowest up. Gaps leave room for more.
    pub order: u32,
    pub depth: u32,
    pub name: Arc<str>,
    #[serde(default)]
    pub role: Role,
    /// Played on arrival.
    pub scene: Option<Kind>,
    /// With a map, the floor is drawn rather than made.
    pub map: Option<Spanned<String>>,
    #[serde(default)]
    pub legend: Symbols,
    #[serde(default)]
    pub per_room: (u32, u32),
    /// How many items a lone hero finds.
    #[serde(default)]
    pub loot: u32,
    pub pursuit: Option<Pursuit>,
}

/// Monsters that keep coming from where the party came in.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pursuit {
    /// Each with its weight.
    pub monsters: BTreeMap<Kind, u32>,
    /// Rounds between waves. A wave has one monster for every two heroes.
    pub every: u32,
}

impl Def for Stage {
    fn look(&self) -> Option<Look> {
        None
    }

    fn check(&self, content: &Content, document: &Document, at: usize) -> Result<(), Mistake> {
        if content
            .stages
            .values()
            .filter(|other| other.order == self.order && other.name != self.name)
            .count()
            > 0
        {
            return Err(document.mistake(at, format!("another stage has the order {} too", self.order)));
        }
        self.map.iter().try_for_each(|map| drawing::checked(map, &self.legend, content, document).map(drop))
    }
}

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Id, Kind, Pos};

/// The passing dangers in sight. A diff replaces them in one piece.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Hazards {
    /// Fire and gas: each cell with its key in the legend.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clouds: Vec<(Pos, Kind)>,
    /// Attacks that are about to land.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark>,
}

impl Hazards {
    /// The fire or gas on a cell.
    pub fn cloud_at(&self, pos: Pos) -> Option<&Kind> {
        self.clouds.iter().find(|(at, _)| *at == pos).map(|(_, kind)| kind)
    }

    /// An attack that is about to land on a cell.
    pub fn mark_at(&self, pos: Pos) -> Option<&Mark> {
        self.marks.iter().find(|mark| mark.cells.contains(&pos))
    }
}

/// An attack that lands in its monster's next round.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Mark {
    /// Whose it is.
    pub by: Id,
    /// What to call it.
    pub name: Arc<str>,
    /// Those of its cells that are in sight.
    pub cells: Vec<Pos>,
    /// The most damage that it is sure to threaten, before its victim's own traits.
    pub damage: u32,
}

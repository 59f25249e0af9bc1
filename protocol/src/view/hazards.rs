use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::geometry::Pos;
use crate::id_and_kind::{Id, Kind};

/// The temporary dangers in sight. When any of them changes, a diff resends them all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Hazards {
    /// The cells that are covered by fire or gas, each with the legend key of what covers it.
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

/// An announced attack, which lands in the attacker's next round.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Mark {
    /// The attacker.
    pub by: Id,
    /// The attack's name.
    pub name: Arc<str>,
    /// The cells that the attack will hit, limited to those in sight.
    pub cells: Vec<Pos>,
    /// An estimate of the attack's highest damage, ignoring the victim's defences.
    pub damage: u32,
}

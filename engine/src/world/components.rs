use std::collections::BTreeSet;

use protocol::{Id, Kind, Pos};
use serde::{Deserialize, Serialize};

/// Played by a person.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Hero {
    pub class: Kind,
    pub seat: u8,
    pub presence: Presence,
    pub last_seq: u64,
    /// The revision of the last thing that the player had to see.
    pub alarm_rev: u64,
    /// The monsters in their own sight, to tell when a new one comes.
    pub watching: Vec<Id>,
    pub wounds: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Presence {
    Standing,
    Down,
    Away(Absence),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Absence {
    pub cell: Pos,
    pub depth: u32,
    /// They left during the trouble that is still going on, so the party may wait for them.
    pub missed: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Health {
    pub hp: u32,
    /// Before wounds.
    pub max: u32,
}

impl Health {
    pub(crate) fn full(max: u32) -> Self {
        Self { hp: max, max }
    }
}

/// Played by the engine.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mind {
    pub awake: bool,
    /// The heroes that it is dealing with. Only the standing ones count.
    pub foes: BTreeSet<Id>,
    /// Those who have attacked it since its last round.
    pub attackers: BTreeSet<Id>,
    pub hunt: Option<Hunt>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Hunt {
    pub quarry: Id,
    /// Turns for which it can still follow a quarry that it does not see.
    pub scent: u32,
}

/// Where an item or a prop is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Location {
    Ground(Pos),
    Pack(Id),
}

/// Can be carried.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Item {
    /// Someone put it down on purpose, so walking over it does not pick it up.
    pub dropped: bool,
}

/// The party has seen this item or prop, and remembers it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Spotted;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use protocol::{Id, Kind, Pos, Tally, Team};
use serde::{Deserialize, Serialize};

use crate::rules::powers::Power;

/// Played by a person.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Hero {
    pub class: Kind,
    pub seat: u8,
    pub presence: Presence,
    pub last_seq: u64,
    /// The revision of the last thing that the player had to see.
    pub alarm_rev: u64,
    /// The monsters in their own sight, to tell when a new one comes.
    #[serde(rename = "watching")]
    pub monsters_in_sight: Vec<Id>,
    pub wounds: u32,
    pub grit: u32,
    pub sparks: u32,
    /// One of each group at most.
    pub worn: Vec<Id>,
    pub perks: Vec<Kind>,
    /// The perks to choose from, while a level's choice is open.
    pub offer: Vec<Kind>,
    /// The shrines, chests and bosses of this floor that they have had their share of.
    #[serde(rename = "had")]
    pub claimed: BTreeSet<Id>,
    pub has_acted: bool,
    pub tally: Tally,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Presence {
    #[default]
    Standing,
    Down,
    Away(Absence),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Absence {
    pub cell: Pos,
    /// The party is still on the floor that the cell is on.
    pub same_floor: bool,
    /// They left during the trouble that is still going on, so the party may wait for them.
    #[serde(rename = "missed")]
    pub left_mid_fight: bool,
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
#[serde(default)]
pub(crate) struct MonsterState {
    pub awake: bool,
    pub team: Team,
    /// It was summoned, or split off, so killing it earns nothing.
    #[serde(rename = "conjured")]
    pub summoned: bool,
    /// Its behaviours' own.
    #[serde(rename = "notes")]
    pub memory: BTreeMap<Kind, i32>,
    /// The heroes that it is dealing with. Only the standing ones count.
    pub foes: BTreeSet<Id>,
    /// Those who have attacked it since its last round.
    pub attackers: BTreeSet<Id>,
    pub hunt: Option<Hunt>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Hunt {
    #[serde(rename = "quarry")]
    pub target: Id,
    /// Turns for which it can still follow a quarry that it does not see.
    #[serde(rename = "scent")]
    pub turns_left: u32,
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
#[serde(default)]
pub(crate) struct Item {
    /// Someone put it down on purpose, so walking over it does not pick it up.
    pub dropped: bool,
    pub plus: u32,
    pub charges: Option<u32>,
    pub price: Option<u32>,
    /// The chest or boss of whose loot each hero takes one.
    pub pick_from: Option<Id>,
    /// Part of a hero's kit.
    pub keepsake: bool,
}

/// The party has seen this item or prop, and remembers it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Spotted;

/// A monster on the party's side.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Ally {
    pub owner: Id,
    /// None is for good.
    pub rounds: Option<u32>,
    /// When its rounds are up it turns back, rather than fading.
    pub charmed: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Boss {
    /// None until its first turn.
    pub phase: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Condition {
    pub kind: Kind,
    pub rounds: u32,
    pub by: Option<Id>,
    /// It came in the round that is running, which does not count against it.
    pub fresh: bool,
}

/// An attack that lands in its monster's next round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub name: Arc<str>,
    pub cells: Vec<Pos>,
    pub power: Power,
    /// Heroes who have not acted since it covered them.
    pub spared: BTreeSet<Id>,
    /// The way that the monster itself goes as the attack lands, if it moves.
    #[serde(default)]
    pub path: Vec<Pos>,
}

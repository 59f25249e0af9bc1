use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use protocol::{Id, Kind, Pos, Tally, Team};
use serde::{Deserialize, Serialize};

use crate::rules::effects::Power;
use crate::rules::traits::Traits;

/// What a hero has paid to props for good, in full health and in points of enchantment.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Paid {
    pub vigour: u32,
    pub weapon: u32,
    pub armour: u32,
}

impl Paid {
    pub(crate) fn add(&mut self, more: Self) {
        self.vigour = self.vigour.saturating_add(more.vigour);
        self.weapon = self.weapon.saturating_add(more.weapon);
        self.armour = self.armour.saturating_add(more.armour);
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Hero {
    pub class: Kind,
    pub seat: u8,
    pub presence: Presence,
    pub last_seq: u64,
    /// The game revision at which the player was last warned of danger. Actions chosen earlier are refused.
    pub alarm_rev: u64,
    #[serde(rename = "watching")]
    pub monsters_in_sight: Vec<Id>,
    pub wounds: u32,
    /// The hit points that the hero had before the blow that last felled them.
    pub hp_before_fall: Option<u32>,
    pub sparks: u32,
    /// The percentage of the next spark that kills have earned.
    pub spark_progress: u32,
    /// The hero joined in the middle of a floor, and has not yet arrived on another in person.
    pub late: bool,
    pub paid: Paid,
    pub worn: Vec<Id>,
    /// What the hero has learnt at each level, which includes their subclass.
    pub perks: Vec<Kind>,
    /// The level at which the hero last passed over each perk.
    pub passed_over: BTreeMap<Kind, u32>,
    pub curses: Vec<Kind>,
    /// The perks or subclasses that the hero may choose from. Empty if no choice is pending.
    pub offer: Vec<Kind>,
    /// The shrines, chests and bosses on this floor whose reward the hero has taken.
    #[serde(rename = "had")]
    pub looted: BTreeSet<Id>,
    pub has_acted: bool,
    pub tally: Tally,
}

/// A hero's lasting traits, looked up once because the rules read them many times in each step.
#[derive(Clone, Debug)]
pub(crate) struct Build {
    pub class: Option<Arc<Traits>>,
    /// From perks, gear, relics and curses.
    pub gained: Vec<Arc<Traits>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Presence {
    #[default]
    Standing,
    Down,
    Away(Absence),
}

impl Presence {
    pub(crate) fn left_mid_fight(self) -> bool {
        matches!(self, Self::Away(absence) if absence.left_mid_fight)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Absence {
    pub cell: Pos,
    /// Whether the party is still on the floor where the hero left.
    pub same_floor: bool,
    /// The hero left during a fight that is still going on. The party cannot be defeated until they return.
    #[serde(rename = "missed")]
    pub left_mid_fight: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Health {
    pub hp: u32,
    /// The base maximum, before traits and wounds.
    pub max: u32,
}

impl Health {
    pub(crate) fn full(max: u32) -> Self {
        Self { hp: max, max }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct MonsterState {
    pub awake: bool,
    pub team: Team,
    /// Killing a summoned monster gives no experience, sparks or loot.
    #[serde(rename = "conjured")]
    pub summoned: bool,
    #[serde(rename = "notes")]
    pub memory: BTreeMap<Kind, i32>,
    /// The heroes that the monster is fighting. Only those who are standing count.
    #[serde(rename = "foes")]
    pub opponents: BTreeSet<Id>,
    pub attackers: BTreeSet<Id>,
    pub hunt: Option<Hunt>,
    /// The band that wakes when this monster meets a hero. `None` once it has.
    pub band: Option<u32>,
    pub elite: Option<Kind>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Hunt {
    #[serde(rename = "quarry")]
    pub target: Id,
    /// How many more turns the monster follows the target without seeing them.
    #[serde(rename = "scent")]
    pub turns_left: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Location {
    Ground(Pos),
    Pack(Id),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Item {
    /// A hero dropped the item on purpose, so walking over it does not pick it up.
    pub dropped: bool,
    pub plus: u32,
    pub affix: Option<Kind>,
    pub charges: Option<u32>,
    pub price: Option<u32>,
    /// The chest or boss that dropped the item. Each hero may take only one item from that source.
    pub pick_from: Option<Id>,
    pub keepsake: bool,
}

/// Marks a prop as one of the choices of the event with this id.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ChoiceOf(pub Id);

/// Marks an item or prop that the party has seen, and so keeps on its map.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Spotted;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Ally {
    pub owner: Id,
    /// The rounds left as an ally. `None` for a permanent ally.
    pub rounds: Option<u32>,
    /// A charmed ally becomes a foe again when its rounds run out. Any other vanishes.
    pub charmed: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Boss {
    /// The index of the boss's current phase. `None` until its first turn.
    pub phase: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Condition {
    pub kind: Kind,
    pub rounds: u32,
    pub by: Option<Id>,
    /// The condition was added in the current round, which does not count against its duration.
    pub fresh: bool,
}

/// A telegraphed attack: a monster marks cells now, and hits them in its next round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub name: Arc<str>,
    pub cells: Vec<Pos>,
    pub power: Power,
    /// Actors that the attack will not hit, such as heroes who have had no chance to dodge.
    pub spared: BTreeSet<Id>,
    /// The path that the monster moves along when the attack lands. Empty if it stays put.
    #[serde(default)]
    pub path: Vec<Pos>,
}

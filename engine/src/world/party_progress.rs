use std::collections::{BTreeMap, BTreeSet};

use protocol::{Difficulty, Id, Kind};
use serde::{Deserialize, Serialize};

use super::Paid;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Party {
    pub difficulty: Difficulty,
    /// A difficulty that a pack has added. `difficulty` is then the one that it counts as.
    pub custom_difficulty: Option<Kind>,
    /// The depth of the run's first floor. A run that starts deeper than floor 1 is a practice run.
    pub start_depth: u32,
    pub route: RouteChoices,
    /// The lesson that the party goes to from the hearth.
    pub next_lesson: Option<Kind>,
    pub level: u32,
    pub xp: u32,
    pub embers: u32,
    /// The number of heroes that the embers were last granted for.
    pub embers_for: usize,
    /// Whether a hero has acted outside the hearth (the lobby floor), or the party has left a dungeon floor.
    #[serde(rename = "under_way")]
    pub started: bool,
    pub gold: u32,
    pub keys: u32,
    pub bearer: Option<Id>,
    pub chapter: Option<Kind>,
    pub paused_by: Option<Id>,
    pub call: Option<StairsCall>,
    pub joined: usize,
    /// The seat numbers of the heroes who have received a practice run's kit.
    #[serde(rename = "provisioned")]
    pub given_practice_kit: BTreeSet<u8>,
    /// The worst state in which any hero was lately removed. The stairs heal it, as they would the hero.
    pub removed_fatigue: Fatigue,
    /// What removed heroes had paid to props, which the next hero to join lacks too.
    pub removed_paid: Paid,
    /// The enchantment of each starting item that a removed hero had.
    pub removed_kit: BTreeMap<Kind, u32>,
    /// The kinds of thing that the party has seen. Clients are sent descriptions of only these.
    #[serde(rename = "met")]
    pub known_kinds: BTreeSet<Kind>,
    /// Maps each unidentified kind of item to the kind that it looks like.
    pub disguises: BTreeMap<Kind, Kind>,
    /// The relics and curses that have turned up in this run.
    pub dealt: BTreeSet<Kind>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LessonProgress {
    pub id: Kind,
    /// The index of the current step.
    pub step: usize,
    /// Whether a hero other than the companion has used an ability during this step.
    pub has_used_ability: bool,
    pub companion: Option<Id>,
    /// The stage that the party came from.
    pub hearth: Kind,
    pub party_before: Party,
}

/// What the party has decided about its route. The stages follow from this, the seed and the content.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RouteChoices {
    /// `None` for a run that began before routes forked. It is full length, and is offered no choice.
    pub length: Option<Kind>,
    /// The rung of the ladder, which changes what the floors are dealt.
    pub challenge: u32,
    /// Maps each settled fork to the id of the way that was taken.
    pub ways: BTreeMap<Kind, Kind>,
    /// The way that each hero wants at the next fork.
    pub votes: BTreeMap<Id, Kind>,
    /// The mood that each earlier stage had.
    pub moods: BTreeMap<Kind, Kind>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StairsCall {
    pub by: Id,
    pub accepted: BTreeSet<Id>,
}

/// How far a hero is from being rested.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Fatigue {
    pub lost_health_percent: u32,
    pub wounds: u32,
    pub spent_sparks: u32,
}

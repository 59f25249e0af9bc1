//! What is reported about one simulated game.

use std::collections::BTreeSet;
use std::sync::Arc;

use protocol::Kind;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Victory,
    Defeat,
    Stuck,
}

#[derive(Serialize)]
pub(crate) struct GameResult {
    pub seed: u64,
    pub outcome: Outcome,
    pub depth: u32,
    pub actions: u64,
    /// A hash of the game's final state, which shows whether two games went the same way.
    pub hash: String,
    pub place: Arc<str>,
    pub level: u32,
    pub classes: Vec<Kind>,
    /// The ids of the stages reached, the bosses met and the floor moods met, in order.
    pub route: Vec<Kind>,
    pub bosses: Vec<Kind>,
    pub moods: Vec<Kind>,
    /// The ids of the subclasses, relics and curses that the party ended with.
    pub subclasses: Vec<Kind>,
    pub relics: Vec<Kind>,
    pub curses: Vec<Kind>,
    /// What felled the last hero, in a defeat.
    pub killer: Option<Arc<str>>,
    pub damage_taken: u32,
    pub falls: u32,
    /// The most that one unmarked blow took, in percent of its victim's full health without wounds.
    pub worst_blow: u32,
    #[serde(flatten)]
    pub counts: Counts,
    #[serde(skip)]
    pub found: BTreeSet<Arc<str>>,
    /// The names of the items and abilities that the party used, threw or wore.
    #[serde(skip)]
    pub used: BTreeSet<Arc<str>>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Counts {
    /// The estimated time that people would need for this run.
    pub play_ms: u64,
    /// The estimated time that a hero lay fallen, averaged over the party.
    pub down_ms: u64,
    pub actions_in_danger: u64,
    /// The number of actions that heroes took while sharing a fight with another hero.
    pub actions_shared: u64,
    pub refusals: u64,
}

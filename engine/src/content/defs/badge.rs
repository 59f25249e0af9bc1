use std::collections::BTreeMap;

use super::*;

/// An honour in a player's record, which a finished run earns if its measures are within these bounds.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Badge {
    pub name: Arc<str>,
    pub about: Arc<str>,
    #[serde(default)]
    least: BTreeMap<Measure, u32>,
    #[serde(default)]
    most: BTreeMap<Measure, u32>,
}

/// A number about one player's finished run, or about all of their runs up to it. Yes is 1, and no is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Won,
    Full,
    Hard,
    Daily,
    Rung,
    /// The people in the party. Companions do not count.
    Players,
    /// The different classes that the people played.
    Classes,
    Bosses,
    SideFloors,
    Embers,
    Gold,
    Kills,
    Lifts,
    Gifts,
    Healed,
    Guarded,
    Combinations,
    Falls,
    Relics,
    Curses,
    PartyFalls,
    /// The lowest count among the people in the party, as are the next three.
    EachLifts,
    EachCombinations,
    EachRelics,
    EachCurses,
    Runs,
    /// The most runs that the player has finished with any one of this run's other players.
    RunsTogether,
    /// The different classes that the player has won with, and likewise for subclasses.
    ClassesWon,
    SubclassesWon,
    MonstersMet,
    RelicsFound,
}

const YES_OR_NO: [Measure; 4] = [Measure::Won, Measure::Full, Measure::Hard, Measure::Daily];

impl Badge {
    /// A badge is not earned if one of its measures is unknown.
    pub fn is_earned(&self, value_of: impl Fn(Measure) -> Option<u32>) -> bool {
        self.least.iter().all(|(&measure, &least)| value_of(measure).is_some_and(|value| value >= least))
            && self.most.iter().all(|(&measure, &most)| value_of(measure).is_some_and(|value| value <= most))
    }
}

impl Content {
    pub fn badge(&self, id: &str) -> Option<&Badge> {
        self.badges.get(id).map(|badge| &**badge)
    }

    pub fn badges(&self) -> impl Iterator<Item = (&Kind, &Badge)> {
        self.badges.iter().map(|(id, badge)| (id, &**badge))
    }
}

impl Def for Badge {
    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        let is_impossible =
            |(measure, least): (&Measure, &u32)| self.most.get(measure).is_some_and(|most| most < least);
        let message = if self.least.is_empty() && self.most.is_empty() {
            "a badge needs a measure in `least` or `most`"
        } else if YES_OR_NO.iter().any(|measure| self.least.get(measure).is_some_and(|&least| least > 1)) {
            "`won`, `full`, `hard` and `daily` are 1 for yes and 0 for no, and count no runs"
        } else if self.least.iter().any(is_impossible) {
            "a measure's `least` is above its `most`, so no run could earn the badge"
        } else {
            return Ok(());
        };
        Err(context.error(message))
    }
}

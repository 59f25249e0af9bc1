//! Counts what a simulation met, so that it cannot pass by meeting nothing.

use std::collections::BTreeMap;

macro_rules! sights {
    ($($name:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(super) enum Sight { $($name),* }

        const ALL: &[Sight] = &[$(Sight::$name),*];
    };
}

sights! {
    ActDone, ActHeld, ActReplaced, ActCancelled, ActStale, ActUnavailable,
    PatienceRanOut, Removed, Victory, Defeat,
    LineCut, LineStalled, Displaced, Reconnected,
    Crash, CleanStop, Reload, Fold, LeftMemory,
    DiskFull, FailedButLanded, FailedAndLost, LandedUnanswered, LandedLate, FencedOff, NeverServed,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Tally(BTreeMap<Sight, u64>);

impl Tally {
    pub(super) fn note(&mut self, sight: Sight) {
        *self.0.entry(sight).or_default() += 1;
    }

    pub(super) fn absorb(&mut self, other: Self) {
        for (sight, count) in other.0 {
            *self.0.entry(sight).or_default() += count;
        }
    }

    pub(super) fn never_seen(&self) -> Vec<Sight> {
        ALL.iter().copied().filter(|sight| !self.0.contains_key(sight)).collect()
    }
}

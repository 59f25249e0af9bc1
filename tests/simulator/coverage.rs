//! Counts the notable situations that the simulations reach, so that the test can require each to occur.

use std::collections::BTreeMap;

macro_rules! cases {
    ($($name:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(super) enum Case { $($name),* }

        const ALL: &[Case] = &[$(Case::$name),*];
    };
}

cases! {
    ActDone, ActHeld, ActReplaced, ActCancelled, ActStale, ActUnavailable,
    PatienceRanOut, Removed, Victory, Defeat,
    ConnectionCut, ConnectionStalled, Displaced, Reconnected,
    Crash, CleanStop, Reload, Checkpoint, Unloaded,
    DiskFull, FailedButStored, FailedAndLost, StoredUnanswered, StoredLate, FencedOff, NeverServed,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Coverage(BTreeMap<Case, u64>);

impl Coverage {
    pub(super) fn record(&mut self, case: Case) {
        *self.0.entry(case).or_default() += 1;
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (case, count) in other.0 {
            *self.0.entry(case).or_default() += count;
        }
    }

    pub(super) fn unreached(&self) -> Vec<Case> {
        ALL.iter().copied().filter(|case| !self.0.contains_key(case)).collect()
    }
}

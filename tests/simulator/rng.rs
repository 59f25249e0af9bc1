use std::ops::Range;
use std::time::Duration;

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

pub(super) struct SimRng(Pcg32);

impl SimRng {
    pub(super) fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub(super) fn range(&mut self, range: Range<u32>) -> u32 {
        range.start + self.0.next_u32() % (range.end - range.start)
    }

    pub(super) fn percent(&mut self, chance: u32) -> bool {
        self.range(0..100) < chance
    }

    pub(super) fn millis(&mut self, range: Range<u32>) -> Duration {
        Duration::from_millis(self.range(range).into())
    }

    pub(super) fn pick<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let choices: Vec<T> = choices.into_iter().collect();
        let nth = self.range(0..choices.len().max(1) as u32);
        choices.into_iter().nth(nth as usize)
    }
}

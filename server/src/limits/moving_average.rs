//! Tells what is usually slow from what was slow once.

use std::time::Duration;

/// How long something takes, as a running average over about `SPAN` times.
#[derive(Default)]
pub(crate) struct Usual<const LIMIT_MS: u64, const SPAN: u32>(Duration);

impl<const LIMIT_MS: u64, const SPAN: u32> Usual<LIMIT_MS, SPAN> {
    const LIMIT: Duration = Duration::from_millis(LIMIT_MS);

    pub(crate) fn note(&mut self, time: Duration) {
        // Capped, so that one new floor or one hiccup of the machine counts for little.
        self.0 = ((SPAN - 1) * self.0 + time.min(3 * Self::LIMIT)) / SPAN;
    }

    pub(crate) fn is_too_long(&self) -> bool {
        self.0 > Self::LIMIT
    }
}

use std::time::{Duration, Instant};

use crate::input::Key;

/// A key that arrives twice within this time is treated as held down.
const REPEAT_GAP: Duration = Duration::from_millis(300);

/// After a call to `arm`, blocks the key that is held down until the player releases it or presses another.
#[derive(Default)]
pub(crate) struct RepeatGuard {
    last: Option<(Key, Instant)>,
    armed: bool,
    has_blocked: bool,
}

impl RepeatGuard {
    pub(crate) fn arm(&mut self) {
        self.armed = true;
    }

    /// Whether to accept the key. Browsers report `is_held`. For terminals, holding is inferred from timing.
    pub(crate) fn allows(&mut self, key: Key, is_held: bool, now: Instant) -> bool {
        let last = self.last.replace((key, now));
        self.armed &= last.is_some_and(|(last, at)| last == key && (is_held || now - at < REPEAT_GAP));
        self.has_blocked = self.armed;
        !self.armed
    }

    /// The key that was last pressed, if it was blocked.
    pub(crate) fn blocked_key(&self) -> Option<Key> {
        self.last.filter(|_| self.has_blocked).map(|(key, _)| key)
    }
}

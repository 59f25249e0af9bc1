use std::time::{Duration, Instant};

use crate::input::Key;

/// The same key again within this time counts as held down.
const REPEAT_GAP: Duration = Duration::from_millis(300);

/// Once armed, blocks a held key until the player releases it or presses another.
#[derive(Default)]
pub(crate) struct RepeatGuard {
    last: Option<(Key, Instant)>,
    armed: bool,
}

impl RepeatGuard {
    pub(crate) fn arm(&mut self) {
        self.armed = true;
    }

    /// `is_held` comes only from a browser. It overrides the timing, which network lag distorts.
    pub(crate) fn allows(&mut self, key: Key, is_held: bool, now: Instant) -> bool {
        let last = self.last.replace((key, now));
        self.armed &= last.is_some_and(|(last, at)| last == key && (is_held || now - at < REPEAT_GAP));
        !self.armed
    }
}

use std::time::{Duration, Instant};

use crate::input::Key;

/// A key that comes again sooner than this is being held down, or hammered without looking.
const PAUSE: Duration = Duration::from_millis(300);

/// After an alarm, drops a repeating key until it pauses or another key comes.
#[derive(Default)]
pub(crate) struct RepeatGuard {
    last: Option<(Key, Instant)>,
    armed: bool,
}

impl RepeatGuard {
    pub(crate) fn arm(&mut self) {
        self.armed = true;
    }

    /// A key that is known to be `held` has not paused, however the line spaces it out.
    pub(crate) fn lets_through(&mut self, key: Key, held: bool, now: Instant) -> bool {
        let repeating =
            self.last.replace((key, now)).is_some_and(|(last, at)| last == key && (held || now - at < PAUSE));
        self.armed &= repeating;
        !self.armed
    }
}

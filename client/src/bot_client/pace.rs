//! How long a bot leaves between two acts.

use std::time::Duration;

/// Well inside a server's default limit of 100 messages a second.
const FASTEST: Duration = Duration::from_millis(15);
const SLOWEST_LIMIT: Duration = Duration::from_secs(1);
/// Behind its leader by more steps than these, it trots, and runs.
const TROT: u32 = 3;
const RUN: u32 = 6;

#[derive(Clone, Copy, Debug)]
pub struct Pace {
    step: Duration,
    /// The least that the server is thought to allow.
    limit: Duration,
}

impl Pace {
    /// Slow enough to follow by eye.
    pub const DEFAULT_STEPS_PER_SECOND: u32 = 8;
    pub const MAX_STEPS_PER_SECOND: u32 = 60;

    pub fn from_steps_per_second(steps: u32) -> Self {
        Self { step: Duration::from_secs(1) / steps.max(1), limit: FASTEST }
    }

    pub(super) fn at_once(self) -> Duration {
        self.limit
    }

    /// A round takes longer to read than a step, and friends need time to come and help.
    pub(super) fn in_danger(self) -> Duration {
        self.limit.max(self.step * 3)
    }

    pub(super) fn when_behind_by(self, steps: u32) -> Duration {
        let haste = match steps {
            _ if steps > RUN => 8,
            _ if steps > TROT => 3,
            _ => 1,
        };
        self.limit.max(self.step / haste)
    }

    /// The server has said that it is too fast.
    pub(super) fn slow_down(&mut self) {
        self.limit = SLOWEST_LIMIT.min(self.limit * 2);
    }
}

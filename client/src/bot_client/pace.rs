//! How long a bot waits between two acts.

use std::time::Duration;

/// The shortest time between acts. It keeps a bot under a server's default limit of 100 messages a second.
const MIN_INTERVAL: Duration = Duration::from_millis(15);
const MAX_BACKOFF: Duration = Duration::from_secs(1);
/// A bot speeds up when it is more than this many steps behind its leader.
const TROT_DISTANCE: u32 = 3;
const RUN_DISTANCE: u32 = 6;

#[derive(Clone, Copy, Debug)]
pub struct Pace {
    step: Duration,
    /// The shortest interval that the server's rate limit is assumed to allow.
    min_interval: Duration,
}

impl Pace {
    pub const DEFAULT_STEPS_PER_SECOND: u32 = 8;
    pub const MAX_STEPS_PER_SECOND: u32 = 60;

    pub fn from_steps_per_second(steps: u32) -> Self {
        Self { step: Duration::from_secs(1) / steps.max(1), min_interval: MIN_INTERVAL }
    }

    pub(super) fn fastest(self) -> Duration {
        self.min_interval
    }

    /// The interval between acts in danger. It is long, so that human players can follow and come to help.
    pub(super) fn in_danger(self) -> Duration {
        self.min_interval.max(self.step * 3)
    }

    pub(super) fn when_behind_by(self, steps: u32) -> Duration {
        let speedup = match steps {
            _ if steps > RUN_DISTANCE => 8,
            _ if steps > TROT_DISTANCE => 3,
            _ => 1,
        };
        self.min_interval.max(self.step / speedup)
    }

    pub(super) fn slow_down(&mut self) {
        self.min_interval = MAX_BACKOFF.min(self.min_interval * 2);
    }
}

use std::time::{Duration, Instant};

/// Allows `count` events in each `period`, and all of them in one burst. A `count` of 0 is unlimited.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    pub count: u32,
    pub period: Duration,
}

/// A leaky bucket. The caller passes in the time, so that hosts can run on virtual time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RateLimiter {
    empty_at: Option<Instant>,
}

impl RateLimiter {
    pub(crate) fn has_room(self, rate: Rate, now: Instant) -> bool {
        rate.count == 0 || self.backlog(now) + rate.period / rate.count <= rate.period
    }

    pub(crate) fn charge(&mut self, rate: Rate, now: Instant) {
        self.empty_at =
            Some(now + self.backlog(now) + rate.period.checked_div(rate.count).unwrap_or_default());
    }

    pub(crate) fn try_charge(&mut self, rate: Rate, now: Instant) -> bool {
        let allowed = self.has_room(rate, now);
        if allowed {
            self.charge(rate, now);
        }
        allowed
    }

    pub(crate) fn is_idle(self, now: Instant) -> bool {
        self.backlog(now).is_zero()
    }

    fn backlog(self, now: Instant) -> Duration {
        self.empty_at.map_or(Duration::ZERO, |at| at.saturating_duration_since(now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_allowed_and_then_the_steady_rate() {
        let (rate, start) = (Rate { count: 10, period: Duration::from_secs(1) }, Instant::now());
        let mut limiter = RateLimiter::default();
        let mut allowed =
            |ms| (0..50).filter(|_| limiter.try_charge(rate, start + Duration::from_millis(ms))).count();
        assert_eq!([allowed(0), allowed(50), allowed(300), allowed(60_000)], [10, 0, 3, 10]);
    }
}

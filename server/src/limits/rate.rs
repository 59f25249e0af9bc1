use std::time::{Duration, Instant};

/// A leaky bucket that allows `count` events in each `period`, even in one burst. A `count` of 0 is unlimited.
pub(crate) struct RateLimiter {
    period: Duration,
    cost: Duration,
    empty_at: Option<Instant>,
}

impl RateLimiter {
    pub(crate) fn new(count: u32, period: Duration) -> Self {
        Self { period, cost: period.checked_div(count).unwrap_or_default(), empty_at: None }
    }

    pub(crate) fn has_room(&self, now: Instant) -> bool {
        self.backlog(now) + self.cost <= self.period
    }

    pub(crate) fn charge(&mut self, now: Instant) {
        self.empty_at = Some(now + self.backlog(now) + self.cost);
    }

    pub(crate) fn try_charge(&mut self, now: Instant) -> bool {
        self.has_room(now).then(|| self.charge(now)).is_some()
    }

    pub(super) fn backlog(&self, now: Instant) -> Duration {
        self.empty_at.map_or(Duration::ZERO, |at| at.saturating_duration_since(now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_allowed_and_then_the_steady_rate() {
        let (mut limiter, start) = (RateLimiter::new(10, Duration::from_secs(1)), Instant::now());
        let mut allowed =
            |ms| (0..50).filter(|_| limiter.try_charge(start + Duration::from_millis(ms))).count();
        assert_eq!([allowed(0), allowed(50), allowed(300), allowed(60_000)], [10, 0, 3, 10]);
    }
}

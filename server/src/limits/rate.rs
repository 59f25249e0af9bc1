use std::time::{Duration, Instant};

/// So many a period, all of which may come at once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    pub count: u32,
    pub period: Duration,
}

/// How much of a rate is used up. It takes the time as an argument, so that hosts can run on a virtual clock.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Meter {
    paid_off_at: Option<Instant>,
}

impl Meter {
    /// A count of 0 allows everything.
    pub(crate) fn has_room(self, rate: Rate, now: Instant) -> bool {
        rate.count == 0 || self.debt(now) + rate.period / rate.count <= rate.period
    }

    pub(crate) fn charge(&mut self, rate: Rate, now: Instant) {
        self.paid_off_at =
            Some(now + self.debt(now) + rate.period.checked_div(rate.count).unwrap_or_default());
    }

    pub(crate) fn try_charge(&mut self, rate: Rate, now: Instant) -> bool {
        let room = self.has_room(rate, now);
        if room {
            self.charge(rate, now);
        }
        room
    }

    pub(crate) fn is_idle(self, now: Instant) -> bool {
        self.debt(now).is_zero()
    }

    fn debt(self, now: Instant) -> Duration {
        self.paid_off_at.map_or(Duration::ZERO, |at| at.saturating_duration_since(now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_allowed_and_then_the_steady_rate() {
        let (rate, start) = (Rate { count: 10, period: Duration::from_secs(1) }, Instant::now());
        let mut meter = Meter::default();
        let mut allowed =
            |ms| (0..50).filter(|_| meter.try_charge(rate, start + Duration::from_millis(ms))).count();
        assert_eq!([allowed(0), allowed(50), allowed(300), allowed(60_000)], [10, 0, 3, 10]);
    }
}

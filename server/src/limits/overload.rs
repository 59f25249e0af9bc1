//! Detects an overloaded server by measuring how late a timer task runs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::time::{Instant, sleep_until};

use super::AverageWithLimit;

/// With fewer games than this the server never counts as overloaded, since any lag has another cause.
const MIN_GAMES: usize = 100;
const SAMPLE_INTERVAL: Duration = Duration::from_millis(50);
const IDLE_SAMPLE_INTERVAL: Duration = Duration::from_secs(1);
const MAX_AVERAGE_LAG_MS: u64 = 4;
/// The overloaded state lasts this long, so that brief quiet periods do not let more and more games in.
const COOLDOWN: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct OverloadMonitor(AtomicBool);

impl OverloadMonitor {
    pub(crate) fn is_overloaded(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) async fn run(&self, game_count: impl Fn() -> usize) {
        let mut tracker = LagTracker::default();
        loop {
            let busy = game_count() >= MIN_GAMES;
            let due = Instant::now() + if busy { SAMPLE_INTERVAL } else { IDLE_SAMPLE_INTERVAL };
            sleep_until(due).await;
            self.0
                .store(busy && tracker.is_overloaded_after(due.elapsed(), Instant::now()), Ordering::Relaxed);
        }
    }
}

#[derive(Default)]
struct LagTracker {
    lag: AverageWithLimit<MAX_AVERAGE_LAG_MS, 8>,
    overloaded_until: Option<Instant>,
}

impl LagTracker {
    fn is_overloaded_after(&mut self, lag: Duration, now: Instant) -> bool {
        self.lag.record(lag);
        if self.lag.exceeds_limit() {
            self.overloaded_until = Some(now + COOLDOWN);
        }
        self.overloaded_until.is_some_and(|until| now < until)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn overloaded_after_each(lags_ms: impl IntoIterator<Item = u64>) -> Vec<bool> {
        let (mut tracker, start) = (LagTracker::default(), Instant::now());
        let sample =
            |(n, ms)| tracker.is_overloaded_after(Duration::from_millis(ms), start + SAMPLE_INTERVAL * n);
        (0..).zip(lags_ms).map(sample).collect()
    }

    #[test]
    fn one_long_stall_is_not_an_overload() {
        assert_eq!(overloaded_after_each([1, 1, 5000, 1, 1]), [false; 5]);
    }

    #[test]
    fn an_overload_ends_only_after_the_cooldown() {
        let readings = overloaded_after_each([20; 10].into_iter().chain([0; 300]));
        assert!(readings[5..200].iter().all(|&overloaded| overloaded));
        assert!(readings[220..].iter().all(|&overloaded| !overloaded));
    }
}

//! Notices when the server has all that it can do, so that it takes on no more games.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use protocol::{ErrorCode, Failure};
use tokio::time::{Instant, sleep_until};

use super::moving_average::Usual;
use crate::server::Shared;

/// With fewer games than this, it is the machine that is slow, and turning people away would not help.
const FEW_GAMES: usize = 100;
const LOOK_EVERY: Duration = Duration::from_millis(50);
const IDLE_LOOK_EVERY: Duration = Duration::from_secs(1);
/// How long a task that is due may usually wait for its turn.
const LONGEST_WAIT_MS: u64 = 4;
/// A full server has lulls. If each let newcomers in, it would creep past what it can carry.
const WARY_FOR: Duration = Duration::from_secs(10);

#[derive(Default)]
struct Gauge {
    usual_wait: Usual<LONGEST_WAIT_MS, 8>,
    wary_until: Option<Instant>,
}

impl Gauge {
    fn is_strained_after(&mut self, wait: Duration, now: Instant) -> bool {
        self.usual_wait.note(wait);
        if self.usual_wait.is_too_long() {
            self.wary_until = Some(now + WARY_FOR);
        }
        self.wary_until.is_some_and(|until| now < until)
    }
}

pub(crate) async fn watch(server: Arc<Shared>) {
    let mut gauge = Gauge::default();
    while !server.stopping.is_cancelled() {
        let busy = server.lobby.games() >= FEW_GAMES;
        let due = Instant::now() + if busy { LOOK_EVERY } else { IDLE_LOOK_EVERY };
        sleep_until(due).await;
        let strained = busy && gauge.is_strained_after(due.elapsed(), Instant::now());
        server.strained.store(strained, Ordering::Relaxed);
    }
}

impl Shared {
    pub(crate) fn has_strength_for_a_game(&self) -> Result<(), Failure> {
        let why = "This server has all the games that it can play just now. Try again later.";
        if self.strained.load(Ordering::Relaxed) {
            Err(Failure::new(ErrorCode::RateLimited, why))
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What the gauge says at each look.
    fn readings(waits_ms: impl IntoIterator<Item = u64>) -> Vec<bool> {
        let (mut gauge, start) = (Gauge::default(), Instant::now());
        let look = |(nth, ms)| gauge.is_strained_after(Duration::from_millis(ms), start + LOOK_EVERY * nth);
        (0..).zip(waits_ms).map(look).collect()
    }

    #[test]
    fn one_long_hiccup_is_no_strain() {
        assert_eq!(readings([1, 1, 5000, 1, 1]), [false; 5]);
    }

    #[test]
    fn strain_outlasts_a_lull_and_then_ends() {
        let readings = readings([20; 10].into_iter().chain([0; 300]));
        assert!(readings[5..200].iter().all(|&strained| strained));
        assert!(readings[220..].iter().all(|&strained| !strained));
    }
}

//! A key over ssh cannot say what was on the screen. It is taken to be what was sent one round trip before.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use russh::server::Session;
use tokio::sync::oneshot;

const MEASURE_EVERY: Duration = Duration::from_secs(1);
/// One slow answer must not leave the keys dead for long.
const LONGEST: Duration = Duration::from_secs(1);

/// Clones share the latest measure.
#[derive(Clone, Default)]
pub(super) struct RoundTrip {
    micros: Arc<AtomicU64>,
    asked_at: Option<Instant>,
}

impl RoundTrip {
    /// Sends a ping, unless one went lately.
    pub(super) fn measure(&mut self, session: &mut Session) -> Result<(), russh::Error> {
        let now = Instant::now();
        if self.asked_at.is_some_and(|at| now - at < MEASURE_EVERY) {
            return Ok(());
        }
        self.asked_at = Some(now);
        let (micros, (pong, answer)) = (self.micros.clone(), oneshot::channel());
        tokio::spawn(async move {
            tokio::time::timeout(LONGEST, answer).await.ok();
            micros.store(now.elapsed().min(LONGEST).as_micros() as u64, Ordering::Relaxed);
        });
        session.send_ping(pong)
    }

    pub(super) fn get(&self) -> Duration {
        Duration::from_micros(self.micros.load(Ordering::Relaxed))
    }
}

/// When each recent revision was sent, oldest first.
#[derive(Default)]
pub(super) struct Showings(VecDeque<(Instant, u64)>);

impl Showings {
    pub(super) fn add(&mut self, rev: u64, now: Instant) {
        while self.0.get(1).is_some_and(|&(at, _)| now - at > LONGEST) {
            self.0.pop_front();
        }
        self.0.push_back((now, rev));
    }

    pub(super) fn seen(&self, round_trip: Duration, now: Instant) -> u64 {
        self.0.iter().rfind(|&&(at, _)| at + round_trip <= now).map_or(0, |&(_, rev)| rev)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_has_seen_what_was_sent_a_round_trip_before_it_came() {
        let (start, mut showings) = (Instant::now(), Showings::default());
        let at = |ms| start + Duration::from_millis(ms);
        for (rev, ms) in [(6, 0), (7, 10), (8, 5000), (9, 5100)] {
            showings.add(rev, at(ms));
        }
        let seen = [5199, 5200, 5300].map(|ms| showings.seen(Duration::from_millis(200), at(ms)));
        assert_eq!(seen, [7, 8, 9]);
    }
}

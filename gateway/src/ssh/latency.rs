//! Measures an ssh guest's round-trip time, to estimate which game state they saw when they pressed a key.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use russh::server::Session;
use tokio::sync::oneshot;

const PING_INTERVAL: Duration = Duration::from_secs(1);
/// Caps the measured round trip. Otherwise, after one slow reply, the guest's keys would be refused as stale.
const MAX_ROUND_TRIP: Duration = Duration::from_secs(1);

/// Measures a connection's round-trip time with pings. All clones read the same latest measurement.
#[derive(Clone, Default)]
pub(super) struct RoundTrip {
    micros: Arc<AtomicU64>,
    pinged_at: Option<Instant>,
}

impl RoundTrip {
    pub(super) fn measure(&mut self, session: &mut Session) -> Result<(), russh::Error> {
        let now = Instant::now();
        if self.pinged_at.is_some_and(|at| now - at < PING_INTERVAL) {
            return Ok(());
        }
        self.pinged_at = Some(now);
        let (micros, (pong_tx, pong_rx)) = (self.micros.clone(), oneshot::channel());
        tokio::spawn(async move {
            tokio::time::timeout(MAX_ROUND_TRIP, pong_rx).await.ok();
            micros.store(now.elapsed().min(MAX_ROUND_TRIP).as_micros() as u64, Ordering::Relaxed);
        });
        session.send_ping(pong_tx)
    }

    pub(super) fn get(&self) -> Duration {
        Duration::from_micros(self.micros.load(Ordering::Relaxed))
    }
}

/// The recent revisions of the game view that were sent to the guest, each with its send time, oldest first.
#[derive(Default)]
pub(super) struct SentRevisions(VecDeque<(Instant, u64)>);

impl SentRevisions {
    pub(super) fn add(&mut self, rev: u64, now: Instant) {
        while self.0.get(1).is_some_and(|&(at, _)| now - at > MAX_ROUND_TRIP) {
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
        let (start, mut sent) = (Instant::now(), SentRevisions::default());
        let at = |ms| start + Duration::from_millis(ms);
        for (rev, ms) in [(6, 0), (7, 10), (8, 5000), (9, 5100)] {
            sent.add(rev, at(ms));
        }
        let seen = [5199, 5200, 5300].map(|ms| sent.seen(Duration::from_millis(200), at(ms)));
        assert_eq!(seen, [7, 8, 9]);
    }
}

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::session::GameState;

const NOTICEABLE_LAG: Duration = Duration::from_millis(150);
const OVERDUE_AFTER: Duration = Duration::from_secs(2);
/// The fastest of this many round trips is shown, so that one slow answer does not count as lag.
const SAMPLES: usize = 5;

#[derive(Default)]
pub(crate) struct LagMeter {
    /// The `seq` and send time of each unanswered act, except an act that the server holds.
    in_flight: VecDeque<(u64, Instant)>,
    last_frame_at: Option<Instant>,
    round_trips: VecDeque<Duration>,
}

impl LagMeter {
    pub(super) fn update(&mut self, game: &GameState, after_frame: bool, now: Instant) {
        if !game.is_live() {
            return *self = Self::default();
        }
        let held = game.held_act().map(|act| act.seq);
        let pending = || game.pending_acts.iter().map(|act| act.seq).filter(|&seq| Some(seq) != held);
        while let Some((_, sent)) = self.in_flight.pop_front_if(|(seq, _)| pending().all(|it| it != *seq)) {
            self.round_trips.push_front(now - sent);
            self.round_trips.truncate(SAMPLES);
        }
        let newest = self.in_flight.back().map_or(0, |&(seq, _)| seq);
        self.in_flight.extend(pending().filter(|&seq| seq > newest).map(|seq| (seq, now)));
        self.last_frame_at = after_frame.then_some(now).or(self.last_frame_at);
    }

    pub(super) fn noticeable_lag(&self) -> Option<Duration> {
        self.round_trips.iter().min().copied().filter(|&time| time >= NOTICEABLE_LAG)
    }

    /// `None` if no act is in flight.
    pub(super) fn overdue_at(&self) -> Option<Instant> {
        let &(_, sent) = self.in_flight.front()?;
        Some(self.last_frame_at.map_or(sent, |at| at.max(sent)) + OVERDUE_AFTER)
    }
}

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::session::GameState;

const NOTICEABLE_LAG: Duration = Duration::from_millis(150);
const OVERDUE_AFTER: Duration = Duration::from_secs(2);
/// The lag shown is the shortest of this many recent round trips, so that one slow answer is ignored.
const ROUND_TRIPS_KEPT: usize = 5;

#[derive(Default)]
pub(crate) struct LagMeter {
    /// Each unanswered act's sequence number and send time, except for acts that wait for friends' turns.
    in_flight: VecDeque<(u64, Instant)>,
    last_message_at: Option<Instant>,
    round_trips: VecDeque<Duration>,
}

impl LagMeter {
    pub(super) fn update(&mut self, game: &GameState, after_message: bool, now: Instant) {
        if !game.is_live() {
            return *self = Self::default();
        }
        let held = game.held_act().map(|act| act.seq);
        let pending = || game.pending_acts.iter().map(|act| act.seq).filter(|&seq| Some(seq) != held);
        while let Some((_, sent)) = self.in_flight.pop_front_if(|(seq, _)| pending().all(|it| it != *seq)) {
            self.round_trips.push_front(now - sent);
            self.round_trips.truncate(ROUND_TRIPS_KEPT);
        }
        let newest = self.in_flight.back().map_or(0, |&(seq, _)| seq);
        self.in_flight.extend(pending().filter(|&seq| seq > newest).map(|seq| (seq, now)));
        self.last_message_at = after_message.then_some(now).or(self.last_message_at);
    }

    pub(super) fn noticeable_lag(&self) -> Option<Duration> {
        self.round_trips.iter().min().copied().filter(|&time| time >= NOTICEABLE_LAG)
    }

    /// When the server's answer will count as overdue. `None` if no act awaits an answer.
    pub(super) fn overdue_at(&self) -> Option<Instant> {
        let &(_, sent) = self.in_flight.front()?;
        Some(self.last_message_at.map_or(sent, |at| at.max(sent)) + OVERDUE_AFTER)
    }
}

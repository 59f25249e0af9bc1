//! How long the server takes to answer, measured on the acts that are sent anyway.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::session::GameSession;

/// From here on, a player feels it.
const POOR: Duration = Duration::from_millis(150);
/// An act that has no answer after this long is worth a word, well before the line counts as dead.
const SLOW_ANSWER: Duration = Duration::from_secs(2);
/// The least of so many is shown, since one slow answer is only a hiccup.
const SAMPLES: usize = 5;

#[derive(Default)]
pub(super) struct Lag {
    /// The acts that are owed an answer, and when each was sent.
    owed: VecDeque<(u64, Instant)>,
    last_heard: Option<Instant>,
    samples: VecDeque<Duration>,
}

impl Lag {
    /// To be called after each event. `heard` says that it was a frame from the server.
    pub(super) fn follow(&mut self, session: &GameSession, heard: bool, now: Instant) {
        let held = session.state().held_act().map(|act| act.seq);
        let owed: Vec<u64> =
            session.pending_acts().map(|act| act.seq).filter(|&seq| Some(seq) != held).collect();
        if !session.is_live() {
            return *self = Self::default();
        }
        while let Some((_, sent)) = self.owed.pop_front_if(|(seq, _)| !owed.contains(seq)) {
            self.samples.push_front(now - sent);
            self.samples.truncate(SAMPLES);
        }
        let newest = self.owed.back().map_or(0, |&(seq, _)| seq);
        self.owed.extend(owed.into_iter().filter(|&seq| seq > newest).map(|seq| (seq, now)));
        self.last_heard = heard.then_some(now).or(self.last_heard);
    }

    pub(super) fn poor_round_trip(&self) -> Option<Duration> {
        self.samples.iter().min().copied().filter(|&time| time >= POOR)
    }

    /// When to say that the server is slow, while it owes an answer.
    pub(super) fn answer_due(&self) -> Option<Instant> {
        let &(_, sent) = self.owed.front()?;
        Some(self.last_heard.map_or(sent, |heard| heard.max(sent)) + SLOW_ANSWER)
    }
}

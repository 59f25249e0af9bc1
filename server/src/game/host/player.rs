//! A connection that plays a hero. Tracks its acts, so that each act gets exactly one answer.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use engine::Order;
use protocol::{ClientMessage, ErrorCode, Id, RefusalCode};

use super::outbox::{ConnectionId, Outbox};
use crate::limits::{Rate, RateLimiter};

/// A `seq` above this may rise only by `MAX_SEQ_STEP`, so that a client cannot use up its hero's numbers.
const MAX_FREE_SEQ: u64 = 1 << 63;
const MAX_SEQ_STEP: u64 = 1024;
const TOO_FAST: &str = "You are sending faster than this server allows.";

pub(super) struct Player {
    pub conn: ConnectionId,
    pub hero: Id,
    pub is_companion: bool,
    /// An act that waits until the hero is ready.
    pub held: Option<Order>,
    /// The `seq` of the act that the engine is running, so that the act can be refused after a panic.
    pub running: Option<u64>,
    pub highest_seq: u64,
    /// The `welcome` is sent once this journal position is committed.
    pub welcome_position: u64,
    /// The `seq` and journal position of each applied act that may not be committed yet.
    applied: VecDeque<(u64, u64)>,
    limiter: RateLimiter,
}

impl Player {
    pub(super) fn new(
        conn: ConnectionId,
        hero: Id,
        is_companion: bool,
        highest_seq: u64,
        outbox: &Outbox,
    ) -> Self {
        let (held, running, applied, limiter) = Default::default();
        let welcome_position = outbox.awaited_position();
        Self { conn, hero, is_companion, held, running, highest_seq, welcome_position, applied, limiter }
    }

    /// Returns whether the game should handle the message. If not, the client has been sent the reason.
    pub(super) fn validate(
        &mut self,
        message: &ClientMessage,
        within_rate: bool,
        outbox: &mut Outbox,
    ) -> bool {
        let ClientMessage::Act(act) = message else {
            if !within_rate {
                outbox.send_error(self.conn, ErrorCode::RateLimited, TOO_FAST);
            }
            return within_rate;
        };
        let (code, why) = if act.seq <= self.highest_seq {
            (RefusalCode::Duplicate, "That seq has been used.")
        } else if act.seq > MAX_FREE_SEQ && act.seq - self.highest_seq > MAX_SEQ_STEP {
            (RefusalCode::BadAction, "That seq is too high: it would leave no numbers for later acts.")
        } else {
            self.highest_seq = act.seq;
            if within_rate {
                return true;
            }
            (RefusalCode::RateLimited, TOO_FAST)
        };
        outbox.refuse_act(self.conn, act.seq, code, why);
        false
    }

    /// Allows a burst of two seconds' worth of messages, which is what arrives after a network stall.
    pub(super) fn try_charge(&mut self, per_second: u32, now: Instant) -> bool {
        self.limiter
            .try_charge(Rate { count: per_second.saturating_mul(2), period: Duration::from_secs(2) }, now)
    }

    pub(super) fn record_applied(&mut self, seq: u64, outbox: &Outbox) {
        self.applied.retain(|&(_, position)| !outbox.is_committed(position));
        self.applied.push_back((seq, outbox.awaited_position()));
    }

    /// After a failed commit. Applied acts that may have been saved are left for `refuse_lost_acts`.
    pub(super) fn refuse_unsaved_acts(&mut self, certainly_lost: bool, cause: &str, outbox: &mut Outbox) {
        self.applied.retain(|&(_, position)| !outbox.is_committed(position));
        let lost = if certainly_lost { std::mem::take(&mut self.applied) } else { VecDeque::new() };
        let held = self.held.take().map(|order| order.seq);
        for seq in lost.into_iter().map(|(seq, _)| seq).chain(held).chain(self.running.take()) {
            outbox.refuse_unsaved(self.conn, seq, cause);
        }
    }

    /// After a reload, refuses the applied acts that the loaded game does not contain.
    pub(super) fn refuse_lost_acts(&mut self, last_saved_seq: u64, outbox: &mut Outbox) {
        for (seq, _) in self.applied.drain(..).filter(|&(seq, _)| seq > last_saved_seq) {
            outbox.refuse_unsaved(self.conn, seq, "the game had to be loaded again");
        }
    }
}

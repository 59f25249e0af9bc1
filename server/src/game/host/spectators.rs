//! Connections that receive everything that players do, and may only chat.

use std::time::{Duration, Instant};

use protocol::{ClientMessage, ErrorCode, RefusalCode};

use super::outbox::{ConnectionId, Outbox};
use crate::limits::{Rate, RateLimiter};

/// Far below a player's rate, because anyone may watch an open game and chat with the party.
const MESSAGE_RATE: Rate = Rate { count: 10, period: Duration::from_secs(20) };
const ONLY_WATCHING: &str = "You are only watching.";

pub(super) struct Spectator {
    pub name: String,
    /// The `welcome` is sent once this journal position is committed.
    pub welcome_position: u64,
    limiter: RateLimiter,
}

impl Spectator {
    pub(super) fn new(name: String, outbox: &Outbox) -> Self {
        Self { name, welcome_position: outbox.awaited_position(), limiter: RateLimiter::default() }
    }

    pub(super) fn try_charge(&mut self, now: Instant) -> bool {
        self.limiter.try_charge(MESSAGE_RATE, now)
    }

    /// Returns whether the game should handle the message. If not, the client has been sent the reason.
    pub(super) fn validate(
        conn: ConnectionId,
        message: &ClientMessage,
        within_rate: bool,
        outbox: &mut Outbox,
    ) -> bool {
        match message {
            ClientMessage::Act(act) => {
                outbox.refuse_act(conn, act.seq, RefusalCode::BadAction, ONLY_WATCHING)
            }
            ClientMessage::Chat { .. } | ClientMessage::Sync if within_rate => return true,
            ClientMessage::Chat { .. } | ClientMessage::Sync => outbox.send_error(
                conn,
                ErrorCode::RateLimited,
                "Spectators can say a line every two seconds.",
            ),
            _ => outbox.send_error(conn, ErrorCode::NotAllowed, ONLY_WATCHING),
        }
        false
    }
}

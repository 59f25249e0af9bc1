use std::time::{Duration, Instant};

use protocol::{ClientMessage, RefusalCode};

use super::{ConnectionId, Outbox, ParseResult};
use crate::client_errors::{bad_message, not_allowed, rate_limited};
use crate::limits::RateLimiter;

const ONLY_WATCHING: &str = "You are only watching.";

pub(super) struct Spectator {
    conn: ConnectionId,
    pub name: String,
    pub welcome_position: u64,
    limiter: RateLimiter,
}

impl Spectator {
    pub(super) fn new(conn: ConnectionId, name: String, outbox: &Outbox) -> Self {
        // Limit spectators to few messages, because any stranger may watch an open game and chat.
        let limiter = RateLimiter::new(10, Duration::from_secs(20));
        Self { conn, name, welcome_position: outbox.awaited_position(), limiter }
    }

    pub(super) fn validate(
        &mut self,
        message: ParseResult,
        outbox: &mut Outbox,
        now: Instant,
    ) -> Option<ClientMessage> {
        let (conn, within_rate) = (self.conn, self.limiter.try_charge(now));
        match message {
            Ok(ClientMessage::Act(act)) => {
                outbox.refuse_act(conn, act.seq, RefusalCode::BadAction, ONLY_WATCHING)
            }
            Ok(ClientMessage::Chat { .. } | ClientMessage::Sync) if within_rate => return message.ok(),
            Ok(ClientMessage::Chat { .. } | ClientMessage::Sync) => {
                outbox.send_error(conn, rate_limited("Spectators can say a line every two seconds."))
            }
            Ok(_) => outbox.send_error(conn, not_allowed(ONLY_WATCHING)),
            Err(why) => outbox.send_error(conn, bad_message(why)),
        }
        None
    }
}

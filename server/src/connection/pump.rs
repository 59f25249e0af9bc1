//! Carries messages between a connection and its game, and gives up on a peer who has gone silent.

use std::time::Duration;

use futures_util::future::OptionFuture;
use protocol::{ClientMessage, ErrorCode, Failure, ServerMessage};
use tokio::sync::mpsc;
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout, timeout_at};

use super::personal_link::Player;
use super::transport::{End, SILENCE, Wire, read};
use crate::game::host::{ConnectionId, JoinRequest, Mail, Outgoing};
use crate::game::task::{Line, Mailbox, Post};
use crate::limits::address::Source;
use crate::server::Shared;

/// Often enough to keep a proxy from closing a quiet connection.
const PING_EVERY: Duration = Duration::from_secs(5);
/// The least time that a peer gets to take a frame, however long ago it was heard.
const LEAST_SEND_WAIT: Duration = Duration::from_secs(3);
/// Frames that may wait for one reader.
const QUEUE: usize = 1024;

pub(crate) struct Visit<'a, W> {
    server: &'a Shared,
    wire: &'a mut W,
    link: ConnectionId,
    source: Source,
    welcomed: bool,
    /// A message that came before the welcome. No more is read until it can be passed on.
    early: Option<Result<ClientMessage, String>>,
}

impl<'a, W: Wire> Visit<'a, W> {
    pub(crate) fn new(server: &'a Shared, wire: &'a mut W, link: ConnectionId, source: Source) -> Self {
        Self { server, wire, link, source, welcomed: false, early: None }
    }

    pub(crate) fn was_welcomed(&self) -> bool {
        self.welcomed
    }

    pub(crate) async fn pay(&mut self, mailbox: &Mailbox, visitor: Box<JoinRequest>) -> End {
        let (server, player) = (self.server, Player::of(&visitor));
        let revocation =
            OptionFuture::from(player.as_ref().and_then(|player| player.revocation(server)).map(Box::pin));
        let end = tokio::select! {
            end = self.relay(mailbox, visitor, player.as_ref()) => end,
            Some(failure) = revocation => End::Farewell(failure),
        };
        mailbox.send(Post::Mail(Mail::Depart(self.link))).await.ok();
        end
    }

    async fn relay(&mut self, mailbox: &Mailbox, visitor: Box<JoinRequest>, player: Option<&Player>) -> End {
        let (queue, mut outgoing) = mpsc::channel(QUEUE);
        mailbox.send(Post::Arrival(self.link, visitor, Line { queue, source: self.source })).await.ok();
        let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut last_heard = Instant::now();
        loop {
            if let Some(message) = self.early.take_if(|_| self.welcomed) {
                match (message, player) {
                    (Ok(ClientMessage::PersonalLink { revoke }), Some(player)) => {
                        Box::pin(self.send_personal_link(player, revoke)).await;
                    }
                    (message, _) => _ = mailbox.send(Post::Mail(Mail::Message(self.link, message))).await,
                }
                last_heard = Instant::now();
            }
            // A write that blocks must not put off the moment at which a silent peer is given up.
            let send_by = || match W::CAN_GO_SILENT {
                true => (last_heard + SILENCE).max(Instant::now() + LEAST_SEND_WAIT),
                false => Instant::now() + SILENCE,
            };
            // Writing comes first, so a client that does not read its answers is not read either.
            let alive = tokio::select! {
                biased;
                next = outgoing.recv() => match next {
                    Some(Outgoing::Frame(frame)) => {
                        self.welcomed = true;
                        timeout_at(send_by(), self.wire.send(frame)).await == Ok(true)
                    }
                    Some(Outgoing::Farewell(failure)) => return End::Farewell(*failure),
                    Some(Outgoing::Elsewhere) | None if !self.welcomed => return End::AskAgain,
                    Some(Outgoing::Elsewhere) => return End::Moved,
                    None => return Failure::new(ErrorCode::Unavailable, "You fell too far behind. Join again.").into(),
                },
                // An arrival that was posted just as the host finished is neither read nor dropped.
                () = mailbox.closed(), if !self.welcomed => {
                    if outgoing.is_empty() {
                        return End::AskAgain;
                    }
                    true
                }
                heard = self.wire.hear(), if self.early.is_none() => {
                    last_heard = Instant::now();
                    match read(heard) {
                        Ok(message) => self.early = message,
                        Err(end) => return end,
                    }
                    true
                }
                _ = pings.tick(), if W::CAN_GO_SILENT => {
                    // While an early message waits, the silence is ours.
                    let answers = self.early.is_some() || last_heard.elapsed() < SILENCE;
                    answers && timeout_at(send_by(), self.wire.ping()).await == Ok(true)
                }
            };
            if !alive {
                return if last_heard.elapsed() < SILENCE { End::Gone } else { End::Silent };
            }
        }
    }

    /// A personal link belongs to no game, so the game's host never hears of it.
    async fn send_personal_link(&mut self, player: &Player, revoke: bool) {
        let link = player.personal_link(self.server, self.source, revoke).await;
        let answer = link.map_or_else(ServerMessage::Error, ServerMessage::PersonalLink);
        timeout(SILENCE, self.wire.send(answer.encode().into())).await.ok();
    }
}

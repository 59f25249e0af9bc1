use std::time::Duration;

use futures_util::future::OptionFuture;
use protocol::{ClientMessage, ServerMessage};
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout, timeout_at};

use super::QueryService;
use super::personal_link::Device;
use super::transport_trait::{CloseCode, CloseReason, Incoming, Transport};
use crate::client_errors::unavailable;
use crate::game::{GameMsg, JoinRequest, Mailbox, Outgoing, ParseResult, send_queue};
use crate::limits::PEER_TIMEOUT;

/// Pings detect dead peers, and keep proxies from closing an idle connection.
const PING_INTERVAL: Duration = Duration::from_secs(5);
const MIN_SEND_TIMEOUT: Duration = Duration::from_secs(3);

pub(super) struct Forwarder<'a, T> {
    pub welcomed: bool,
    transport: &'a mut T,
    queries: &'a QueryService,
    /// A client's message that is not yet forwarded to the game. Messages wait for the `welcome`.
    unforwarded: Option<ParseResult>,
}

impl<'a, T: Transport> Forwarder<'a, T> {
    pub(super) fn new(transport: &'a mut T, queries: &'a QueryService) -> Self {
        Self { welcomed: false, transport, queries, unforwarded: None }
    }

    /// Forwards messages until the connection closes. `None` if the caller must look the game up again.
    pub(super) async fn run(&mut self, mailbox: &Mailbox, request: Box<JoinRequest>) -> Option<CloseReason> {
        let (store, conn, device) = (&self.queries.store, request.conn, Device::of(&request));
        let revoked = device.as_ref().and_then(|device| device.watch_for_revocation(store)).map(Box::pin);
        let reason = tokio::select! {
            reason = self.forward(mailbox, request, device.as_ref()) => reason,
            Some(error) = OptionFuture::from(revoked) => Some(error.into()),
        };
        mailbox.send(GameMsg::Disconnect(conn)).await.ok();
        reason
    }

    async fn forward(
        &mut self,
        mailbox: &Mailbox,
        request: Box<JoinRequest>,
        device: Option<&Device>,
    ) -> Option<CloseReason> {
        let (conn, (sender, mut outgoing)) = (request.conn, send_queue());
        mailbox.send(GameMsg::Join(request, sender)).await.ok();
        let mut pings = interval_at(Instant::now() + PING_INTERVAL, PING_INTERVAL);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut last_recv = Instant::now();
        loop {
            if let Some(message) = self.unforwarded.take_if(|_| self.welcomed) {
                match (message, device) {
                    (Ok(ClientMessage::PersonalLink { revoke }), Some(device)) => {
                        Box::pin(self.send_personal_link(device, revoke)).await;
                    }
                    (Ok(ClientMessage::Record { run, skip }), Some(device)) => {
                        Box::pin(self.send_record(device, run, skip)).await
                    }
                    (message, _) => _ = mailbox.send(GameMsg::FromClient(conn, message)).await,
                }
                last_recv = Instant::now();
            }
            // Count from the last frame received, so that a silent peer times out even during a send.
            let send_deadline = || match T::NEEDS_PINGS {
                true => (last_recv + PEER_TIMEOUT).max(Instant::now() + MIN_SEND_TIMEOUT),
                false => Instant::now() + PEER_TIMEOUT,
            };
            // Sending has priority over receiving, so a client that stops reading gets no more service.
            let alive = tokio::select! {
                biased;
                next = outgoing.recv() => match next {
                    Some(Outgoing::Frame(frame)) => {
                        self.welcomed = true;
                        let send = self.transport.send_all(outgoing.batch_from(frame));
                        timeout_at(send_deadline(), outgoing.write(send)).await == Ok(true)
                    }
                    Some(Outgoing::Close(error)) => return Some(CloseReason::Error(*error)),
                    Some(Outgoing::Redirect) | None if !self.welcomed => return None,
                    Some(Outgoing::Redirect) => return Some(CloseReason::Code(CloseCode::Away)),
                    None => {
                        return Some(unavailable("You fell too far behind. Join again.").into());
                    }
                },
                // If the game's task ended without answering the `Join`, look the game up again.
                () = mailbox.closed(), if !self.welcomed => {
                    if outgoing.is_empty() {
                        return None;
                    }
                    true
                }
                incoming = self.transport.recv(), if self.unforwarded.is_none() => {
                    last_recv = Instant::now();
                    match incoming {
                        Incoming::Message(message) => self.unforwarded = Some(message),
                        Incoming::Heartbeat => {}
                        Incoming::Closed(reason) => return Some(reason),
                    }
                    true
                }
                _ = pings.tick(), if T::NEEDS_PINGS => {
                    // While a message waits to be forwarded, the socket is not read, so a missing pong is not
                    // a timeout.
                    let responsive = self.unforwarded.is_some() || last_recv.elapsed() < PEER_TIMEOUT;
                    let ping = outgoing.write(self.transport.ping());
                    responsive && timeout_at(send_deadline(), ping).await == Ok(true)
                }
            };
            if !alive {
                let timed_out = last_recv.elapsed() >= PEER_TIMEOUT;
                return Some(if timed_out { CloseReason::TimedOut } else { CloseReason::Disconnected });
            }
        }
    }

    async fn send_record(&mut self, device: &Device, run: String, skip: u32) {
        let answer = self
            .queries
            .record_in_game(device, run, skip)
            .await
            .map_or_else(ServerMessage::Error, ServerMessage::Record);
        timeout(PEER_TIMEOUT, self.transport.send(answer.encode().into())).await.ok();
    }

    /// Sends the link that lets the player continue on another device.
    /// It covers all of the player's games, so the connection handles it instead of one game.
    async fn send_personal_link(&mut self, device: &Device, revoke: bool) {
        let link = device.personal_link(&self.queries.store, &self.queries.access.limiter, revoke).await;
        let answer = link.map_or_else(ServerMessage::Error, ServerMessage::PersonalLink);
        timeout(PEER_TIMEOUT, self.transport.send(answer.encode().into())).await.ok();
    }
}

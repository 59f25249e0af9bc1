//! Signs in any ssh user and opens their channel. The russh library rejects all requests not handled here.

use russh::keys::PublicKey;
use russh::server::{Auth, ChannelOpenHandle, Handler, Msg, Response, Session, VerifiedPublicKey};
use russh::{Channel, ChannelId, Error, Pty};
use tokio::sync::oneshot;

use super::keepalive::Keepalive;
use super::latency::RoundTrip;

pub(super) struct OpenChannel {
    /// The ssh user name, which names the game to join: `ssh GAME@server`.
    pub user: String,
    pub key: Option<PublicKey>,
    pub channel: Channel<Msg>,
    pub round_trip: RoundTrip,
}

pub(super) struct SshHandler {
    user: String,
    key: Option<PublicKey>,
    round_trip: RoundTrip,
    keepalive: Keepalive,
    /// Hands over the connection's first session channel. `None` afterwards, so that a second is rejected.
    channel_tx: Option<oneshot::Sender<OpenChannel>>,
}

impl SshHandler {
    pub(super) fn new(channel_tx: oneshot::Sender<OpenChannel>, keepalive: Keepalive) -> Self {
        let (user, key, round_trip) = Default::default();
        Self { user, key, round_trip, keepalive, channel_tx: Some(channel_tx) }
    }

    fn sign_in(&mut self, user: &str, key: Option<PublicKey>) -> Auth {
        (self.user, self.key) = (user.to_owned(), key);
        Auth::Accept
    }
}

impl Handler for SshHandler {
    type Error = Error;

    async fn auth_publickey(&mut self, user: &str, key: VerifiedPublicKey<'_>) -> Result<Auth, Error> {
        Ok(self.sign_in(user, Some(key.public_key.clone())))
    }

    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _: &str,
        _: Option<Response<'a>>,
    ) -> Result<Auth, Error> {
        Ok(self.sign_in(user, None))
    }

    async fn auth_succeeded(&mut self, _: &mut Session) -> Result<(), Error> {
        self.keepalive.start();
        Ok(())
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        session: &mut Session,
    ) -> Result<(), Error> {
        let Some(channel_tx) = self.channel_tx.take() else { return Ok(()) };
        reply.accept().await;
        let (user, key, round_trip) = (self.user.clone(), self.key.take(), self.round_trip.clone());
        channel_tx.send(OpenChannel { user, key, channel, round_trip }).ok();
        self.round_trip.measure(session)
    }

    async fn pty_request(
        &mut self,
        channel: ChannelId,
        _: &str,
        _: u32,
        _: u32,
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Result<(), Error> {
        session.channel_success(channel)
    }

    async fn shell_request(&mut self, channel: ChannelId, session: &mut Session) -> Result<(), Error> {
        session.channel_success(channel)
    }

    /// Accepts a command but never runs it. If we rejected it, ssh would exit before showing our error
    /// message.
    async fn exec_request(
        &mut self,
        channel: ChannelId,
        _: &[u8],
        session: &mut Session,
    ) -> Result<(), Error> {
        session.channel_success(channel)
    }

    async fn subsystem_request(
        &mut self,
        channel: ChannelId,
        _: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        session.channel_failure(channel)
    }

    async fn data(&mut self, _: ChannelId, _: &[u8], session: &mut Session) -> Result<(), Error> {
        self.keepalive.record_input();
        self.round_trip.measure(session)
    }
}

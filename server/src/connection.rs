//! One client, from its `hello` to its end, over a socket or in memory.

use std::time::Duration;

use protocol::{Ask, ClientMessage, ErrorCode, Failure, Hello, Id, ReplayPart, ServerMessage, limits};
use tokio::sync::mpsc;
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout, timeout_at};

use crate::admission;
use crate::gate::{Source, Stage};
use crate::host::{self, Frame, LinkId, Mail, Outgoing, Visitor};
use crate::lobby::Mailbox;
use crate::records::Answer;
use crate::service::Shared;

pub(crate) const HELLO_WAIT: Duration = Duration::from_secs(10);
/// Often enough to keep a proxy from closing a quiet connection.
const PING_EVERY: Duration = Duration::from_secs(5);
/// A peer that has said nothing, or taken nothing, for this long is gone.
const SILENCE: Duration = Duration::from_secs(20);
/// The least time that a peer gets to take a frame, however long ago it was heard.
const LEAST_SEND_WAIT: Duration = Duration::from_secs(3);
const FAREWELL_WAIT: Duration = Duration::from_secs(1);
/// Frames that may wait for one reader.
const QUEUE: usize = 1024;
/// Bytes of a replay in one frame: few enough for a slow line to bring before it is taken for dead.
const REPLAY_PART: usize = 48 * 1024;

/// What carries frames. Each method says whether the other side is still there.
pub(crate) trait Wire: Send {
    /// Whether the other side can vanish without a word, and so must answer pings.
    const CAN_GO_SILENT: bool;

    fn hear(&mut self) -> impl Future<Output = Heard> + Send;
    fn send(&mut self, frame: Frame) -> impl Future<Output = bool> + Send;
    fn ping(&mut self) -> impl Future<Output = bool> + Send;
    fn close(&mut self) -> impl Future<Output = ()> + Send;
}

pub(crate) enum Heard {
    Text(Frame),
    Binary,
    Heartbeat,
    /// Too long even to be skipped.
    Flood,
    Gone,
}

/// Why a connection ends.
enum End {
    Gone,
    Farewell(Failure),
    /// The host was finishing just as the visitor came.
    AskAgain,
}

impl From<Failure> for End {
    fn from(failure: Failure) -> Self {
        Self::Farewell(failure)
    }
}

/// Who is at the other end of a wire.
#[derive(Clone, Copy)]
pub(crate) enum Caller {
    Direct(Source),
    /// A client that a gateway runs. The guest's own connection is counted already.
    Guest(Source),
    /// The server has summoned it for this hero, so it needs neither the password nor a token.
    Companion(Id),
}

impl Caller {
    fn source(self) -> Source {
        if let Self::Direct(source) | Self::Guest(source) = self { source } else { Source::Local }
    }
}

pub(crate) async fn serve(server: &Shared, mut wire: impl Wire, caller: Caller) {
    if let Err(End::Farewell(failure)) = converse(server, &mut wire, caller).await {
        server.gate.note_refusal(caller.source(), failure.code);
        let farewell = async {
            wire.send(ServerMessage::Error(failure).encode().into()).await;
            wire.close().await;
        };
        timeout(FAREWELL_WAIT, farewell).await.ok();
    }
}

async fn converse(server: &Shared, wire: &mut impl Wire, caller: Caller) -> Result<(), End> {
    let source = caller.source();
    let (_pass, companion_for) = match caller {
        Caller::Direct(_) => (Some(server.gate.connect(source, Stage::Socket)?), None),
        Caller::Guest(_) => (None, None),
        Caller::Companion(hero) => (None, Some(hero)),
    };
    // Numbered before its hello, which may be held up until the client has dialled again.
    let link = server.next_link();
    let hello = tokio::select! {
        hello = answer_until_hello(server, wire, source) => hello?,
        () = server.stopping.cancelled() => return Err(host::shutting_down().into()),
    };
    server.gate.may_guess(source)?;
    let password = server.password.filter(|_| companion_for.is_none());
    let mut visitor = Box::new(Visitor { companion_for, ..admission::admit(*hello, password)? });
    if server.only_local_games && source != Source::Local {
        visitor.hello.create = Some(false);
    }
    if visitor.hello.daily {
        visitor.seed = server.daily_seed(source, visitor.today).await?;
    }
    let mut visit = Visit { wire, link, welcomed: false, early: None };
    loop {
        let mailbox = server.lobby.find(&visitor.hello.game, || server.gate.open_game(source))?;
        let end = visit.relay(&mailbox, visitor.clone()).await;
        mailbox.send((Mail::Depart(visit.link), None)).await.ok();
        if !matches!(end, End::AskAgain) {
            return Err(end);
        }
    }
}

async fn answer_until_hello(
    server: &Shared,
    wire: &mut impl Wire,
    source: Source,
) -> Result<Box<Hello>, End> {
    let too_slow = || Failure::new(ErrorCode::BadMessage, format!("No hello came within {HELLO_WAIT:?}."));
    loop {
        let ask = match timeout(HELLO_WAIT, hear_opening(wire)).await.map_err(|_| too_slow())?? {
            Opening::Hello(hello) => return Ok(hello),
            Opening::Ask(ask) => ask,
        };
        match server.answer(source, ask.question, ask.password.as_deref()).await? {
            Answer::Listing(listing) => tell(wire, ServerMessage::Listing(listing)).await?,
            Answer::ReplayFile(file) => {
                for part in file.chunks(REPLAY_PART) {
                    tell(wire, ServerMessage::Replay(ReplayPart::new(file.len(), part.to_vec()))).await?;
                }
            }
        }
    }
}

async fn tell(wire: &mut impl Wire, message: ServerMessage) -> Result<(), End> {
    let taken = timeout(SILENCE, wire.send(message.encode().into())).await == Ok(true);
    if taken { Ok(()) } else { Err(End::Gone) }
}

/// What can be said by someone who is in no game.
enum Opening {
    Hello(Box<Hello>),
    Ask(Ask),
}

async fn hear_opening(wire: &mut impl Wire) -> Result<Opening, End> {
    loop {
        let why = match read(wire.hear().await)? {
            Some(Ok(ClientMessage::Hello(hello))) => return Ok(Opening::Hello(hello)),
            Some(Ok(ClientMessage::Ask(ask))) => return Ok(Opening::Ask(ask)),
            Some(Ok(_)) => "Say hello first.".to_owned(),
            Some(Err(why)) => why,
            None => continue,
        };
        wire.send(ServerMessage::Error(Failure::new(ErrorCode::BadMessage, why)).encode().into()).await;
    }
}

/// A message, or why it cannot be understood. None for a heartbeat.
fn read(heard: Heard) -> Result<Option<Result<ClientMessage, String>>, End> {
    let too_long = || format!("A message can have {} bytes at most.", limits::CLIENT_MESSAGE_BYTES);
    Ok(Some(match heard {
        Heard::Text(frame) if frame.len() > limits::CLIENT_MESSAGE_BYTES => Err(too_long()),
        Heard::Text(frame) => ClientMessage::parse(&frame).map_err(|error| {
            let cause: String = protocol::text::printable(&error.to_string()).chars().take(300).collect();
            format!("That message cannot be understood: {cause}.")
        }),
        Heard::Binary => Err("Messages are JSON text frames, not binary ones.".to_owned()),
        Heard::Heartbeat => return Ok(None),
        Heard::Flood => return Err(Failure::new(ErrorCode::BadMessage, too_long()).into()),
        Heard::Gone => return Err(End::Gone),
    }))
}

struct Visit<'a, W> {
    wire: &'a mut W,
    link: LinkId,
    welcomed: bool,
    /// A message that came before the welcome. No more is read until it can be passed on.
    early: Option<Result<ClientMessage, String>>,
}

impl<W: Wire> Visit<'_, W> {
    async fn relay(&mut self, mailbox: &Mailbox, visitor: Box<Visitor>) -> End {
        let (queue, mut outgoing) = mpsc::channel(QUEUE);
        mailbox.send((Mail::Arrive(self.link, visitor), Some(queue))).await.ok();
        let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut last_heard = Instant::now();
        loop {
            if let Some(message) = self.early.take_if(|_| self.welcomed) {
                mailbox.send((Mail::Message(self.link, message), None)).await.ok();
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
                    _ => return Failure::new(ErrorCode::Unavailable, "You fell too far behind. Join again.").into(),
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
                return End::Gone;
            }
        }
    }
}

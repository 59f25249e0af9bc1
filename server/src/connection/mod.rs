//! One client, from its `hello` to its end, over a socket or in memory.

pub(crate) mod game_name;
pub(crate) mod hello;
pub(crate) mod personal_link;
pub(crate) mod pump;
pub(crate) mod queries;
pub(crate) mod transport;

use std::sync::Arc;
use std::time::Duration;

use protocol::{Ask, ClientMessage, ErrorCode, Failure, Hello, ReplayPart, ServerMessage};
use tokio::time::{Instant, sleep, timeout};

use crate::cluster;
use crate::connection::hello::Caller;
use crate::connection::pump::Visit;
use crate::connection::queries::Answer;
use crate::connection::transport::{End, SILENCE, Wire, read, too_long};
use crate::game::host;
use crate::game::host::JoinRequest;
use crate::game::task::Mailbox;
use crate::limits::address::{Source, Stage};
use crate::net::websocket::CloseCode;
use crate::server::Shared;

pub(crate) const HELLO_WAIT: Duration = Duration::from_secs(10);
/// How long a visitor waits for a game to pass from one node to another. It outlasts a lease.
const MOVE_WAIT: Duration = Duration::from_secs(8);
const LOOK_AGAIN_AFTER: Duration = Duration::from_millis(250);
/// A visitor is sent back when their game moves, or a name is taken at the same moment.
const MOST_TRIES: usize = 100;
const FAREWELL_WAIT: Duration = Duration::from_secs(1);
/// Bytes of a replay in one frame: few enough for a slow line to bring before it is taken for dead.
const REPLAY_PART: usize = 48 * 1024;

pub(crate) async fn serve(server: &Arc<Shared>, mut wire: impl Wire, caller: Caller) {
    let Err(end) = converse(server, &mut wire, caller).await else { return };
    let (mut failure, code) = match end {
        End::Farewell(failure) if failure.code == ErrorCode::ShuttingDown => (Some(failure), CloseCode::Away),
        // The error says why, and many libraries raise an exception for any other code.
        End::Farewell(failure) => (Some(failure), CloseCode::Normal),
        End::TooLong => (Some(Failure::new(ErrorCode::BadMessage, too_long())), CloseCode::Size),
        End::Close(code) => (None, code),
        End::Moved => (None, CloseCode::Away),
        End::Silent => {
            server.metrics.drops.inc();
            (None, CloseCode::Away)
        }
        End::Gone | End::AskAgain => return,
    };
    if let Some(failure) = &mut failure {
        server.gate.note_refusal(caller.source(), failure.code);
        server.metrics.note_farewell(failure.code);
        if failure.code == ErrorCode::ShuttingDown && server.node.is_some() {
            failure.message = "The game is moving to another server.".into();
        }
    }
    let farewell = async {
        if let Some(failure) = failure {
            wire.send(ServerMessage::Error(failure).encode().into()).await;
        }
        wire.close(code).await;
    };
    Box::pin(timeout(FAREWELL_WAIT, farewell)).await.ok();
}

/// What is done only once is boxed, so that it takes no room for as long as the connection lasts.
async fn converse(server: &Arc<Shared>, wire: &mut impl Wire, caller: Caller) -> Result<(), End> {
    let source = caller.source();
    let _pass = matches!(caller, Caller::Direct(_))
        .then(|| server.gate.connect(source, Stage::Socket))
        .transpose()?;
    // Numbered before its hello, which may be held up until the client has dialled again.
    let link = server.next_link();
    let visitor = Box::pin(admit(server, wire, caller)).await?;
    let (mut visit, give_up_at) = (Visit::new(server, wire, link, source), Instant::now() + MOVE_WAIT);
    let follows_the_game = server.node.is_some() && !caller.comes_from_within();
    for _ in 0..MOST_TRIES {
        let mut visitor = visitor.clone();
        visitor.hello.game = Box::pin(game_name::game_for(server, &visitor)).await?;
        let mailbox = Box::pin(find_host(server, &visitor.hello, caller)).await?;
        let may_try_again = follows_the_game && Instant::now() < give_up_at;
        match visit.pay(&mailbox, visitor).await {
            End::AskAgain => {}
            End::Farewell(failure)
                if may_try_again && !visit.was_welcomed() && failure.code == ErrorCode::Unavailable =>
            {
                Box::pin(sleep(LOOK_AGAIN_AFTER)).await;
            }
            end => return Err(end),
        }
    }
    Err(Failure::new(ErrorCode::Unavailable, "The game cannot be found just now. Try again.").into())
}

async fn admit(server: &Shared, wire: &mut impl Wire, caller: Caller) -> Result<Box<JoinRequest>, End> {
    let hello = server.stopping.run_until_cancelled(answer_until_hello(server, wire, caller.source())).await;
    let hello = hello.ok_or_else(host::shutting_down)??;
    Ok(Box::new(server.admit(*hello, caller).await?))
}

async fn find_host(server: &Arc<Shared>, hello: &Hello, caller: Caller) -> Result<Mailbox, Failure> {
    if let Some(node) = server.node.as_ref().filter(|_| !server.stopping.is_cancelled()) {
        let game = hello.game.clone();
        match server.look_up(move |store| store.remote_owner(&game)).await? {
            // Two nodes that disagree must not pass a visitor back and forth.
            Some(_) if caller.comes_from_within() => return Err(cluster::moving()),
            Some(owner) => return Ok(cluster::relay_to(server, node, owner)),
            None => {}
        }
    }
    server.lobby.find(server, &hello.game, || {
        // Those who come back to a run are no newcomers.
        if hello.run.is_none() {
            server.has_strength_for_a_game()?;
        }
        server.gate.open_game(caller.source())
    })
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
            Answer::Identity(identity) => tell(wire, ServerMessage::Identity(identity)).await?,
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

//! The start of a connection: answers the client's queries until it sends its `hello`.

use std::time::Duration;

use protocol::{ClientMessage, Hello, ReplayPart, ServerMessage};
use tokio::time::timeout;

use super::queries::{Answer, QueryService};
use super::transport::{CloseReason, Incoming, Transport};
use crate::errors::bad_message;
use crate::limits::{PEER_TIMEOUT, Source};

/// Applies to each step before a client joins: the PROXY header, TLS, the HTTP headers and the `hello`.
pub(crate) const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// Small enough for a slow connection to receive one part before it times out.
const REPLAY_PART_BYTES: usize = 48 * 1024;

pub(super) async fn recv_hello(
    queries: &QueryService,
    transport: &mut impl Transport,
    source: Source,
) -> Result<Box<Hello>, CloseReason> {
    let too_slow = |_| bad_message(format!("No hello came within {HANDSHAKE_TIMEOUT:?}."));
    loop {
        let ask = match timeout(HANDSHAKE_TIMEOUT, recv_hello_or_ask(transport)).await.map_err(too_slow)?? {
            ClientMessage::Hello(hello) => return Ok(hello),
            ClientMessage::Ask(ask) => ask,
            _ => continue,
        };
        match queries.answer(source, ask.question, ask.password.as_deref()).await? {
            Answer::Listing(listing) => send(transport, ServerMessage::Listing(listing)).await?,
            Answer::Identity(identity) => send(transport, ServerMessage::Identity(identity)).await?,
            Answer::ReplayFile(file) => {
                for part in file.chunks(REPLAY_PART_BYTES) {
                    send(transport, ServerMessage::Replay(ReplayPart::new(file.len(), part.to_vec())))
                        .await?;
                }
            }
        }
    }
}

async fn recv_hello_or_ask(transport: &mut impl Transport) -> Result<ClientMessage, CloseReason> {
    loop {
        let why = match transport.recv().await {
            Incoming::Message(Ok(message @ (ClientMessage::Hello(_) | ClientMessage::Ask(_)))) => {
                return Ok(message);
            }
            Incoming::Message(Ok(_)) => "Say hello first.".to_owned(),
            Incoming::Message(Err(why)) => why,
            Incoming::Heartbeat => continue,
            Incoming::Closed(reason) => return Err(reason),
        };
        transport.send(ServerMessage::Error(bad_message(why)).encode().into()).await;
    }
}

async fn send(transport: &mut impl Transport, message: ServerMessage) -> Result<(), CloseReason> {
    let sent = timeout(PEER_TIMEOUT, transport.send(message.encode().into())).await == Ok(true);
    if sent { Ok(()) } else { Err(CloseReason::Disconnected) }
}

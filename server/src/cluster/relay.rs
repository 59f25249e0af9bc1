//! Stands in for the host of a game that is on another node, for one visitor.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use protocol::{ClientMessage, ErrorCode, Failure, Hello, ServerMessage};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;

use super::connect::Socket;
use super::{Node, moving};
use crate::connection::transport::SILENCE;
use crate::game::host;
use crate::game::host::{JoinRequest, Mail, Outgoing};
use crate::game::registry::MAILBOX;
use crate::game::task::{Line, Mailbox, Post};
use crate::net::websocket::CloseCode;
use crate::server::Shared;
use crate::store::Peer;

const CLOSE_WAIT: Duration = Duration::from_secs(1);

pub(crate) fn relay_to(server: &Arc<Shared>, node: &Node, owner: Peer) -> Mailbox {
    let ((mailbox, mut mail), node, stopping) =
        (mpsc::channel(MAILBOX), node.clone(), server.stopping.clone());
    server.connections.spawn(async move {
        let Some(Post::Arrival(_, visitor, line)) = mail.recv().await else { return };
        let farewell = |failure| Outgoing::Farewell(Box::new(failure));
        let last = tokio::select! {
            last = carry(&node, &owner, *visitor, &line, &mut mail) => last.unwrap_or_else(farewell),
            () = node.outlives(&owner) => farewell(moving()),
            () = stopping.cancelled() => farewell(host::shutting_down()),
        };
        line.queue.try_send(last).ok();
    });
    mailbox
}

async fn carry(
    node: &Node,
    owner: &Peer,
    JoinRequest { mut hello, token, .. }: JoinRequest,
    line: &Line,
    mail: &mut mpsc::Receiver<Post>,
) -> Result<Outgoing, Failure> {
    let mut socket = node.dial(&owner.url, line.source).await.map_err(|why| {
        tracing::debug!(%why, "another node cannot be reached");
        Failure::new(ErrorCode::Unavailable, "The server that has this game cannot be reached. Try again.")
    })?;
    hello.token = Some(token);
    let welcome = greet(&mut socket, hello, mail).await?;
    let mut next = Some(welcome);
    loop {
        if next.take().is_some_and(|outgoing| line.queue.try_send(outgoing).is_err()) {
            return Ok(Outgoing::Elsewhere);
        }
        tokio::select! {
            heard = timeout(SILENCE, socket.next()) => match heard {
                Ok(Some(Ok(Message::Text(frame)))) => next = Some(Outgoing::Frame(frame)),
                Ok(Some(Ok(_))) => {}
                _ => return Ok(Outgoing::Elsewhere),
            },
            post = mail.recv() => match post {
                Some(Post::Mail(Mail::Message(_, Ok(message)))) => send(&mut socket, &message).await?,
                Some(Post::Mail(Mail::Message(_, Err(why)))) => {
                    next = Some(ServerMessage::Error(Failure::new(ErrorCode::BadMessage, why)).into());
                }
                _ => {
                    let close = CloseFrame { code: CloseCode::Normal, reason: "".into() };
                    timeout(CLOSE_WAIT, socket.close(Some(close))).await.ok();
                    return Ok(Outgoing::Elsewhere);
                }
            },
        }
    }
}

/// Returns the welcome. Until then, the only mail is that the visitor has gone.
async fn greet(
    socket: &mut Socket,
    hello: Hello,
    mail: &mut mpsc::Receiver<Post>,
) -> Result<Outgoing, Failure> {
    send(socket, &ClientMessage::Hello(Box::new(hello))).await?;
    loop {
        let heard = tokio::select! {
            heard = timeout(SILENCE, socket.next()) => heard.ok().flatten().and_then(Result::ok),
            _ = mail.recv() => None,
        };
        let Message::Text(frame) = heard.ok_or_else(moving)? else { continue };
        return match ServerMessage::parse(&frame) {
            Ok(ServerMessage::Error(failure)) if failure.code == ErrorCode::ShuttingDown => Err(moving()),
            Ok(ServerMessage::Error(failure)) => Err(failure),
            _ => Ok(Outgoing::Frame(frame)),
        };
    }
}

async fn send(socket: &mut Socket, message: &ClientMessage) -> Result<(), Failure> {
    let sent = timeout(SILENCE, socket.send(Message::text(message.encode()))).await;
    sent.ok().and_then(Result::ok).ok_or_else(moving)
}

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use protocol::{ClientMessage, ErrorCode, ServerMessage};
use tokio::sync::mpsc::Receiver;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_util::sync::CancellationToken;
use transport::close_handshake;

use super::connector::Socket;
use super::{Node, game_is_moving};
use crate::client_errors::{Result, bad_message, shutting_down, unavailable};
use crate::game::{GameMsg, JoinRequest, Outgoing, QueueSender};
use crate::limits::PEER_TIMEOUT;
use crate::store::PeerNode;

const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

pub(crate) async fn relay(
    node: Node,
    owner: PeerNode,
    mut inbox: Receiver<GameMsg>,
    shutdown: CancellationToken,
) {
    let Some(GameMsg::Join(request, client)) = inbox.recv().await else { return };
    let result = tokio::select! {
        result = forward(&node, &owner, *request, &client, &mut inbox) => result,
        () = node.wait_until_gone(&owner) => Err(game_is_moving()),
        () = shutdown.cancelled() => Err(shutting_down()),
    };
    client
        .try_send(result.map_or_else(|error| Outgoing::Close(Box::new(error)), |()| Outgoing::Redirect))
        .ok();
}

async fn forward(
    node: &Node,
    owner: &PeerNode,
    JoinRequest { mut hello, token, source, .. }: JoinRequest,
    client: &QueueSender,
    inbox: &mut Receiver<GameMsg>,
) -> Result<()> {
    let mut socket = node.connector.connect(&owner.url, source).await.map_err(|why| {
        tracing::debug!(%why, "another node cannot be reached");
        unavailable("The server that has this game cannot be reached. Try again.")
    })?;
    hello.token = Some(token);
    send(&mut socket, &ClientMessage::Hello(Box::new(hello))).await?;
    let mut next = Some(recv_welcome(&mut socket, inbox).await?);
    while next.take().is_none_or(|outgoing| client.try_send(outgoing).is_ok()) {
        tokio::select! {
            received = timeout(PEER_TIMEOUT, socket.next()) => match received {
                Ok(Some(Ok(Message::Text(frame)))) => next = Some(Outgoing::Frame(frame)),
                Ok(Some(Ok(_))) => {}
                _ => break,
            },
            message = inbox.recv() => match message {
                Some(GameMsg::FromClient(_, Ok(message))) => send(&mut socket, &message).await?,
                Some(GameMsg::FromClient(_, Err(why))) => {
                    next = Some(ServerMessage::Error(bad_message(why)).into());
                }
                _ => {
                    timeout(CLOSE_TIMEOUT, close_handshake(&mut socket, CloseCode::Normal)).await.ok();
                    break;
                }
            },
        }
    }
    Ok(())
}

async fn recv_welcome(socket: &mut Socket, inbox: &mut Receiver<GameMsg>) -> Result<Outgoing> {
    loop {
        let received = tokio::select! {
            received = timeout(PEER_TIMEOUT, socket.next()) => received.ok().flatten().and_then(Result::ok),
            // Stop waiting: before the `welcome`, any message in the inbox means that the client left.
            _ = inbox.recv() => None,
        };
        let Message::Text(frame) = received.ok_or_else(game_is_moving)? else { continue };
        return match ServerMessage::parse(&frame) {
            Ok(ServerMessage::Error(error)) if error.code == ErrorCode::ShuttingDown => Err(game_is_moving()),
            Ok(ServerMessage::Error(error)) => Err(error),
            _ => Ok(Outgoing::Frame(frame)),
        };
    }
}

async fn send(socket: &mut Socket, message: &ClientMessage) -> Result<()> {
    let sent = timeout(PEER_TIMEOUT, socket.send(Message::text(message.encode()))).await;
    sent.ok().and_then(Result::ok).ok_or_else(game_is_moving)
}

//! A WebSocket to a server, as a [`Pipe`].

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::time::{Instant, MissedTickBehavior, interval, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use transport::Pipe;
use transport::websocket::close_code;

use super::connector::Socket;

const PING_EVERY: Duration = Duration::from_secs(2);
/// A server that has said nothing for this long, not even a pong, is gone.
const SILENCE: Duration = Duration::from_secs(10);

pub(super) fn into_pipe(mut socket: Socket) -> Pipe {
    let (near, mut far) = Pipe::pair();
    tokio::spawn(async move {
        if let Some(code) = pump(&mut socket, &mut far).await {
            close_with(socket, code).await;
        }
    });
    near
}

pub(super) async fn close(socket: Socket) {
    close_with(socket, CloseCode::Normal).await;
}

/// The server's answer to the Close shows that it has read all that came before.
async fn close_with(mut socket: Socket, code: CloseCode) {
    let handshake = async {
        socket.close(Some(CloseFrame { code, reason: "".into() })).await.ok();
        while let Some(Ok(_)) = socket.next().await {}
    };
    timeout(SILENCE, handshake).await.ok();
}

/// Ends when either side does, with the code for a Close if the server is still there to read one.
async fn pump(socket: &mut Socket, pipe: &mut Pipe) -> Option<CloseCode> {
    let mut pings = interval(PING_EVERY);
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut last_heard = Instant::now();
    loop {
        let outgoing = tokio::select! {
            biased;
            text = pipe.incoming.recv() => match text {
                Some(text) => Message::text(text),
                None => return Some(CloseCode::Normal),
            },
            heard = socket.next() => {
                last_heard = Instant::now();
                match heard? {
                    Ok(Message::Text(text)) => _ = pipe.outgoing.send(text.as_str().to_owned()).await,
                    Ok(_) => {}
                    Err(error) => return close_code(&error),
                }
                continue;
            }
            _ = pings.tick() => Message::Ping(Default::default()),
        };
        (last_heard.elapsed() <= SILENCE).then_some(())?;
        timeout(SILENCE, socket.send(outgoing)).await.ok()?.ok()?;
    }
}

//! Adapts a WebSocket to a [`Pipe`], and pings the server to detect a dead connection.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::{Instant, MissedTickBehavior, interval, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use transport::{Pipe, close_code, close_handshake};

const PING_INTERVAL: Duration = Duration::from_secs(2);
const TIMEOUT: Duration = Duration::from_secs(10);

pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

pub(super) type Socket = WebSocketStream<Box<dyn Stream>>;

pub(super) fn into_pipe(mut socket: Socket) -> Pipe {
    let (client_end, mut socket_end) = Pipe::pair();
    tokio::spawn(async move {
        if let Some(code) = forward_frames(&mut socket, &mut socket_end).await {
            close(socket, code).await;
        }
    });
    client_end
}

pub(super) async fn close(mut socket: Socket, code: CloseCode) {
    timeout(TIMEOUT, close_handshake(&mut socket, code)).await.ok();
}

/// Returns the close code to send, or `None` if the server is gone.
async fn forward_frames(socket: &mut Socket, pipe: &mut Pipe) -> Option<CloseCode> {
    let mut pings = interval(PING_INTERVAL);
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut last_received = Instant::now();
    loop {
        let outgoing = tokio::select! {
            biased;
            text = pipe.incoming.recv() => match text {
                Some(text) => Message::text(text),
                None => return Some(CloseCode::Normal),
            },
            incoming = socket.next() => {
                last_received = Instant::now();
                match incoming? {
                    Ok(Message::Text(text)) => _ = pipe.outgoing.send(text.as_str().to_owned()).await,
                    Ok(_) => {}
                    Err(error) => return close_code(&error),
                }
                continue;
            }
            _ = pings.tick() => Message::Ping(Default::default()),
        };
        (last_received.elapsed() <= TIMEOUT).then_some(())?;
        timeout(TIMEOUT, socket.send(outgoing)).await.ok()?.ok()?;
    }
}

//! A WebSocket to a server, as a [`Pipe`].

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use protocol::limits;
use tokio::net::TcpStream;
use tokio::time::{Instant, MissedTickBehavior, interval, timeout};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use crate::address::host_of;
use crate::line::Pipe;

const DIAL_WAIT: Duration = Duration::from_secs(8);
const PING_EVERY: Duration = Duration::from_secs(2);
/// A server that has said nothing for this long, not even a pong, is gone.
const SILENCE: Duration = Duration::from_secs(10);

pub(crate) async fn dial(url: String) -> Result<Pipe, String> {
    let host = host_of(&url);
    let config = WebSocketConfig::default()
        .read_buffer_size(16 * 1024)
        .write_buffer_size(0)
        .max_write_buffer_size(64 * limits::CLIENT_MESSAGE_BYTES)
        .max_message_size(Some(limits::SERVER_MESSAGE_BYTES));
    let no_delay = true;
    match timeout(DIAL_WAIT, connect_async_with_config(&url, Some(config), no_delay)).await {
        Ok(Ok((socket, _))) => {
            let (near, far) = Pipe::pair();
            tokio::spawn(pump(socket, far));
            Ok(near)
        }
        Ok(Err(error)) => Err(explain(host, &error)),
        Err(_) => {
            Err(format!("{host} does not answer; check the address, and that no firewall is in the way."))
        }
    }
}

fn explain(host: &str, error: &Error) -> String {
    match error {
        Error::Io(io) if io.kind() == std::io::ErrorKind::ConnectionRefused => {
            format!("Nothing is listening at {host}; check the address, and that the server is running.")
        }
        Error::Http(response) => {
            format!("{host} answered \"{}\" instead of opening a game.", response.status())
        }
        Error::Io(io) => format!("Cannot reach {host}: {io}."),
        other => format!("{host} does not answer as a Torchbound server does: {other}."),
    }
}

/// Ends when either side does.
async fn pump(mut socket: WebSocketStream<MaybeTlsStream<TcpStream>>, mut pipe: Pipe) {
    let mut pings = interval(PING_EVERY);
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut last_heard = Instant::now();
    loop {
        let outgoing = tokio::select! {
            biased;
            text = pipe.incoming.recv() => text.map_or(Message::Close(None), Message::text),
            heard = socket.next() => {
                last_heard = Instant::now();
                match heard {
                    Some(Ok(Message::Text(text))) => _ = pipe.outgoing.send(text.as_str().to_owned()).await,
                    Some(Ok(_)) => {}
                    Some(Err(_)) | None => return,
                }
                continue;
            }
            _ = pings.tick() => Message::Ping(Default::default()),
        };
        let closing = outgoing.is_close();
        if last_heard.elapsed() > SILENCE
            || !matches!(timeout(SILENCE, socket.send(outgoing)).await, Ok(Ok(())))
        {
            return;
        }
        if closing {
            // The server's answer to the close shows that it has read all that came before.
            return drop(timeout(SILENCE, socket.for_each(async |_| {})).await);
        }
    }
}

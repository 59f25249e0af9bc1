use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use protocol::limits;
use tokio::io::{self, AsyncWriteExt};
use tokio::time::timeout;
use tokio_tungstenite::{WebSocketStream, tungstenite};
use transport::{close_code, close_handshake};
use tungstenite::Error;
pub use tungstenite::Message;
use tungstenite::handshake::server::create_response_with_body;
use tungstenite::protocol::frame::FrameHeader;
pub use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::frame::coding::{Data, OpCode};
use tungstenite::protocol::{Role, WebSocketConfig};

use crate::connection::transport_trait::{CloseReason, Incoming, Transport};
use crate::save::replay_recorder::Frame;

/// Room for several acts. The buffer grows for a longer message.
const BUFFER_BYTES: usize = 512;
const MAX_HEADER_BYTES: usize = 10;
/// A frame over this size closes the connection. One that is only over the message limit gets an error reply.
pub(super) const MAX_FRAME_BYTES: usize = 8 * limits::CLIENT_MESSAGE_BYTES;
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

pub type Socket = WebSocketStream<TokioIo<Upgraded>>;

/// Upgrades the request, and runs `serve` on a new task. Unlike axum's upgrade, this exposes the raw stream.
pub fn upgrade<F: Future<Output = ()> + Send + 'static>(
    mut request: Request,
    max_bytes: usize,
    serve: impl FnOnce(Socket) -> F + Send + 'static,
) -> Response {
    let Ok(response) = create_response_with_body(&request, Body::empty) else {
        return (StatusCode::BAD_REQUEST, "This address takes WebSockets only.\n").into_response();
    };
    // Set tight limits, as the library defaults to 128 KiB buffers, 64 MiB messages and an unbounded queue.
    let config = WebSocketConfig::default()
        .read_buffer_size(BUFFER_BYTES)
        .write_buffer_size(0)
        .max_write_buffer_size(limits::SERVER_MESSAGE_BYTES)
        .max_message_size(Some(max_bytes))
        .max_frame_size(Some(max_bytes));
    let upgraded = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        if let Ok(stream) = upgraded.await {
            let socket = Socket::from_raw_socket(TokioIo::new(stream), Role::Server, Some(config)).await;
            tokio::spawn(serve(socket));
        }
    });
    response
}

/// Also reads the raw stream to its end, because after a bad frame the handshake cannot read any further.
pub async fn close(socket: &mut Socket, code: CloseCode) {
    let handshake = async {
        close_handshake(socket, code).await;
        socket.get_mut().shutdown().await?;
        io::copy(socket.get_mut(), &mut io::sink()).await
    };
    timeout(CLOSE_TIMEOUT, handshake).await.ok();
}

impl Transport for Socket {
    const NEEDS_PINGS: bool = true;

    async fn recv(&mut self) -> Incoming {
        Incoming::Closed(match self.next().await {
            Some(Ok(Message::Text(frame))) => return Incoming::parse(&frame),
            Some(Ok(Message::Binary(_))) => {
                return Incoming::Message(Err("Messages are JSON text frames, not binary ones.".into()));
            }
            Some(Ok(Message::Close(_))) => CloseReason::Code(CloseCode::Normal),
            Some(Ok(_)) => return Incoming::Heartbeat,
            Some(Err(Error::Capacity(_))) => CloseReason::Oversized,
            Some(Err(error)) => close_code(&error).map_or(CloseReason::Disconnected, CloseReason::Code),
            None => CloseReason::Disconnected,
        })
    }

    async fn send_all(&mut self, frames: Vec<Frame>) -> bool {
        write_frames(self, frames).await.is_ok()
    }

    async fn ping(&mut self) -> bool {
        SinkExt::send(self, Message::Ping(Default::default())).await.is_ok()
    }

    async fn close(&mut self, code: CloseCode) {
        close(self, code).await;
    }
}

/// Sends the frames in one write. It bypasses tungstenite's write buffer, which never shrinks, and would stay
/// as large as the largest snapshot.
async fn write_frames(socket: &mut Socket, frames: Vec<Frame>) -> Result<(), Error> {
    // A pong may be partly written.
    socket.flush().await?;
    let mut bytes = Vec::with_capacity(frames.iter().map(|frame| MAX_HEADER_BYTES + frame.len()).sum());
    for frame in frames {
        let header = FrameHeader { opcode: OpCode::Data(Data::Text), ..FrameHeader::default() };
        header.format(frame.len() as u64, &mut bytes)?;
        bytes.extend(frame.as_bytes());
    }
    socket.get_mut().write_all(&bytes).await?;
    Ok(socket.get_mut().flush().await?)
}

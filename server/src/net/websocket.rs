//! The server's side of a WebSocket.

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
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Error;
pub use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
pub use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use transport::websocket::close_code;

use crate::connection::transport::{Heard, Wire};
use crate::game::host::Frame;

const BUFFER: usize = 1024;
/// Up to this size, a message that is too long is answered and the connection goes on.
pub(super) const FLOOD: usize = 8 * limits::CLIENT_MESSAGE_BYTES;
const CLOSE_WAIT: Duration = Duration::from_secs(1);

pub type Socket = WebSocketStream<TokioIo<Upgraded>>;

/// Answers a request for a WebSocket, and serves it on a task. axum's own would hide the stream under it.
pub fn upgrade<F: Future<Output = ()> + Send + 'static>(
    mut request: Request,
    longest_message: usize,
    serve: impl FnOnce(Socket) -> F + Send + 'static,
) -> Response {
    let Ok(response) = create_response_with_body(&request, Body::empty) else {
        return (StatusCode::BAD_REQUEST, "This address takes WebSockets only.\n").into_response();
    };
    // The library's defaults are 128 KiB buffers, 64 MiB messages and a write queue without end.
    let config = WebSocketConfig::default()
        .read_buffer_size(BUFFER)
        .write_buffer_size(0)
        .max_write_buffer_size(limits::SERVER_MESSAGE_BYTES)
        .max_message_size(Some(longest_message))
        .max_frame_size(Some(longest_message));
    let upgraded = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        if let Ok(stream) = upgraded.await {
            tokio::spawn(serve(
                Socket::from_raw_socket(TokioIo::new(stream), Role::Server, Some(config)).await,
            ));
        }
    });
    response
}

/// Sends a Close with this code, or the echo of the peer's if that came first. It then reads to the end,
/// since dropping a socket with unread bytes resets it and can lose what was sent last.
pub async fn close(socket: &mut Socket, code: CloseCode) {
    let handshake = async {
        SinkExt::send(socket, Message::Close(Some(CloseFrame { code, reason: "".into() }))).await.ok();
        socket.flush().await.ok();
        while let Some(Ok(_)) = socket.next().await {}
        socket.get_mut().shutdown().await?;
        io::copy(socket.get_mut(), &mut io::sink()).await
    };
    timeout(CLOSE_WAIT, handshake).await.ok();
}

impl Wire for Socket {
    const CAN_GO_SILENT: bool = true;

    async fn hear(&mut self) -> Heard {
        match self.next().await {
            Some(Ok(Message::Text(frame))) => Heard::Text(frame),
            Some(Ok(Message::Binary(_))) => Heard::Binary,
            Some(Ok(Message::Close(_))) => Heard::Closed,
            Some(Ok(_)) => Heard::Heartbeat,
            Some(Err(Error::Capacity(_))) => Heard::Flood,
            Some(Err(error)) => close_code(&error).map_or(Heard::Gone, Heard::Invalid),
            None => Heard::Gone,
        }
    }

    async fn send(&mut self, frame: Frame) -> bool {
        if frame.len() > BUFFER {
            return send_unbuffered(self, frame).await.is_ok();
        }
        SinkExt::send(self, Message::Text(frame)).await.is_ok()
    }

    async fn ping(&mut self) -> bool {
        SinkExt::send(self, Message::Ping(Default::default())).await.is_ok()
    }

    async fn close(&mut self, code: CloseCode) {
        close(self, code).await;
    }
}

/// The library's buffer never shrinks, so each connection would keep room for its largest snapshot.
async fn send_unbuffered(socket: &mut Socket, frame: Frame) -> Result<(), Error> {
    socket.flush().await?;
    let header = FrameHeader { opcode: OpCode::Data(Data::Text), ..FrameHeader::default() };
    let mut bytes = Vec::with_capacity(header.len(frame.len() as u64) + frame.len());
    header.format(frame.len() as u64, &mut bytes)?;
    bytes.extend(frame.as_bytes());
    socket.get_mut().write_all(&bytes).await?;
    Ok(socket.get_mut().flush().await?)
}

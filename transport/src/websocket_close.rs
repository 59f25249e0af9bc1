use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Error;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

/// The close code that RFC 6455 requires after a read error. `None` if the peer has already disconnected.
pub fn close_code(error: &Error) -> Option<CloseCode> {
    match error {
        Error::Capacity(_) => Some(CloseCode::Size),
        Error::Utf8(_) => Some(CloseCode::Invalid),
        Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => None,
        Error::Protocol(_) => Some(CloseCode::Protocol),
        _ => None,
    }
}

/// Sends a Close and reads until the peer's, which shows that the peer has read every earlier frame.
/// Dropping a socket with unread bytes would reset the connection, which can lose those frames.
pub async fn close_handshake(
    socket: &mut WebSocketStream<impl AsyncRead + AsyncWrite + Unpin>,
    code: CloseCode,
) {
    socket.close(Some(CloseFrame { code, reason: "".into() })).await.ok();
    // If the peer closed first, the call above fails, and the echo of its Close is still queued.
    socket.flush().await.ok();
    while let Some(Ok(_)) = socket.next().await {}
}

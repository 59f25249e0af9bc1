use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{Message, WebSocket};
use protocol::limits;

use crate::connection::{Heard, Wire};
use crate::host::Frame;

const BUFFER: usize = 2 * 1024;
/// Up to this size, a message that is too long is answered and the connection goes on.
const FLOOD: usize = 8 * limits::CLIENT_MESSAGE_BYTES;

/// The library's defaults are 128 KiB buffers, 64 MiB messages and a write queue without end.
pub(super) fn bounded(upgrade: WebSocketUpgrade) -> WebSocketUpgrade {
    upgrade
        .read_buffer_size(BUFFER)
        .write_buffer_size(0)
        .max_write_buffer_size(limits::SERVER_MESSAGE_BYTES)
        .max_message_size(FLOOD)
        .max_frame_size(FLOOD)
}

impl Wire for WebSocket {
    const CAN_GO_SILENT: bool = true;

    async fn hear(&mut self) -> Heard {
        match self.recv().await {
            Some(Ok(Message::Text(frame))) => Heard::Text(frame),
            Some(Ok(Message::Binary(_))) => Heard::Binary,
            Some(Ok(_)) => Heard::Heartbeat,
            Some(Err(error)) if is_too_long(&error) => Heard::Flood,
            Some(Err(_)) | None => Heard::Gone,
        }
    }

    async fn send(&mut self, frame: Frame) -> bool {
        WebSocket::send(self, Message::Text(frame)).await.is_ok()
    }

    async fn ping(&mut self) -> bool {
        WebSocket::send(self, Message::Ping(Default::default())).await.is_ok()
    }

    /// Reads to the end, since dropping a socket with unread bytes resets it and can lose the last words.
    async fn close(&mut self) {
        if WebSocket::send(self, Message::Close(None)).await.is_ok() {
            while let Some(Ok(_)) = self.recv().await {}
        }
    }
}

fn is_too_long(error: &axum::Error) -> bool {
    use tokio_tungstenite::tungstenite::Error;
    std::error::Error::source(error)
        .is_some_and(|cause| matches!(cause.downcast_ref(), Some(Error::Capacity(_))))
}

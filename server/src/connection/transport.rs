//! What carries a connection's frames, and the ways in which it can end.

use std::time::Duration;

use protocol::{ClientMessage, Failure, limits};
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use transport::Pipe;

use crate::game::host::Frame;

/// A peer that has said nothing, or taken nothing, for this long is gone.
pub(crate) const SILENCE: Duration = Duration::from_secs(20);

/// What carries frames. Each method says whether the other side is still there.
pub(crate) trait Wire: Send {
    /// Whether the other side can vanish without a word, and so must answer pings.
    const CAN_GO_SILENT: bool;

    fn hear(&mut self) -> impl Future<Output = Heard> + Send;
    fn send(&mut self, frame: Frame) -> impl Future<Output = bool> + Send;
    fn ping(&mut self) -> impl Future<Output = bool> + Send;
    fn close(&mut self, code: CloseCode) -> impl Future<Output = ()> + Send;
}

pub(crate) enum Heard {
    Text(Frame),
    Binary,
    Heartbeat,
    /// Too long even to be skipped.
    Flood,
    /// It breaks the rules of WebSockets.
    Invalid(CloseCode),
    Closed,
    Gone,
}

/// Why a connection ends.
pub(crate) enum End {
    Gone,
    Silent,
    /// The peer has sent a Close, or something that must be answered with this one.
    Close(CloseCode),
    TooLong,
    /// The node that had the game has hung up.
    Moved,
    Farewell(Failure),
    /// The host was finishing just as the visitor came.
    AskAgain,
}

impl From<Failure> for End {
    fn from(failure: Failure) -> Self {
        Self::Farewell(failure)
    }
}

pub(crate) fn too_long() -> String {
    format!("A message can have {} bytes at most.", limits::CLIENT_MESSAGE_BYTES)
}

/// A message, or why it cannot be understood. None for a heartbeat.
pub(crate) fn read(heard: Heard) -> Result<Option<Result<ClientMessage, String>>, End> {
    Ok(Some(match heard {
        Heard::Text(frame) if frame.len() > limits::CLIENT_MESSAGE_BYTES => Err(too_long()),
        Heard::Text(frame) => ClientMessage::parse(&frame).map_err(|error| {
            let cause: String = protocol::text::printable(&error.to_string()).chars().take(300).collect();
            format!("That message cannot be understood: {cause}.")
        }),
        Heard::Binary => Err("Messages are JSON text frames, not binary ones.".to_owned()),
        Heard::Heartbeat => return Ok(None),
        Heard::Flood => return Err(End::TooLong),
        Heard::Invalid(code) => return Err(End::Close(code)),
        Heard::Closed => return Err(End::Close(CloseCode::Normal)),
        Heard::Gone => return Err(End::Gone),
    }))
}

impl Wire for Pipe {
    const CAN_GO_SILENT: bool = false;

    async fn hear(&mut self) -> Heard {
        self.incoming.recv().await.map_or(Heard::Gone, |text| Heard::Text(text.into()))
    }

    async fn send(&mut self, frame: Frame) -> bool {
        self.outgoing.send(frame.as_str().to_owned()).await.is_ok()
    }

    async fn ping(&mut self) -> bool {
        !self.outgoing.is_closed()
    }

    async fn close(&mut self, _: CloseCode) {
        self.incoming.close();
    }
}

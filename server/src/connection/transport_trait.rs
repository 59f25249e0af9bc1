use protocol::{ClientMessage, Failure, limits};
pub(super) use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use transport::Pipe;

use crate::game::ParseResult;
use crate::save::replay_recorder::Frame;

/// `send`, `send_all` and `ping` return false if the peer has disconnected.
pub(crate) trait Transport: Send {
    const NEEDS_PINGS: bool;

    fn recv(&mut self) -> impl Future<Output = Incoming> + Send;
    fn send_all(&mut self, frames: Vec<Frame>) -> impl Future<Output = bool> + Send;
    fn ping(&mut self) -> impl Future<Output = bool> + Send;
    fn close(&mut self, code: CloseCode) -> impl Future<Output = ()> + Send;

    fn send(&mut self, frame: Frame) -> impl Future<Output = bool> + Send {
        self.send_all(vec![frame])
    }
}

pub(crate) enum Incoming {
    Message(ParseResult),
    Heartbeat,
    Closed(CloseReason),
}

impl Incoming {
    pub(crate) fn parse(frame: &str) -> Self {
        if frame.len() > limits::CLIENT_MESSAGE_BYTES {
            return Self::Message(Err(too_long()));
        }
        Self::Message(ClientMessage::parse(frame).map_err(|error| {
            let cause: String = protocol::text::printable(&error.to_string()).chars().take(300).collect();
            format!("That message cannot be understood: {cause}.")
        }))
    }
}

pub(crate) enum CloseReason {
    Disconnected,
    TimedOut,
    Oversized,
    Code(CloseCode),
    Error(Failure),
}

impl From<Failure> for CloseReason {
    fn from(error: Failure) -> Self {
        Self::Error(error)
    }
}

pub(super) fn too_long() -> String {
    format!("A message can have {} bytes at most.", limits::CLIENT_MESSAGE_BYTES)
}

impl Transport for Pipe {
    const NEEDS_PINGS: bool = false;

    async fn recv(&mut self) -> Incoming {
        let frame = self.incoming.recv().await;
        frame.map_or(Incoming::Closed(CloseReason::Disconnected), |frame| Incoming::parse(&frame))
    }

    async fn send_all(&mut self, frames: Vec<Frame>) -> bool {
        for frame in frames {
            if self.outgoing.send(frame.as_str().to_owned()).await.is_err() {
                return false;
            }
        }
        true
    }

    async fn ping(&mut self) -> bool {
        !self.outgoing.is_closed()
    }

    async fn close(&mut self, _: CloseCode) {
        self.incoming.close();
    }
}

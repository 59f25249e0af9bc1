//! A replay is what the party saw: snapshots and diffs, one to a line, without chat. It needs no
//! rules to play. Each chunk starts with a snapshot, so it can be read without the ones before it.

use protocol::{Event, ReplayFile, RunCard, ServerMessage, View};

use crate::host::Frame;
use crate::seal;

/// Keeps the party's view, turns each step into the one frame that everyone is sent, and records it.
pub(crate) struct Camera {
    view: View,
    chunk: String,
}

impl Camera {
    pub(crate) fn new(view: View) -> Self {
        let mut camera = Self { view, chunk: String::new() };
        camera.start_chunk();
        camera
    }

    pub(crate) fn view(&self) -> &View {
        &self.view
    }

    pub(crate) fn snapshot(&self) -> Frame {
        ServerMessage::Snapshot(Box::new(self.view.snapshot())).encode().into()
    }

    pub(crate) fn shoot(&mut self, next: View, events: Vec<Event>) -> Frame {
        let message = if !reaches_a_floor(&events) {
            let mut diff = next.diff_since(&self.view);
            diff.events = events;
            ServerMessage::Diff(Box::new(diff))
        } else {
            let mut snapshot = next.snapshot();
            snapshot.events = events;
            ServerMessage::Snapshot(Box::new(snapshot))
        };
        self.view = next;
        let frame = message.encode();
        self.chunk.extend([&frame, "\n"]);
        frame.into()
    }

    /// The chunk so far, ready to be stored. A new one begins.
    pub(crate) fn cut(&mut self) -> Vec<u8> {
        let chunk = seal::pack(self.chunk.as_bytes());
        self.start_chunk();
        chunk
    }

    fn start_chunk(&mut self) {
        self.chunk = format!("{}\n", self.snapshot());
    }
}

pub(crate) fn reaches_a_floor(events: &[Event]) -> bool {
    events.iter().any(|event| matches!(event, Event::Arrived { .. }))
}

#[derive(Debug, thiserror::Error)]
#[error("chunk {chunk} of the replay {problem}")]
pub struct ReplayError {
    chunk: usize,
    problem: String,
}

/// A stored replay as one file. The chunks go in as they are, with no unpacking.
pub fn replay_file(card: RunCard, chunks: &[Vec<u8>]) -> Result<Vec<u8>, ReplayError> {
    let unsealed = (1..).zip(chunks).map(|(chunk, blob)| {
        seal::unseal(blob).map_err(|cause| ReplayError { chunk, problem: cause.to_string() })
    });
    Ok(ReplayFile::new(card, unsealed.collect::<Result<_, _>>()?).encode())
}

/// The messages of a stored replay, in order.
pub fn read_replay(chunks: &[Vec<u8>]) -> Result<Vec<ServerMessage>, ReplayError> {
    let mut messages = Vec::new();
    for (nth, chunk) in chunks.iter().enumerate() {
        let error = |problem: String| ReplayError { chunk: nth + 1, problem };
        let bytes = seal::unpack(chunk).map_err(|cause| error(cause.to_string()))?;
        for line in String::from_utf8_lossy(&bytes).lines() {
            messages
                .push(ServerMessage::parse(line).map_err(|cause| error(format!("is unreadable: {cause}")))?);
        }
    }
    Ok(messages)
}

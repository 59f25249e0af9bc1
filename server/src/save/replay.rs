//! A replay is what the party saw: snapshots and diffs, one to a line, without chat. It needs no
//! rules to play. Each chunk starts with a snapshot, so it can be read without the ones before it.

use engine::ViewDiffer;
use protocol::{Event, Ranking, ReplayFile, RunCard, ServerMessage, View};

use super::run::{Run, enters_floor};
use crate::store::envelope;

/// An encoded message. Clones share their bytes.
pub type Frame = tokio_tungstenite::tungstenite::Utf8Bytes;

/// Lines are compressed whenever this much has gathered, so that a game keeps little of them in memory.
const MOST_LOOSE: usize = 16 * 1024;

/// Keeps the party's view, turns each step into the one frame that everyone is sent, and records it.
pub(crate) struct ReplayRecorder {
    differ: ViewDiffer,
    /// The seed of a daily run is never shown: other parties have yet to play it.
    hides_seed: bool,
    compressed: Vec<u8>,
    loose: String,
}

impl ReplayRecorder {
    pub(crate) fn new(run: &Run) -> Self {
        let mut recorder = Self {
            differ: ViewDiffer::new(&run.game),
            hides_seed: run.score.ranking == Ranking::Daily,
            compressed: Vec::new(),
            loose: String::new(),
        };
        recorder.record(&recorder.snapshot());
        recorder
    }

    pub(crate) fn view(&self) -> &View {
        self.differ.view()
    }

    pub(crate) fn snapshot(&self) -> Frame {
        self.snapshot_with(Vec::new())
    }

    pub(crate) fn record_step(&mut self, run: &Run, events: Vec<Event>) -> Frame {
        let frame = if enters_floor(&events) {
            self.differ = ViewDiffer::new(&run.game);
            self.snapshot_with(events)
        } else {
            let mut diff = self.differ.next_diff(&run.game);
            diff.events = events;
            diff.party.iter_mut().filter(|_| self.hides_seed).for_each(|party| party.seed = None);
            ServerMessage::Diff(Box::new(diff)).encode().into()
        };
        self.record(&frame);
        frame
    }

    /// Goes on from a new snapshot, because the game has changed without a step.
    pub(crate) fn reset(&mut self, run: &Run) {
        self.differ = ViewDiffer::new(&run.game);
        self.record(&self.snapshot());
    }

    /// The chunk so far, ready to be stored. A new one begins.
    pub(crate) fn take_chunk(&mut self) -> Vec<u8> {
        self.compress();
        let chunk = envelope::wrap(&std::mem::take(&mut self.compressed));
        self.record(&self.snapshot());
        chunk
    }

    fn snapshot_with(&self, events: Vec<Event>) -> Frame {
        let mut snapshot = self.view().snapshot();
        snapshot.events = events;
        snapshot.party.seed.take_if(|_| self.hides_seed);
        ServerMessage::Snapshot(Box::new(snapshot)).encode().into()
    }

    fn record(&mut self, line: &str) {
        if self.loose.len() + line.len() >= MOST_LOOSE {
            self.compress();
        }
        // Doubling would leave each game with room that it never uses.
        if self.loose.capacity() - self.loose.len() <= line.len() {
            self.loose.reserve_exact(line.len().max(MOST_LOOSE / 4) + 1);
        }
        self.loose.extend([line, "\n"]);
        if self.loose.len() >= MOST_LOOSE {
            self.compress();
        }
    }

    /// Frames of zstd that follow each other unpack as one.
    fn compress(&mut self) {
        if !self.loose.is_empty() {
            let frame = envelope::compress(std::mem::take(&mut self.loose).as_bytes());
            self.compressed.reserve_exact(frame.len());
            self.compressed.extend(frame);
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("chunk {chunk} of the replay {problem}")]
pub struct ReplayError {
    pub(super) chunk: usize,
    pub(super) problem: String,
}

/// A stored replay as one file. The chunks go in as they are, with no unpacking.
pub fn replay_file(card: RunCard, chunks: &[Vec<u8>]) -> Result<Vec<u8>, ReplayError> {
    let unsealed = (1..).zip(chunks).map(|(chunk, blob)| {
        envelope::unwrap(blob).map_err(|cause| ReplayError { chunk, problem: cause.to_string() })
    });
    Ok(ReplayFile::new(card, unsealed.collect::<Result<_, _>>()?).encode())
}

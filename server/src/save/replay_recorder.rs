//! A replay is the snapshots and diffs that the party saw, one per line, so playing it needs no game rules.
//! Each chunk starts with a snapshot, and can be read alone.

use engine::ViewCache;
use protocol::{Event, Ranking, ReplayFile, RunCard, ServerMessage, View};

use super::journaled_run::Run;
use crate::store::envelope;

/// An encoded message. Clones share their bytes.
pub(crate) type Frame = tokio_tungstenite::tungstenite::Utf8Bytes;

/// Lines are compressed once this many bytes are buffered, to keep each game's memory small.
const MAX_BUFFERED_BYTES: usize = 16 * 1024;

pub(crate) struct RecordedStep {
    pub frame: Frame,
    pub changed_party: bool,
}

/// Encodes each engine step as the message that is broadcast to the party, and adds it to the replay.
pub(crate) struct ReplayRecorder {
    cache: ViewCache,
    /// A daily run's seed is hidden, since other parties have yet to play that dungeon. It also offers no other
    /// length, since each length has a daily dungeon of its own.
    is_daily: bool,
    compressed: Vec<u8>,
    buffer: String,
}

impl ReplayRecorder {
    pub(crate) fn new(run: &Run) -> Self {
        let mut recorder = Self {
            cache: ViewCache::new(&run.game),
            is_daily: run.score.ranking == Ranking::Daily,
            compressed: Vec::new(),
            buffer: String::new(),
        };
        recorder.append_line(&recorder.snapshot());
        recorder
    }

    pub(crate) fn view(&self) -> &View {
        self.cache.view()
    }

    pub(crate) fn snapshot(&self) -> Frame {
        self.snapshot_with(Vec::new())
    }

    pub(crate) fn record_step(&mut self, run: &Run, events: Vec<Event>) -> RecordedStep {
        let diff = self.cache.update(&run.game);
        let changed_party = diff.as_ref().is_none_or(|diff| diff.party.is_some() || diff.status.is_some());
        let frame = match diff {
            None => self.snapshot_with(events),
            Some(mut diff) => {
                diff.events = events;
                if self.is_daily {
                    diff.party.iter_mut().for_each(|party| party.seed = None);
                    diff.route.iter_mut().for_each(|route| route.lengths.clear());
                }
                ServerMessage::Diff(Box::new(diff)).encode().into()
            }
        };
        self.append_line(&frame);
        RecordedStep { frame, changed_party }
    }

    /// Records a fresh snapshot. Call this when the game has changed other than by an engine step.
    pub(crate) fn reset(&mut self, run: &Run) {
        self.cache = ViewCache::new(&run.game);
        self.append_line(&self.snapshot());
    }

    pub(crate) fn take_chunk(&mut self) -> Vec<u8> {
        self.compress();
        let chunk = envelope::encode(&std::mem::take(&mut self.compressed));
        self.append_line(&self.snapshot());
        chunk
    }

    fn snapshot_with(&self, events: Vec<Event>) -> Frame {
        let mut snapshot = self.view().snapshot();
        snapshot.events = events;
        if self.is_daily {
            (snapshot.party.seed, snapshot.route.lengths) = (None, Vec::new());
        }
        ServerMessage::Snapshot(Box::new(snapshot)).encode().into()
    }

    fn append_line(&mut self, line: &str) {
        if self.buffer.len() + line.len() >= MAX_BUFFERED_BYTES {
            self.compress();
        }
        // Grow in fixed steps: a `String` doubles its capacity, which would waste memory in every game.
        if self.buffer.capacity() - self.buffer.len() <= line.len() {
            self.buffer.reserve_exact(line.len().max(MAX_BUFFERED_BYTES / 4) + 1);
        }
        self.buffer.extend([line, "\n"]);
        if self.buffer.len() >= MAX_BUFFERED_BYTES {
            self.compress();
        }
    }

    /// Each call appends a zstd frame. Concatenated frames decompress as one stream.
    fn compress(&mut self) {
        if !self.buffer.is_empty() {
            let frame = envelope::compress(std::mem::take(&mut self.buffer).as_bytes());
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

/// Joins a run's stored chunks into a replay file, without decompressing them.
pub fn replay_file(card: RunCard, chunks: &[Vec<u8>]) -> Result<Vec<u8>, ReplayError> {
    let payloads = (1..).zip(chunks).map(|(chunk, blob)| {
        envelope::decode(blob).map_err(|cause| ReplayError { chunk, problem: cause.to_string() })
    });
    Ok(ReplayFile::new(card, payloads.collect::<Result<_, _>>()?).encode())
}

//! A replay file, validated and indexed. Only the chunk in use is decompressed.

use std::io::Read;
use std::ops::Range;

use protocol::{Event, ReplayFile, ReplayFileError, RunCard, ServerMessage, View};

/// These limits keep a small hostile file from using unbounded memory or time.
const MAX_CHUNK_BYTES: usize = 16 << 20;
const MAX_TOTAL_BYTES: usize = 1 << 30;
const MAX_STEPS: usize = 5_000_000;
const MAX_FLOORS: usize = 1000;
const MAX_ZSTD_WINDOW_LOG: u32 = 24;

/// Each error message is written to follow the file's name, as in "x.replay has nothing in it to watch".
#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error(transparent)]
    File(#[from] ReplayFileError),
    #[error("is damaged in chunk {0}, which cannot be unpacked")]
    Unpack(usize),
    #[error("unpacks to more than any replay does, in chunk {0}")]
    Oversized(usize),
    #[error("is damaged at step {0}")]
    Step(usize),
    #[error("has nothing in it to watch")]
    Empty,
}

/// A run as numbered steps. Step 0 is the game before any input, and each later step results from one input.
pub struct Recording {
    pub(crate) card: RunCard,
    chunks: Vec<Chunk>,
    floor_starts: Vec<usize>,
    unpacked: UnpackedChunk,
}

struct Chunk {
    packed: Vec<u8>,
    /// The number of the first step in this chunk.
    first_step: usize,
    last_step: usize,
}

#[derive(Default)]
struct UnpackedChunk {
    chunk: usize,
    text: String,
    lines: Vec<Range<usize>>,
}

impl Recording {
    pub fn open(file: &[u8]) -> Result<Self, RecordingError> {
        let ReplayFile { card, chunks: packed, .. } = ReplayFile::parse(file)?;
        let (mut chunks, mut floor_starts) = (Vec::new(), vec![1]);
        let (mut unpacked, mut steps, mut bytes) = (UnpackedChunk::default(), 0, 0);
        for (index, packed) in packed.into_iter().enumerate() {
            unpacked = UnpackedChunk::new(index, packed)?;
            let first = steps;
            (steps, bytes) = (steps + unpacked.lines.len() - 1, bytes + unpacked.text.len());
            floor_starts
                .extend((first.max(1) + 1..=steps).filter(|step| is_snapshot(unpacked.line(step - first))));
            if steps > MAX_STEPS || bytes > MAX_TOTAL_BYTES || floor_starts.len() > MAX_FLOORS {
                return Err(RecordingError::Oversized(index + 1));
            }
            chunks.push(Chunk { packed: packed.to_vec(), first_step: first, last_step: steps });
        }
        if steps == 0 {
            return Err(RecordingError::Empty);
        }
        let mut recording = Self { card, chunks, floor_starts, unpacked };
        recording.view_at(1)?;
        Ok(recording)
    }

    pub(crate) fn to_file(&self) -> Vec<u8> {
        ReplayFile::new(self.card.clone(), self.chunks.iter().map(|chunk| &chunk.packed[..]).collect())
            .encode()
    }

    pub(super) fn last_step(&self) -> usize {
        self.chunks.last().map_or(0, |chunk| chunk.last_step)
    }

    pub(crate) fn last_view(&mut self) -> Result<View, RecordingError> {
        self.view_at(self.last_step())
    }

    pub(super) fn floor_starts(&self) -> &[usize] {
        &self.floor_starts
    }

    pub(super) fn apply_step(
        &mut self,
        step: usize,
        before: Option<View>,
    ) -> Result<(View, Vec<Event>), RecordingError> {
        let (line, old_rev) = (self.unpack_step(step)?, before.as_ref().map(|view| view.rev));
        let applied = apply_frame(self.unpacked.line(line), before);
        applied.filter(|(view, _)| Some(view.rev) != old_rev).ok_or(RecordingError::Step(step))
    }

    pub(super) fn view_at(&mut self, step: usize) -> Result<View, RecordingError> {
        let (last, mut view) = (self.unpack_step(step)?, None);
        for line in 0..=last {
            let (next, _) = apply_frame(self.unpacked.line(line), view)
                .ok_or(RecordingError::Step(step - last + line))?;
            view = Some(next);
        }
        view.ok_or(RecordingError::Step(step))
    }

    /// Unpacks the chunk that holds the step, and returns the step's line number in that chunk.
    fn unpack_step(&mut self, step: usize) -> Result<usize, RecordingError> {
        let index = self.chunks.partition_point(|chunk| chunk.last_step < step);
        let chunk = self.chunks.get(index).ok_or(RecordingError::Step(step))?;
        if self.unpacked.chunk != index {
            self.unpacked = UnpackedChunk::new(index, &chunk.packed)?;
        }
        Ok(step - chunk.first_step)
    }
}

fn apply_frame(frame: &str, before: Option<View>) -> Option<(View, Vec<Event>)> {
    match (ServerMessage::parse(frame).ok()?, before) {
        (ServerMessage::Snapshot(snapshot), _) => {
            Some((View::from_snapshot(&snapshot).ok()?, snapshot.events))
        }
        (ServerMessage::Diff(diff), Some(mut view)) => view.apply(&diff).ok().map(|()| (view, diff.events)),
        _ => None,
    }
}

/// Whether a step is a full snapshot, which means a new floor. Testing the prefix avoids parsing each step.
fn is_snapshot(line: &str) -> bool {
    line.starts_with(r#"{"type":"snapshot""#)
}

impl UnpackedChunk {
    fn new(chunk: usize, packed: &[u8]) -> Result<Self, RecordingError> {
        let (damaged, mut bytes) = (|| RecordingError::Unpack(chunk + 1), Vec::new());
        let mut decoder = zstd::Decoder::with_buffer(packed).map_err(|_| damaged())?;
        decoder.window_log_max(MAX_ZSTD_WINDOW_LOG).map_err(|_| damaged())?;
        decoder.take(MAX_CHUNK_BYTES as u64).read_to_end(&mut bytes).map_err(|_| damaged())?;
        if bytes.len() == MAX_CHUNK_BYTES {
            return Err(RecordingError::Oversized(chunk + 1));
        }
        let text = String::from_utf8(bytes).map_err(|_| damaged())?;
        let (mut lines, mut start) = (Vec::new(), 0);
        for (end, _) in text.match_indices('\n') {
            if !text[start..end].starts_with('{') {
                return Err(damaged());
            }
            lines.push(std::mem::replace(&mut start, end + 1)..end);
        }
        if lines.is_empty() || start != text.len() { Err(damaged()) } else { Ok(Self { chunk, text, lines }) }
    }

    fn line(&self, index: usize) -> &str {
        self.lines.get(index).map_or("", |line| &self.text[line.clone()])
    }
}

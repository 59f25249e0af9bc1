//! A replay file, checked and indexed. It stays compressed, but for the one chunk that is in use.

use std::io::Read;
use std::ops::Range;

use protocol::{ReplayFile, ReplayFileError, RunCard, ServerMessage, View};

/// Real ones stay far below each of these, so a small file cannot unpack into all of memory or time.
const CHUNK_BYTES: usize = 16 << 20;
const ALL_BYTES: usize = 1 << 30;
const STEPS: usize = 5_000_000;
const FLOORS: usize = 1000;
/// The compressor's window, as a power of two.
const WINDOW: u32 = 24;

/// It reads as the end of a sentence that starts with the file's name.
#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error(transparent)]
    File(#[from] ReplayFileError),
    #[error("is damaged in chunk {0}, which cannot be unpacked")]
    Packing(usize),
    #[error("unpacks to more than any replay does, in chunk {0}")]
    Oversized(usize),
    #[error("is damaged at step {0}")]
    Step(usize),
    #[error("has nothing in it to watch")]
    Empty,
}

/// Step 0 is the empty game, and each later one is what came of one input.
pub struct Recording {
    pub(crate) card: RunCard,
    chunks: Vec<Chunk>,
    /// The step at which the party reached each floor, in order.
    floors: Vec<usize>,
    unpacked: Unpacked,
}

struct Chunk {
    packed: Vec<u8>,
    /// The step that its opening snapshot shows, and its last.
    steps: (usize, usize),
}

#[derive(Default)]
struct Unpacked {
    chunk: usize,
    text: String,
    lines: Vec<Range<usize>>,
}

impl Recording {
    pub fn open(file: &[u8]) -> Result<Self, RecordingError> {
        let ReplayFile { card, chunks: packed, .. } = ReplayFile::parse(file)?;
        let (mut chunks, mut floors) = (Vec::new(), vec![1]);
        let (mut unpacked, mut steps, mut bytes) = (Unpacked::default(), 0, 0);
        for (nth, packed) in packed.into_iter().enumerate() {
            unpacked = Unpacked::new(nth, packed)?;
            let first = steps;
            (steps, bytes) = (steps + unpacked.lines.len() - 1, bytes + unpacked.text.len());
            floors.extend((first.max(1) + 1..=steps).filter(|step| is_snapshot(unpacked.line(step - first))));
            if steps > STEPS || bytes > ALL_BYTES || floors.len() > FLOORS {
                return Err(RecordingError::Oversized(nth + 1));
            }
            chunks.push(Chunk { packed: packed.to_vec(), steps: (first, steps) });
        }
        if steps == 0 {
            return Err(RecordingError::Empty);
        }
        let mut recording = Self { card, chunks, floors, unpacked };
        recording.view_at(1)?;
        Ok(recording)
    }

    pub(crate) fn to_file(&self) -> Vec<u8> {
        ReplayFile::new(self.card.clone(), self.chunks.iter().map(|chunk| &chunk.packed[..]).collect())
            .encode()
    }

    pub(super) fn last_step(&self) -> usize {
        self.chunks.last().map_or(0, |chunk| chunk.steps.1)
    }

    pub(super) fn floors(&self) -> &[usize] {
        &self.floors
    }

    /// The message that brought a step, which is from 1 to the last.
    pub(super) fn frame(&mut self, step: usize) -> Result<&str, RecordingError> {
        let line = self.turn_to(step)?;
        Ok(self.unpacked.line(line))
    }

    /// It costs one chunk's work, wherever the step is.
    pub(super) fn view_at(&mut self, step: usize) -> Result<View, RecordingError> {
        let (last, mut view) = (self.turn_to(step)?, None);
        for line in 0..=last {
            let next = match (ServerMessage::parse(self.unpacked.line(line)), view.take()) {
                (Ok(ServerMessage::Snapshot(snapshot)), _) => View::from_snapshot(&snapshot).ok(),
                (Ok(ServerMessage::Diff(diff)), Some::<View>(mut view)) => {
                    view.apply(&diff).ok().map(|()| view)
                }
                _ => None,
            };
            view = Some(next.ok_or(RecordingError::Step(step - last + line))?);
        }
        view.ok_or(RecordingError::Step(step))
    }

    /// Unpacks the chunk that has a step, and returns the step's line in it.
    fn turn_to(&mut self, step: usize) -> Result<usize, RecordingError> {
        let nth = self.chunks.partition_point(|chunk| chunk.steps.1 < step);
        let chunk = self.chunks.get(nth).ok_or(RecordingError::Step(step))?;
        if self.unpacked.chunk != nth {
            self.unpacked = Unpacked::new(nth, &chunk.packed)?;
        }
        Ok(step - chunk.steps.0)
    }
}

/// A step is a snapshot only on a new floor. Opening parses no step, which is what makes it quick.
fn is_snapshot(line: &str) -> bool {
    line.starts_with(r#"{"type":"snapshot""#)
}

impl Unpacked {
    /// It has one line at least.
    fn new(chunk: usize, packed: &[u8]) -> Result<Self, RecordingError> {
        let (damaged, mut bytes) = (|| RecordingError::Packing(chunk + 1), Vec::new());
        let mut decoder = zstd::Decoder::with_buffer(packed).map_err(|_| damaged())?;
        decoder.window_log_max(WINDOW).map_err(|_| damaged())?;
        if decoder.take(CHUNK_BYTES as u64).read_to_end(&mut bytes).map_err(|_| damaged())? == CHUNK_BYTES {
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

    fn line(&self, nth: usize) -> &str {
        self.lines.get(nth).map_or("", |line| &self.text[line.clone()])
    }
}

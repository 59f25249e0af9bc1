use serde::{Deserialize, Serialize};

use super::RunCard;
use crate::limits;

/// Starts every replay file. It ends in a newline, so that it stops matching if line endings get converted.
const MAGIC: &[u8] = b"Torchbound replay\n";
const FORMAT: u8 = 1;

/// A recorded run. The file holds a magic string, a format number, a header and the chunks. The header and
/// each chunk are stored as a section: a length, a CRC-32 and the bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReplayFile<'a> {
    /// A summary of the run.
    pub card: RunCard,
    /// The recording, in zstd-compressed chunks. A chunk has one message per line: first a snapshot of the
    /// view, then a snapshot or a diff for each step of the game.
    pub chunks: Vec<&'a [u8]>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    card: RunCard,
    chunks: usize,
}

/// Why a file is not a valid replay. The message completes a sentence that starts with the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message explains it")]
pub enum ReplayFileError {
    #[error("is not a Torchbound replay")]
    Foreign,
    #[error("has replay format {0}, from a newer release; update Torchbound to watch it")]
    Newer(u8),
    #[error("is larger than {} MiB, which no replay is", limits::REPLAY_BYTES >> 20)]
    TooLarge,
    #[error("is cut short at byte {at}, in {part}; ask for it again")]
    #[non_exhaustive]
    Truncated { at: usize, part: String },
    #[error("is damaged in {part}, which starts at byte {at}; ask for it again")]
    #[non_exhaustive]
    Damaged { at: usize, part: String },
}

impl<'a> ReplayFile<'a> {
    /// A file of these chunks, oldest first.
    pub fn new(card: RunCard, chunks: Vec<&'a [u8]>) -> Self {
        Self { card, chunks }
    }

    /// The file's bytes.
    pub fn encode(&self) -> Vec<u8> {
        let header = Header { card: self.card.clone(), chunks: self.chunks.len() };
        let header = serde_json::to_vec(&header).expect("a header has no fallible fields");
        let mut file = [MAGIC, &[FORMAT]].concat();
        for section in [&header[..]].iter().chain(&self.chunks) {
            file.extend(u32::try_from(section.len()).unwrap_or(u32::MAX).to_le_bytes());
            file.extend(crc32fast::hash(section).to_le_bytes());
            file.extend(*section);
        }
        file
    }

    /// Verifies each section's checksum, without decompressing the chunks.
    pub fn parse(file: &'a [u8]) -> Result<Self, ReplayFileError> {
        let rest = match file.strip_prefix(MAGIC) {
            None => return Err(ReplayFileError::Foreign),
            Some([format, ..]) if *format > FORMAT => return Err(ReplayFileError::Newer(*format)),
            Some(_) if file.len() > limits::REPLAY_BYTES => return Err(ReplayFileError::TooLarge),
            Some([FORMAT, rest @ ..]) => rest,
            Some([]) => &[],
            Some(_) => return Err(ReplayFileError::Foreign),
        };
        let mut sections = Sections { rest, end: file.len() };
        let (at, part) = (sections.at(), "its cover".to_owned());
        let Header { card, chunks: count } = serde_json::from_slice(sections.take(|| part.clone())?)
            .map_err(|_| ReplayFileError::Damaged { at, part })?;
        let chunks = (1..=count).map(|nth| sections.take(|| format!("chunk {nth} of {count}")));
        let chunks = chunks.collect::<Result<_, _>>()?;
        if !sections.rest.is_empty() {
            return Err(ReplayFileError::Damaged { at: sections.at(), part: "what follows its end".into() });
        }
        Ok(Self { card, chunks })
    }
}

struct Sections<'a> {
    rest: &'a [u8],
    end: usize,
}

impl<'a> Sections<'a> {
    fn at(&self) -> usize {
        self.end - self.rest.len()
    }

    fn take(&mut self, name: impl Fn() -> String) -> Result<&'a [u8], ReplayFileError> {
        let cut_short = || ReplayFileError::Truncated { at: self.end, part: name() };
        let (length, rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
        let (checksum, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let (section, rest) =
            rest.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or_else(cut_short)?;
        // Reject empty sections: their checksum is 0, so a zero-filled region would pass as valid sections.
        if section.is_empty() || crc32fast::hash(section) != u32::from_le_bytes(*checksum) {
            return Err(ReplayFileError::Damaged { at: self.at(), part: name() });
        }
        self.rest = rest;
        Ok(section)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> ReplayFile<'static> {
        ReplayFile::new(RunCard::default(), vec![b"first", b"second"])
    }

    #[test]
    fn no_cut_and_no_changed_byte_goes_unnoticed() {
        let file = sample().encode();
        assert_eq!(ReplayFile::parse(&file), Ok(sample()));
        for at in 0..file.len() {
            let mut changed = file.clone();
            changed[at] ^= 1;
            assert!(ReplayFile::parse(&file[..at]).is_err() && ReplayFile::parse(&changed).is_err(), "{at}");
        }
    }

    #[test]
    fn an_error_says_where() {
        let mut file = sample().encode();
        let (end, part) = (file.len(), "chunk 2 of 2".to_owned());
        let cut = ReplayFileError::Truncated { at: end - 1, part: part.clone() };
        assert_eq!(ReplayFile::parse(&file[..end - 1]), Err(cut));
        file[end - 1] = 0;
        assert_eq!(ReplayFile::parse(&file), Err(ReplayFileError::Damaged { at: end - 14, part }));
        file[MAGIC.len()] = 9;
        assert_eq!(ReplayFile::parse(&file), Err(ReplayFileError::Newer(9)));
    }
}

//! An unfinished run in a file, with its replay and its players' records, so that a friend can host it.
//! Players are named by the hashes of their tokens, so the file lets no one play as them on the old host.

mod export;
mod import;

use std::collections::BTreeMap;

pub use export::{export, find};
pub use import::{ImportOutcome, Imported, NewHost, import};
use serde::{Deserialize, Serialize};

use super::error::OpenRunError;
use crate::store::envelope::{self, EnvelopeError};
use crate::store::{StoreError, history};

pub const EXTENSION: &str = "run";
pub const MAX_BYTES: usize = 32 * 1024 * 1024;
const MAGIC: &[u8] = b"Torchbound run\n";

/// Far more than any real run has. The limit matters because an import writes the snapshot once per chunk.
const MAX_CHUNKS: usize = 20_000;
const MAX_SNAPSHOT_BYTES: usize = 1024 * 1024;

struct RunFile {
    header: Header,
    snapshot: Vec<u8>,
    replay: Vec<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    run: String,
    game: String,
    /// By the hash of each player's token.
    records: BTreeMap<String, Vec<history::Row>>,
}

/// Each message completes "Cannot export the run: " or "Cannot import the file: ".
#[derive(Debug, thiserror::Error)]
pub enum RunFileError {
    #[error("it is not a run that Torchbound has exported")]
    NotARun,
    #[error("it is larger than {} MiB, or has more than {MAX_CHUNKS} checkpoints", MAX_BYTES >> 20)]
    TooLarge,
    #[error("it is damaged or cut short; ask for it again")]
    Damaged,
    #[error("it is from a newer release; update Torchbound")]
    Newer,
    #[error("{0}; give its content pack with --content")]
    NeedsPack(OpenRunError),
    #[error("the run has ended, or is not here")]
    NotPlaying,
    #[error("it stopped suddenly under other rules; continue it once first")]
    NeedsRewind,
    #[error("no hero in it is called {name}; its players are {}", .players.join(", "))]
    NoSuchHero { name: String, players: Vec<String> },
    #[error(transparent)]
    Open(OpenRunError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<OpenRunError> for RunFileError {
    fn from(error: OpenRunError) -> Self {
        match error {
            OpenRunError::Game(engine::LoadError::MissingContent(_)) => Self::NeedsPack(error),
            _ => Self::Open(error),
        }
    }
}

/// After `MAGIC`, one envelope holds the header, the lengths of the blobs, and then the blobs, snapshot
/// first. The envelope is not compressed, because each blob already is.
impl RunFile {
    fn encode(&self) -> Result<Vec<u8>, RunFileError> {
        let blobs = || [&self.snapshot].into_iter().chain(&self.replay);
        let lengths: Vec<_> = blobs().map(Vec::len).collect();
        let mut payload =
            rmp_serde::to_vec_named(&(&self.header, lengths)).expect("a header has no fallible fields");
        blobs().for_each(|blob| payload.extend(blob));
        let bytes = [MAGIC, &envelope::encode(&payload)].concat();
        Self::decode(&bytes).map(|_| bytes)
    }

    fn decode(bytes: &[u8]) -> Result<Self, RunFileError> {
        let blob = bytes.strip_prefix(MAGIC).ok_or(RunFileError::NotARun)?;
        if bytes.len() > MAX_BYTES {
            return Err(RunFileError::TooLarge);
        }
        let mut rest = envelope::decode(blob)?;
        let (header, lengths): (Header, Vec<u32>) =
            rmp_serde::from_read(&mut rest).map_err(|_| RunFileError::Damaged)?;
        let (&snapshot_length, chunk_lengths) = lengths.split_first().ok_or(RunFileError::Damaged)?;
        if chunk_lengths.len() > MAX_CHUNKS || snapshot_length as usize > MAX_SNAPSHOT_BYTES {
            return Err(RunFileError::TooLarge);
        }
        let mut take = |&length: &u32| {
            let blob = rest.split_off(..length as usize).ok_or(RunFileError::Damaged)?;
            Ok(envelope::decode(blob).map(|_| blob.to_vec())?)
        };
        let snapshot = take(&snapshot_length)?;
        Ok(Self {
            header,
            snapshot,
            replay: chunk_lengths.iter().map(take).collect::<Result<_, RunFileError>>()?,
        })
    }
}

impl From<EnvelopeError> for RunFileError {
    fn from(error: EnvelopeError) -> Self {
        match error {
            EnvelopeError::Damaged => Self::Damaged,
            EnvelopeError::Newer(_) => Self::Newer,
        }
    }
}

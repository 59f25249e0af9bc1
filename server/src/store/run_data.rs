use std::fmt;
use std::sync::Arc;

use protocol::Status;

use super::StoredCard;

/// The permanent id of a run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunId(pub Arc<str>);

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Debug)]
pub enum RunSelector {
    /// The run of this name that has not ended.
    ByName(Arc<str>),
    ById(RunId),
}

impl RunSelector {
    /// A name and an id, of which one is given.
    pub(super) fn keys(&self) -> (Option<&str>, Option<&str>) {
        match self {
            Self::ByName(name) => (Some(name), None),
            Self::ById(run) => (None, Some(&run.0)),
        }
    }
}

/// The right to write to one run. A run is made with epoch 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lease {
    pub run: RunId,
    pub epoch: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedRun {
    pub lease: Lease,
    pub snapshot: Vec<u8>,
    pub journal: Vec<JournalRow>,
    pub content: JournalContent,
}

/// The content that a journal was written under.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum JournalContent {
    /// That of this process. An empty journal always has it.
    Current,
    /// The blob of a [`StoredContent`].
    Other(Vec<u8>),
    /// Release 0.1.0 wrote the journal.
    Unrecorded,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredContent {
    pub hash: String,
    pub blob: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PeekedRun {
    pub run: RunId,
    /// Of its game.
    pub name: String,
    pub is_over: bool,
    pub snapshot: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JournalRow {
    pub position: u64,
    pub blob: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct Commit {
    pub lease: Lease,
    pub change: Change,
    /// Replaces the run's card, so that a score lands with the last fold or not at all.
    pub card: Option<Box<StoredCard>>,
}

#[derive(Clone, Debug)]
pub enum Change {
    Create { name: Arc<str>, first: Checkpoint },
    Append(Vec<JournalRow>),
    Checkpoint(Checkpoint),
}

/// Replaces the snapshot, empties the journal and adds a chunk to the replay.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub snapshot: Vec<u8>,
    pub replay_chunk: Vec<u8>,
    /// Once a run has ended, its name is free.
    pub status: Status,
}

impl Checkpoint {
    /// As the tables have it.
    pub(super) fn status_name(&self) -> &'static str {
        match self.status {
            Status::Playing => "playing",
            Status::Victory => "victory",
            _ => "defeat",
        }
    }
}

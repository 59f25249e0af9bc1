use std::fmt;
use std::sync::Arc;

use protocol::Status;

use super::StoredSummary;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunId(pub Arc<str>);

impl From<String> for RunId {
    fn from(id: String) -> Self {
        Self(id.into())
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Debug)]
pub enum RunSelector {
    /// Matches only a run that has not ended.
    ByName(Arc<str>),
    ById(RunId),
}

impl RunSelector {
    /// The `(name, id)` pair of SQL parameters, of which exactly one is `Some`.
    pub(super) fn sql_params(&self) -> (Option<&str>, Option<&str>) {
        match self {
            Self::ByName(name) => (Some(name), None),
            Self::ById(run) => (None, Some(&run.0)),
        }
    }
}

/// The right to write to one run. `epoch` starts at 0, and rises each time a server takes over the run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RunLease {
    pub run: RunId,
    pub epoch: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedRun {
    pub lease: RunLease,
    pub snapshot: Vec<u8>,
    pub journal: Vec<JournalRow>,
    pub content: JournalContent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum JournalContent {
    /// The journal was written with this process's content, or is empty.
    Current,
    /// The journal was written with older game content, given here as a [`StoredContent`] blob.
    Other(Vec<u8>),
    /// The journal was written by release 0.1.0, which did not record its content.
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
    pub name: String,
    pub snapshot: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JournalRow {
    pub position: u64,
    pub blob: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct Commit {
    pub lease: RunLease,
    pub change: Change,
    /// The run's updated summary and score, if any. It is written atomically with the change.
    pub card: Option<Box<StoredSummary>>,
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
    /// Any status but `Playing` frees the game's name for a new run.
    pub status: Status,
}

impl Checkpoint {
    pub(super) fn status_column(&self) -> &'static str {
        match self.status {
            Status::Playing => "playing",
            Status::Victory => "victory",
            _ => "defeat",
        }
    }
}

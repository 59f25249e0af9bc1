#[cfg(test)]
mod conformance_tests;
mod credentials_prefs_bans;
pub(crate) mod envelope;
pub(crate) mod history;
#[cfg(any(test, feature = "test-support"))]
mod memory;
mod postgres;
mod prune_and_repair;
mod request;
mod saved_run_types;
mod sqlite;
mod summaries;
mod worker;

pub use credentials_prefs_bans::{Access, Credential, TextRow, TextTables};
pub use history::RecordCopy;
#[cfg(any(test, feature = "test-support"))]
pub use memory::MemoryStore;
pub(crate) use postgres::NodeLease;
pub use postgres::{DatabaseConfig, ImportProgress, PostgresStore};
use protocol::RunCard;
pub use prune_and_repair::Maintenance;
pub use request::{Reply, Request};
pub use saved_run_types::*;
pub use sqlite::{Durability, OpenStoreError, RestoreError, Restored, SqliteStore, back_up, restore};
pub(crate) use summaries::daily_name;
pub use summaries::{Audience, RunQuery, StoredSummary};
pub(crate) use worker::StoreWorker;

type Result<T, E = StoreError> = std::result::Result<T, E>;

const CHUNKS_PER_PAGE: usize = 32;

pub const RESTORE_ADVICE: &str = "`torchbound restore` brings back a backup";

/// Every method blocks, so the server calls them only on the worker's thread.
pub trait Store: TextTables + Send {
    /// Loads a run, and takes a new lease on it. Commits under any earlier lease then fail.
    fn acquire(&mut self, selector: &RunSelector) -> Result<Option<SavedRun>>;

    /// Reads a run's snapshot without taking a lease. The journal may hold newer changes.
    fn peek(&mut self, selector: &RunSelector) -> Result<Option<PeekedRun>>;

    /// Returns one result per commit, in order. Each commit is atomic.
    fn commit(&mut self, batch: &[Commit]) -> Vec<Result<()>>;

    fn release(&mut self, lease: &RunLease) -> Result<()>;

    /// The next few chunks of a run's replay, oldest first. An empty page marks the end.
    fn replay_page(&mut self, run: &RunId, skip: usize) -> Result<Vec<Vec<u8>>>;

    /// Reads the whole replay in one call. A running server must use pages, so that commits are not held up.
    fn replay(&mut self, run: &RunId) -> Result<Vec<Vec<u8>>> {
        let mut chunks = Vec::new();
        loop {
            match self.replay_page(run, chunks.len())? {
                page if page.is_empty() => return Ok(chunks),
                page => chunks.extend(page),
            }
        }
    }

    /// Returns the summaries of at most `LISTED_RUNS` matching runs.
    fn list_runs(&mut self, query: &RunQuery, audience: Audience) -> Result<Vec<RunCard>>;

    /// Deletes a run with its replay, its score and its entries in players' histories, even if a server has
    /// it open. Its players keep what they found in it. Returns the game's name.
    fn delete(&mut self, selector: &RunSelector) -> Result<Option<String>>;

    fn remote_owner(&mut self, _name: &str) -> Result<Option<PeerNode>> {
        Ok(None)
    }

    /// Sets this process's game content. A persistent store records it with each run that the process writes.
    fn set_content(&mut self, _content: StoredContent) {}

    /// `None` if the store is read-only or in memory.
    fn maintenance(&mut self) -> Option<&mut dyn Maintenance> {
        None
    }
}

/// A node's `id` changes each time that the node restarts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PeerNode {
    pub id: String,
    /// The WebSocket URL at which other nodes reach this node.
    pub url: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    #[error("the disk is full")]
    Full,
    #[error("another process has this game open")]
    Taken,
    #[error("its data is damaged ({0}); {RESTORE_ADVICE}")]
    Damaged(String),
    /// The request was never sent, so the store is unchanged.
    #[error("{0}")]
    Unreachable(String),
    /// A commit that fails with this error may still have been written.
    #[error("{0}")]
    Failed(String),
}

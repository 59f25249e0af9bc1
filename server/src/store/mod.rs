//! Persistent storage: the [`Store`] trait, its implementations, and the thread that calls it.

mod cards;
#[cfg(test)]
mod conformance;
pub(crate) mod envelope;
mod maintenance;
#[cfg(any(test, feature = "test-support"))]
mod memory;
mod postgres;
mod request;
mod run_data;
mod sqlite;
pub(crate) mod worker;

use std::net::IpAddr;

pub use cards::{Audience, RunQuery, StoredCard};
pub use maintenance::Maintenance;
#[cfg(any(test, feature = "test-support"))]
pub use memory::MemoryStore;
pub(crate) use postgres::Membership;
pub use postgres::{DatabaseConfig, PostgresStore, Progress};
use protocol::RunCard;
pub use request::{Reply, Request};
pub use run_data::*;
pub use sqlite::{Durability, OpenStoreError, RestoreError, Restored, SqliteStore, back_up, restore};

const CHUNKS_PER_PAGE: usize = 32;

/// Appended to every message about damaged data.
pub const RESTORE_ADVICE: &str = "`torchbound restore` brings back a backup";

/// Every method blocks, so the server calls them only on the worker's thread.
pub trait Store: Send {
    /// Takes ownership of a run and loads it. Raises the run's epoch, so that commits under earlier leases
    /// fail.
    fn claim(&mut self, selector: &RunSelector) -> Result<Option<SavedRun>, StoreError>;

    /// Reads a run's snapshot without claiming the run. The journal may hold newer changes.
    fn peek(&mut self, selector: &RunSelector) -> Result<Option<PeekedRun>, StoreError>;

    /// Returns one result per commit, in order. Each commit is atomic.
    fn commit(&mut self, batch: &[Commit]) -> Vec<Result<(), StoreError>>;

    /// Lets another process claim the run.
    fn release(&mut self, lease: &Lease) -> Result<(), StoreError>;

    /// The next few chunks of a run's replay, oldest first. An empty page marks the end.
    fn replay_page(&mut self, run: &RunId, skip: usize) -> Result<Vec<Vec<u8>>, StoreError>;

    /// Reads the whole replay in one call. A running server must use pages, so that commits are not held up.
    fn replay(&mut self, run: &RunId) -> Result<Vec<Vec<u8>>, StoreError> {
        let mut chunks = Vec::new();
        loop {
            match self.replay_page(run, chunks.len())? {
                part if part.is_empty() => return Ok(chunks),
                part => chunks.extend(part),
            }
        }
    }

    /// Returns at most [`LISTED_RUNS`](protocol::limits::LISTED_RUNS) cards.
    fn cards(&mut self, run_query: &RunQuery, audience: Audience) -> Result<Vec<RunCard>, StoreError>;

    /// The secret from which daily seeds and server keys are derived. Stores `initial` if there is none yet.
    fn secret(&mut self, initial: &str) -> Result<String, StoreError>;

    fn guest_prefs(&mut self, guest: &str) -> Result<Option<String>, StoreError>;

    fn set_guest_prefs(&mut self, guest: &str, prefs: &str) -> Result<(), StoreError>;

    fn credential(&mut self, hash: &str) -> Result<Option<Credential>, StoreError>;

    /// Sorted by hash.
    fn credentials_of(&mut self, player: &str) -> Result<Vec<Credential>, StoreError>;

    /// Does nothing if there is a credential with that hash already.
    fn add_credential(&mut self, credential: &Credential) -> Result<(), StoreError>;

    fn revoke_credentials(&mut self, player: &str, except_hash: &str) -> Result<(), StoreError>;

    /// Deletes a run with its replay and score, even if the run is claimed. Returns the game's name.
    fn delete(&mut self, selector: &RunSelector) -> Result<Option<String>, StoreError>;

    /// Returns whether the ban list changed.
    fn set_ban(&mut self, address: IpAddr, banned: bool) -> Result<bool, StoreError>;

    fn is_banned(&mut self, address: IpAddr) -> Result<bool, StoreError>;

    fn bans(&mut self) -> Result<Vec<IpAddr>, StoreError>;

    /// The other cluster node that has claimed the game of this name, if any.
    fn remote_owner(&mut self, _name: &str) -> Result<Option<Peer>, StoreError> {
        Ok(None)
    }

    /// Sets this process's game content. A persistent store records it with each run that the process writes.
    fn set_content(&mut self, _content: StoredContent) {}

    /// `None` if the store is read-only or in memory.
    fn maintenance(&mut self) -> Option<&mut dyn Maintenance> {
        None
    }
}

/// A cluster node. Its id changes each time it restarts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Peer {
    pub id: String,
    /// The WebSocket URL at which other nodes reach this node.
    pub url: String,
}

/// A secret that signs in as `player`. Only its hash is stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Credential {
    pub hash: String,
    pub player: String,
    pub name: String,
    /// `Some` for a personal link. `None` for a device that signed in through such a link.
    pub salt: Option<String>,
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

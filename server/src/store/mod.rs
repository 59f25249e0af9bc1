//! Where games are kept. A host knows only the [`Store`] trait, and reaches it by [`Request`]s.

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

/// Ends every message about damaged data.
pub const RESTORE_ADVICE: &str = "`torchbound restore` brings back a backup";

/// Calls block, so a server makes them from one thread of its own.
pub trait Store: Send {
    /// Takes a game for this process and loads it. Its epoch goes up, so that no commit made under
    /// an earlier claim can land afterwards.
    fn claim(&mut self, wanted: &RunSelector) -> Result<Option<SavedRun>, StoreError>;

    /// Reads a run's latest snapshot without claiming it. Its journal may have moved on since.
    fn peek(&mut self, wanted: &RunSelector) -> Result<Option<PeekedRun>, StoreError>;

    /// One result for each commit, in order. A commit lands whole or not at all.
    fn commit(&mut self, batch: &[Commit]) -> Vec<Result<(), StoreError>>;

    /// Lets another process claim the game.
    fn release(&mut self, lease: &Lease) -> Result<(), StoreError>;

    /// The next few chunks of a run's replay, oldest first. None are left once it is empty.
    fn replay_page(&mut self, run: &RunId, skip: usize) -> Result<Vec<Vec<u8>>, StoreError>;

    /// All of them at once, which a store that games are waiting for has no time to do.
    fn replay(&mut self, run: &RunId) -> Result<Vec<Vec<u8>>, StoreError> {
        let mut chunks = Vec::new();
        loop {
            match self.replay_page(run, chunks.len())? {
                part if part.is_empty() => return Ok(chunks),
                part => chunks.extend(part),
            }
        }
    }

    /// The first [`LISTED_RUNS`](protocol::limits::LISTED_RUNS) cards of a shelf.
    fn cards(&mut self, shelf: &RunQuery, audience: Audience) -> Result<Vec<RunCard>, StoreError>;

    /// What daily seeds and the ssh host key are made from. The first that is offered is kept for good.
    fn secret(&mut self, fresh: &str) -> Result<String, StoreError>;

    /// What was last kept for a guest who has no disk of their own to keep it on.
    fn guest_prefs(&mut self, guest: &str) -> Result<Option<String>, StoreError>;

    fn set_guest_prefs(&mut self, guest: &str, keepsake: &str) -> Result<(), StoreError>;

    fn credential(&mut self, hash: &str) -> Result<Option<Credential>, StoreError>;

    /// In order of hash.
    fn credentials_of(&mut self, player: &str) -> Result<Vec<Credential>, StoreError>;

    /// Does nothing if there is a credential with that hash already.
    fn add_credential(&mut self, credential: &Credential) -> Result<(), StoreError>;

    /// Deletes all of a player's credentials but one.
    fn revoke_credentials(&mut self, player: &str, except_hash: &str) -> Result<(), StoreError>;

    /// Deletes a run with its replay and its score, whoever has it. Returns its game's name.
    fn delete(&mut self, wanted: &RunSelector) -> Result<Option<String>, StoreError>;

    /// Returns whether that was a change.
    fn set_ban(&mut self, address: IpAddr, banned: bool) -> Result<bool, StoreError>;

    fn is_banned(&mut self, address: IpAddr) -> Result<bool, StoreError>;

    fn bans(&mut self) -> Result<Vec<IpAddr>, StoreError>;

    /// The other node that has the game of this name, in a store that several machines share.
    fn remote_owner(&mut self, _name: &str) -> Result<Option<Peer>, StoreError> {
        Ok(None)
    }

    /// Names the content that this process plays under. A store that outlives the process keeps it with
    /// each run that the process writes to.
    fn set_content(&mut self, _content: StoredContent) {}

    /// None if the store is read-only, or ends with its process.
    fn maintenance(&mut self) -> Option<&mut dyn Maintenance> {
        None
    }
}

/// A node of a cluster, from its start to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Peer {
    pub id: String,
    /// Of its socket, for other nodes.
    pub url: String,
}

/// A secret that stands for a player, known by its hash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Credential {
    pub hash: String,
    pub player: String,
    pub name: String,
    /// A personal link has one. A device that came by a link has none.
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
    /// Nothing was sent to the store.
    #[error("{0}")]
    Unreachable(String),
    /// After this one, a commit may or may not have landed.
    #[error("{0}")]
    Failed(String),
}

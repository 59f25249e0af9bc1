//! What a store that outlives its process does for runs that no one has open.

use std::time::Duration;

use super::{Checkpoint, RunId, SavedRun, StoreError};

/// None of this touches a run that a live process has open, this one included, or counts as playing it.
pub trait Maintenance {
    /// Deletes up to `most` runs, ended or not, that no one has played or opened for so long. Their
    /// scores stay. Returns how many it deleted.
    fn prune(&mut self, unplayed_for: Duration, most: usize) -> Result<usize, StoreError>;

    /// The unfinished runs that have a journal, or whose players are not indexed, the latest played first.
    fn runs_to_repair(&mut self) -> Result<Vec<RunId>, StoreError>;

    /// Loads a run without claiming it.
    fn read(&mut self, run: &RunId) -> Result<Option<SavedRun>, StoreError>;

    /// Indexes a run's players, and folds it if a fold is given. It fails as `Taken` if the run is open, or
    /// has changed since it was read.
    fn repair(
        &mut self,
        read: &SavedRun,
        fold: Option<&Checkpoint>,
        players: &[String],
    ) -> Result<(), StoreError>;

    /// Deletes the stored content that no run refers to.
    fn delete_unused_content(&mut self) -> Result<(), StoreError>;
}

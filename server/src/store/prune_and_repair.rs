use std::time::Duration;

use super::{Checkpoint, Result, RunId, SavedRun};

/// No method here changes a run that a server has open, or the time at which a run was last played.
pub trait Maintenance {
    /// Deletes up to `limit` runs not opened for `unplayed_for`, but keeps their scores. Returns how many.
    fn prune(&mut self, unplayed_for: Duration, limit: usize) -> Result<usize>;

    /// Lists the unfinished runs that still have journal rows, or that are missing from the index of players.
    /// The most recently played come first.
    fn runs_to_repair(&mut self) -> Result<Vec<RunId>>;

    fn load(&mut self, run: &RunId) -> Result<Option<SavedRun>>;

    /// Indexes the run's players, and writes `checkpoint` if given. Fails with `Taken` if a server has the
    /// run open, or if the run has changed since `loaded` was read.
    fn repair(
        &mut self,
        loaded: &SavedRun,
        checkpoint: Option<&Checkpoint>,
        players: &[String],
    ) -> Result<()>;

    fn delete_unused_content(&mut self) -> Result<()>;
}

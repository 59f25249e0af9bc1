use std::time::Duration;

use super::{Checkpoint, Result, RunId, SavedRun};

/// Housekeeping for persistent stores. No method changes a claimed run, or a run's time of last play.
pub trait Maintenance {
    /// Deletes up to `limit` runs that have not been played or opened for `unplayed_for`, but keeps their
    /// scores. Returns how many runs were deleted.
    fn prune(&mut self, unplayed_for: Duration, limit: usize) -> Result<usize>;

    /// Unfinished runs that have journal rows or no index of their players, most recently played first.
    fn runs_to_repair(&mut self) -> Result<Vec<RunId>>;

    /// Loads a run without claiming it.
    fn load(&mut self, run: &RunId) -> Result<Option<SavedRun>>;

    /// Indexes the run's players, and writes `checkpoint` if given. Fails with `Taken` if the run is claimed,
    /// or has changed since `loaded` was read.
    fn repair(
        &mut self,
        loaded: &SavedRun,
        checkpoint: Option<&Checkpoint>,
        players: &[String],
    ) -> Result<()>;

    fn delete_unused_content(&mut self) -> Result<()>;
}

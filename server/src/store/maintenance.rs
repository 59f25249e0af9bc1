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

/// What every store with maintenance must do. `crash` ends the process that has the first store.
#[cfg(test)]
pub(super) fn a_repair_lands_only_on_a_closed_run_that_is_as_it_was_read<S: super::Store + Maintenance>(
    mut crashing: S,
    mut store: S,
    crash: impl FnOnce(S),
) {
    use protocol::Status;

    use super::conformance::{append, create, fold, land, lease, named};

    let (run, fold) = (RunId("a".into()), Some(&fold(7, Status::Playing)));
    land(&mut crashing, create("a", "crypt"));
    land(&mut crashing, append(lease("a", 0), &[1]));
    let early = store.read(&run).unwrap().unwrap();
    for either in [&mut crashing, &mut store] {
        assert_eq!(either.runs_to_repair(), Ok(vec![]));
        assert_eq!(either.repair(&early, fold, &[]), Err(StoreError::Taken));
    }
    land(&mut crashing, append(lease("a", 0), &[2]));
    crash(crashing);

    assert_eq!(store.runs_to_repair(), Ok(vec![run.clone()]));
    assert_eq!(store.repair(&early, fold, &[]), Err(StoreError::Taken));
    let late = store.read(&run).unwrap().unwrap();
    assert_eq!(store.repair(&late, fold, &["ada".into()]), Ok(()));
    assert_eq!(store.runs_to_repair(), Ok(vec![]));
    assert_eq!(store.commit(&[append(lease("a", 0), &[3])]), [Err(StoreError::Taken)]);
    let saved = store.claim(&named("crypt")).unwrap().unwrap();
    assert_eq!((saved.snapshot, saved.journal), (vec![7], vec![]));
}

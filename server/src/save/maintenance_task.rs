//! A background task that adds finished runs to players' records, deletes old runs, and turns the journals
//! left by crashes into snapshots.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use engine::Content;
use protocol::Status;
use tokio_util::sync::CancellationToken;

use super::error::OpenRunError;
use super::journaled_run::Run;
use super::player_record;
use super::recovery::{self, Recovered, Recovery};
use crate::store::{Checkpoint, Maintenance, RunId, SavedRun, Store, StoreError, StoreWorker, history};

/// The first maintenance pass may block the store this long at startup.
const STARTUP_BUDGET: Duration = Duration::from_secs(2);
/// The interval between passes doubles from this minimum. Early passes are frequent, to repair a crashed
/// cluster node's runs as soon as its lease expires.
const MIN_INTERVAL: Duration = Duration::from_secs(1);
const MAX_INTERVAL: Duration = Duration::from_mins(5);
const PRUNE_BATCH: usize = 10;

/// Call before any other use of the store, since this tells the store which game content is in use.
pub(crate) fn start(
    worker: StoreWorker,
    content: Arc<Content>,
    prune_after: Option<Duration>,
    stopping: CancellationToken,
) {
    let stored = recovery::encode_content(&content);
    drop(worker.submit(|store| store.set_content(stored)));

    let maintainer = Arc::new(Mutex::new(Maintainer::new(content, prune_after)));
    let run_for = move |budget| {
        let maintainer = maintainer.clone();
        worker.submit(move |store| {
            maintainer.lock().unwrap_or_else(PoisonError::into_inner).run_for(store, budget)
        })
    };
    let mut pass = run_for(STARTUP_BUDGET);
    tokio::spawn(stopping.run_until_cancelled_owned(async move {
        let mut interval = MIN_INTERVAL;
        loop {
            if pass.await != Ok(PassProgress::Unfinished) {
                tokio::time::sleep(interval).await;
                interval = MAX_INTERVAL.min(2 * interval);
            }
            pass = run_for(Duration::ZERO);
        }
    }));
}

#[derive(PartialEq)]
enum PassProgress {
    Unfinished,
    Finished,
}

enum Step {
    /// Comes before pruning, which deletes what a record is made from.
    FindUnrecorded,
    Record {
        runs: std::vec::IntoIter<RunId>,
    },
    Prune {
        total: usize,
    },
    FindRuns,
    Repair {
        runs: std::vec::IntoIter<RunId>,
        recovery: Recovery,
    },
}

struct Maintainer {
    content: Arc<Content>,
    prune_after: Option<Duration>,
    next: Step,
    /// Runs that could not be repaired or recorded. This process does not try them again.
    skipped: BTreeSet<RunId>,
    has_recorded_pruned_dailies: bool,
}

impl Maintainer {
    fn new(content: Arc<Content>, prune_after: Option<Duration>) -> Self {
        Self {
            content,
            prune_after,
            next: Step::FindUnrecorded,
            skipped: BTreeSet::new(),
            has_recorded_pruned_dailies: false,
        }
    }

    /// Runs steps until the pass ends or `budget` is spent, but always at least one.
    fn run_for(&mut self, store: &mut dyn Store, budget: Duration) -> PassProgress {
        let started = Instant::now();
        loop {
            match self.step(store) {
                Ok(PassProgress::Unfinished) if started.elapsed() < budget => {}
                Ok(pass) => return pass,
                Err(error) => {
                    tracing::warn!(%error, "the store's maintenance is put off");
                    return PassProgress::Finished;
                }
            }
        }
    }

    fn step(&mut self, whole_store: &mut dyn Store) -> Result<PassProgress, StoreError> {
        let Some(store) = whole_store.maintenance() else { return Ok(PassProgress::Finished) };
        self.next = match std::mem::replace(&mut self.next, Step::FindUnrecorded) {
            Step::FindUnrecorded => {
                let runs = self.find_unrecorded(whole_store).unwrap_or_else(|error| {
                    tracing::warn!(%error, "finished runs cannot be added to records just now");
                    Vec::new()
                });
                Step::Record { runs: runs.into_iter() }
            }
            Step::Record { runs } => self.record_next(whole_store, runs),
            Step::Prune { total } => self.prune(store, total),
            Step::FindRuns => {
                let mut runs = store.runs_to_repair()?;
                runs.retain(|run| !self.skipped.contains(run));
                Step::Repair { runs: runs.into_iter(), recovery: Recovery::new(self.content.clone()) }
            }
            Step::Repair { mut runs, mut recovery } => {
                let Some(run) = runs.next() else {
                    return store.delete_unused_content().map(|()| PassProgress::Finished);
                };
                match repair(store, &mut recovery, &run) {
                    Ok(()) | Err(RepairError::Store(StoreError::Taken)) => {}
                    Err(RepairError::Store(error)) if !matches!(error, StoreError::Damaged(_)) => {
                        return Err(error);
                    }
                    Err(error) => {
                        tracing::warn!(%run, %error, "a run is left as a crash left it");
                        self.skipped.insert(run);
                    }
                }
                Step::Repair { runs, recovery }
            }
        };
        Ok(PassProgress::Unfinished)
    }

    fn find_unrecorded(&mut self, store: &mut dyn Store) -> Result<Vec<RunId>, StoreError> {
        if !self.has_recorded_pruned_dailies {
            player_record::record_pruned_dailies(store, &self.content)?;
            self.has_recorded_pruned_dailies = true;
        }
        let mut runs = history::unrecorded_runs(store)?;
        runs.retain(|run| !self.skipped.contains(run));
        Ok(runs)
    }

    /// If the store cannot be written, goes on to pruning, which may be what frees the disk.
    fn record_next(&mut self, store: &mut dyn Store, mut runs: std::vec::IntoIter<RunId>) -> Step {
        let Some(run) = runs.next() else { return Step::Prune { total: 0 } };
        if let Err(error) = player_record::record_run(store, &self.content, &run) {
            tracing::warn!(%run, %error, "a run is not added to its players' records");
            if !matches!(error, StoreError::Damaged(_)) {
                return Step::Prune { total: 0 };
            }
            self.skipped.insert(run);
        }
        Step::Record { runs }
    }

    /// Errors are only logged, so that the repair step still runs.
    fn prune(&self, store: &mut dyn Maintenance, total: usize) -> Step {
        match self.prune_after.map_or(Ok(0), |age| store.prune(age, PRUNE_BATCH)) {
            Ok(0) if total == 0 => {}
            Ok(0) => tracing::info!(pruned = total, "deleted the runs that no one has played lately"),
            Ok(pruned) => return Step::Prune { total: total + pruned },
            Err(error) => tracing::warn!(%error, "old runs cannot be deleted just now"),
        }
        Step::FindRuns
    }
}

#[derive(Debug, thiserror::Error)]
enum RepairError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Open(#[from] OpenRunError),
    #[error("its journal does not lead where it did")]
    Diverged,
}

/// Replaces a crashed run's journal with a snapshot. Takes no lease, so players can open the run meanwhile.
fn repair(store: &mut dyn Maintenance, recovery: &mut Recovery, run: &RunId) -> Result<(), RepairError> {
    let Some(saved) = store.load(run)? else { return Ok(()) };
    if saved.journal.is_empty() {
        return Ok(store.repair(&saved, None, &Run::read_roster(&saved.snapshot)?.player_ids())?);
    }
    // An uncaught panic would kill the store's thread, and with it every game.
    let result = catch_unwind(AssertUnwindSafe(|| build_checkpoint(recovery, &saved)));
    let (checkpoint, players) = result.unwrap_or(Err(RepairError::Diverged))?;
    store.repair(&saved, Some(&checkpoint), &players)?;
    tracing::info!(%run, entries = saved.journal.len(), "folded a journal that a crash left");
    Ok(())
}

fn build_checkpoint(
    recovery: &mut Recovery,
    saved: &SavedRun,
) -> Result<(Checkpoint, Vec<String>), RepairError> {
    let Recovered { run, mut recorder, diverged } = recovery.rebuild(saved)?;
    // A run that really ended has a final snapshot and no journal. So an ending here means a faulty replay.
    if diverged > 0 || recorder.view().status != Status::Playing {
        return Err(RepairError::Diverged);
    }
    let checkpoint =
        Checkpoint { snapshot: run.snapshot(), replay_chunk: recorder.take_chunk(), status: Status::Playing };
    Ok((checkpoint, run.roster.player_ids()))
}

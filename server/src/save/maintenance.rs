//! Prunes old runs, and folds the journals that crashes have left, at start and from then on.
//!
//! A pass is made of short steps on the store's thread, so that commits go in between.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use engine::Content;
use protocol::Status;
use tokio_util::sync::CancellationToken;

use super::error::OpenRunError;
use super::recovery::{self, Recovered, Recovery};
use super::run::Run;
use crate::store::worker::StoreWorker;
use crate::store::{Checkpoint, Maintenance, RunId, SavedRun, Store, StoreError};

/// The first pass may take this long before anyone is served. That is enough for all but a large crash.
const HEAD_START: Duration = Duration::from_secs(2);
/// Pauses between passes double from the first to the longest. The early passes find the games of a
/// crashed cluster node, whose lease outlasts its restart by a few seconds.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_mins(5);
const PRUNED_AT_ONCE: usize = 10;

/// Must come before any other use of the store.
pub(crate) fn start(
    store_worker: StoreWorker,
    content: Arc<Content>,
    prune_after: Option<Duration>,
    stopping: CancellationToken,
) {
    let stored = recovery::encode(&content);
    drop(store_worker.submit(|store| store.set_content(stored)));

    let worker = Arc::new(Mutex::new(Worker::new(content, prune_after)));
    let work_for = move |time| {
        let worker = worker.clone();
        store_worker
            .submit(move |store| worker.lock().unwrap_or_else(PoisonError::into_inner).work_for(store, time))
    };
    let mut working = work_for(HEAD_START);
    tokio::spawn(stopping.run_until_cancelled_owned(async move {
        let mut pause = FIRST_PAUSE;
        loop {
            if working.await != Ok(Pass::Unfinished) {
                tokio::time::sleep(pause).await;
                pause = LONGEST_PAUSE.min(2 * pause);
            }
            working = work_for(Duration::ZERO);
        }
    }));
}

#[derive(PartialEq)]
enum Pass {
    Unfinished,
    Finished,
}

enum Step {
    Prune { so_far: usize },
    FindRuns,
    Repair { runs: std::vec::IntoIter<RunId>, recovery: Recovery },
}

struct Worker {
    content: Arc<Content>,
    prune_after: Option<Duration>,
    next: Step,
    /// Runs that this process cannot repair. They are left as they are, and not tried again.
    skipped: BTreeSet<RunId>,
}

impl Worker {
    fn new(content: Arc<Content>, prune_after: Option<Duration>) -> Self {
        Self { content, prune_after, next: Step::Prune { so_far: 0 }, skipped: BTreeSet::new() }
    }

    /// Takes at least one step.
    fn work_for(&mut self, store: &mut dyn Store, time: Duration) -> Pass {
        let Some(store) = store.maintenance() else { return Pass::Finished };
        let began = Instant::now();
        loop {
            match self.step(store) {
                Ok(Pass::Unfinished) if began.elapsed() < time => {}
                Ok(pass) => return pass,
                Err(error) => {
                    tracing::warn!(%error, "the store's maintenance is put off");
                    return Pass::Finished;
                }
            }
        }
    }

    fn step(&mut self, store: &mut dyn Maintenance) -> Result<Pass, StoreError> {
        self.next = match std::mem::replace(&mut self.next, Step::Prune { so_far: 0 }) {
            Step::Prune { so_far } => self.prune(store, so_far),
            Step::FindRuns => {
                let mut runs = store.runs_to_repair()?;
                runs.retain(|run| !self.skipped.contains(run));
                Step::Repair { runs: runs.into_iter(), recovery: Recovery::new(self.content.clone()) }
            }
            Step::Repair { mut runs, mut recovery } => {
                let Some(run) = runs.next() else {
                    return store.delete_unused_content().map(|()| Pass::Finished);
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
        Ok(Pass::Unfinished)
    }

    /// A failure here must not keep journals from being folded.
    fn prune(&self, store: &mut dyn Maintenance, so_far: usize) -> Step {
        match self.prune_after.map_or(Ok(0), |age| store.prune(age, PRUNED_AT_ONCE)) {
            Ok(0) if so_far == 0 => {}
            Ok(0) => tracing::info!(pruned = so_far, "deleted the runs that no one has played lately"),
            Ok(pruned) => return Step::Prune { so_far: so_far + pruned },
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
    Disputed,
}

/// The run is never claimed, so a player who opens it meanwhile is not kept out.
fn repair(store: &mut dyn Maintenance, recovery: &mut Recovery, run: &RunId) -> Result<(), RepairError> {
    let Some(saved) = store.read(run)? else { return Ok(()) };
    if saved.journal.is_empty() {
        return Ok(store.repair(&saved, None, &Run::read_roster(&saved.snapshot)?.player_ids())?);
    }
    // A panic would end the store's thread, and every game with it.
    let folded = catch_unwind(AssertUnwindSafe(|| fold(recovery, &saved)));
    let (fold, players) = folded.unwrap_or(Err(RepairError::Disputed))?;
    store.repair(&saved, Some(&fold), &players)?;
    tracing::info!(%run, entries = saved.journal.len(), "folded a journal that a crash left");
    Ok(())
}

fn fold(recovery: &mut Recovery, saved: &SavedRun) -> Result<(Checkpoint, Vec<String>), RepairError> {
    let Recovered { run, mut recorder, diverged } = recovery.replay(saved)?;
    // The entry that ends a run is committed in a fold, so no journal leads there.
    if diverged > 0 || recorder.view().status != Status::Playing {
        return Err(RepairError::Disputed);
    }
    let fold =
        Checkpoint { snapshot: run.snapshot(), replay_chunk: recorder.take_chunk(), status: Status::Playing };
    Ok((fold, run.roster.player_ids()))
}

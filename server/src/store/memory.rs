use std::collections::BTreeMap;
use std::sync::Arc;

use protocol::Status;

use super::{Change, Commit, Fold, Lease, Row, RunId, Saved, Store, StoreError, Wanted};

/// Keeps games for as long as the process lives.
#[derive(Clone, Debug, Default)]
pub struct MemoryStore {
    runs: BTreeMap<RunId, Kept>,
    playing: BTreeMap<Arc<str>, RunId>,
}

#[derive(Clone, Debug, Default)]
struct Kept {
    name: Arc<str>,
    epoch: u64,
    snapshot: Vec<u8>,
    journal: Vec<Row>,
    replay: Vec<Vec<u8>>,
}

impl MemoryStore {
    /// Loads a run without claiming it.
    pub fn peek(&self, run: &RunId) -> Option<Saved> {
        let kept = self.runs.get(run)?;
        let lease = Lease { run: run.clone(), epoch: kept.epoch };
        Some(Saved { lease, snapshot: kept.snapshot.clone(), journal: kept.journal.clone() })
    }

    fn commit_one(&mut self, Commit { lease, change }: &Commit) -> Result<(), StoreError> {
        if let Change::Create { name, .. } = change {
            if self.playing.contains_key(name) || self.runs.contains_key(&lease.run) {
                return Err(StoreError::Taken);
            }
            self.playing.insert(name.clone(), lease.run.clone());
            self.runs.insert(lease.run.clone(), Kept { name: name.clone(), ..Kept::default() });
        }
        let kept = self
            .runs
            .get_mut(&lease.run)
            .filter(|kept| kept.epoch == lease.epoch)
            .ok_or(StoreError::Taken)?;
        match change {
            Change::Append(rows) => kept.journal.extend_from_slice(rows),
            Change::Create { first: fold, .. } | Change::Fold(fold) => {
                let Fold { snapshot, replay_chunk, status } = fold.clone();
                (kept.snapshot, kept.journal) = (snapshot, Vec::new());
                kept.replay.push(replay_chunk);
                if status != Status::Playing && self.playing.get(&kept.name) == Some(&lease.run) {
                    self.playing.remove(&kept.name);
                }
            }
        }
        Ok(())
    }
}

impl Store for MemoryStore {
    fn claim(&mut self, wanted: &Wanted) -> Result<Option<Saved>, StoreError> {
        let run = match wanted {
            Wanted::Named(name) => self.playing.get(name).cloned(),
            Wanted::Run(run) => Some(run.clone()),
        };
        Ok(run.and_then(|run| {
            self.runs.get_mut(&run)?.epoch += 1;
            self.peek(&run)
        }))
    }

    fn commit(&mut self, batch: &[Commit]) -> Vec<Result<(), StoreError>> {
        batch.iter().map(|commit| self.commit_one(commit)).collect()
    }

    fn release(&mut self, _: &Lease) -> Result<(), StoreError> {
        Ok(())
    }

    fn replay(&mut self, run: &RunId) -> Result<Vec<Vec<u8>>, StoreError> {
        Ok(self.runs.get(run).map(|kept| kept.replay.clone()).unwrap_or_default())
    }
}

#[cfg(test)]
super::conformance::suite!(|| (MemoryStore::default(), ()));

//! Batches journal rows into commits, and decides when to checkpoint. One commit is in flight at a time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Outbox;
use crate::store::{Change, Checkpoint, Commit, JournalRow, RunLease};

const CHECKPOINT_AFTER_ROWS: usize = 200;
const CHECKPOINT_AFTER_IDLE: Duration = Duration::from_secs(60);

pub(super) struct JournalWriter {
    pub lease: RunLease,
    pub checkpoint_requested: bool,
    #[cfg(feature = "test-support")]
    pub checkpointed: Vec<JournalRow>,
    exists_in_store: bool,
    unsent: Vec<JournalRow>,
    /// While a commit awaits the store's confirmation, this is the journal position of its last row.
    in_flight: Option<u64>,
    rows_since_checkpoint: usize,
    last_row_at: Instant,
}

impl JournalWriter {
    pub(super) fn for_new_run(lease: RunLease, now: Instant) -> Self {
        Self { exists_in_store: false, ..Self::resumed(lease, 0, now) }
    }

    pub(super) fn resumed(lease: RunLease, rows_since_checkpoint: usize, now: Instant) -> Self {
        Self {
            lease,
            #[cfg(feature = "test-support")]
            checkpointed: Vec::new(),
            exists_in_store: true,
            unsent: Vec::new(),
            in_flight: None,
            rows_since_checkpoint,
            checkpoint_requested: false,
            last_row_at: now,
        }
    }

    pub(super) fn append(&mut self, row: JournalRow, outbox: &mut Outbox, now: Instant) {
        outbox.hold_new_until(row.position);
        self.unsent.push(row);
        self.rows_since_checkpoint += 1;
        self.last_row_at = now;
    }

    pub(super) fn idle_checkpoint_at(&self) -> Option<Instant> {
        let is_idle = self.rows_since_checkpoint > 0 && self.in_flight.is_none();
        is_idle.then(|| self.last_row_at + CHECKPOINT_AFTER_IDLE)
    }

    pub(super) fn is_flushed(&self) -> bool {
        self.unsent.is_empty() && self.in_flight.is_none()
    }

    pub(super) fn next_commit(
        &mut self,
        name: &Arc<str>,
        position: u64,
        now: Instant,
        checkpoint: impl FnOnce() -> Checkpoint,
    ) -> Option<Commit> {
        let checkpoint_is_due = self.checkpoint_requested
            || !self.exists_in_store
            || self.rows_since_checkpoint >= CHECKPOINT_AFTER_ROWS
            || self.idle_checkpoint_at().is_some_and(|at| at <= now);
        let rows = std::mem::take(&mut self.unsent);
        let change = if checkpoint_is_due && self.rows_since_checkpoint > 0 {
            #[cfg(feature = "test-support")]
            self.checkpointed.clone_from(&rows);
            (self.rows_since_checkpoint, self.checkpoint_requested) = (0, false);
            match self.exists_in_store {
                true => Change::Checkpoint(checkpoint()),
                false => Change::Create { name: name.clone(), first: checkpoint() },
            }
        } else if rows.is_empty() {
            return None;
        } else {
            Change::Append(rows)
        };
        (self.exists_in_store, self.in_flight) = (true, Some(position));
        Some(Commit { lease: self.lease.clone(), change, card: None })
    }

    pub(super) fn confirm(&mut self, outbox: &mut Outbox) {
        if let Some(position) = self.in_flight.take() {
            outbox.release_up_to(position);
        }
    }
}

//! Decides what goes to the store next. One commit is under way at a time, and the entries that
//! come meanwhile make up the next.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::outbox::Outbox;
use crate::store::{Change, Checkpoint, Commit, JournalRow, Lease};

const FOLD_EVERY: usize = 200;
const QUIET: Duration = Duration::from_secs(60);

pub(super) struct Journal {
    lease: Lease,
    in_store: bool,
    unsent: Vec<JournalRow>,
    /// The rows that the last fold took in before the store had them.
    folded: Vec<JournalRow>,
    /// The last position of the commit that is under way.
    in_flight: Option<u64>,
    since_fold: usize,
    fold_wanted: bool,
    last_entry_at: Instant,
}

impl Journal {
    pub(super) fn founded(lease: Lease, now: Instant) -> Self {
        Self { in_store: false, ..Self::resumed(lease, 0, now) }
    }

    pub(super) fn resumed(lease: Lease, since_fold: usize, now: Instant) -> Self {
        let (unsent, folded, in_flight) = Default::default();
        Self {
            lease,
            in_store: true,
            unsent,
            folded,
            in_flight,
            since_fold,
            fold_wanted: false,
            last_entry_at: now,
        }
    }

    pub(super) fn lease(&self) -> &Lease {
        &self.lease
    }

    pub(super) fn folded(&self) -> &[JournalRow] {
        &self.folded
    }

    pub(super) fn write(&mut self, row: JournalRow, outbox: &mut Outbox, now: Instant) {
        outbox.wrote(row.position);
        self.unsent.push(row);
        self.since_fold += 1;
        self.last_entry_at = now;
    }

    pub(super) fn want_fold(&mut self) {
        self.fold_wanted = true;
    }

    /// When the game will have been quiet for long enough to be folded.
    pub(super) fn quiet_at(&self) -> Option<Instant> {
        (self.since_fold > 0 && self.in_flight.is_none()).then(|| self.last_entry_at + QUIET)
    }

    pub(super) fn is_settled(&self) -> bool {
        self.unsent.is_empty() && self.in_flight.is_none()
    }

    /// `position` is the run's, and `fold` is called only if it is needed.
    pub(super) fn next_commit(
        &mut self,
        name: &Arc<str>,
        position: u64,
        now: Instant,
        fold: impl FnOnce() -> Checkpoint,
    ) -> Option<Commit> {
        let due =
            self.fold_wanted || self.since_fold >= FOLD_EVERY || self.quiet_at().is_some_and(|at| at <= now);
        let change = if self.since_fold > 0 && (due || !self.in_store) {
            self.folded = std::mem::take(&mut self.unsent);
            (self.since_fold, self.fold_wanted) = (0, false);
            if self.in_store {
                Change::Checkpoint(fold())
            } else {
                Change::Create { name: name.clone(), first: fold() }
            }
        } else if self.unsent.is_empty() {
            return None;
        } else {
            Change::Append(std::mem::take(&mut self.unsent))
        };
        (self.in_store, self.in_flight) = (true, Some(position));
        Some(Commit { lease: self.lease.clone(), change, card: None })
    }

    pub(super) fn confirm(&mut self, outbox: &mut Outbox) {
        if let Some(position) = self.in_flight.take() {
            outbox.committed(position);
        }
    }
}

//! Limits the work done for one input (one `Game::step`), so that no content pack can hang the server.
//!
//! Every search is charged here, and every loop that content can lengthen stops when the budget is spent.
//! Work is counted, never timed, so the same inputs stop at the same place on every machine.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// The parts of a step. Each has its own limit, so that an expensive part cannot starve the others.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum WorkKind {
    #[default]
    Input,
    Monsters,
    Upkeep,
    Mechanisms,
}

impl WorkKind {
    pub(crate) fn limit(self) -> usize {
        match self {
            // Enough for a map's maximum number of monsters, all awake and in one crowd.
            Self::Monsters => 10_000_000,
            _ => 3_000_000,
        }
    }
}

/// The work done in this step. One unit is about the cost of searching one cell.
#[derive(Clone, Debug, Default)]
pub(crate) struct Budget {
    kind: WorkKind,
    spent: [Counter; 4],
    /// The current nesting depth of effects that trigger other effects.
    pub effect_depth: u32,
    pub effects_applied: u32,
}

/// A work counter. It is atomic so that searches can add to it through `&Game`, while `Game` stays `Sync`.
#[derive(Debug, Default)]
struct Counter(AtomicUsize);

impl Counter {
    fn get(&self) -> usize {
        self.0.load(Relaxed)
    }

    fn add(&self, units: usize) {
        self.0.store(self.get().saturating_add(units), Relaxed);
    }
}

impl Clone for Counter {
    fn clone(&self) -> Self {
        Self(self.get().into())
    }
}

impl Budget {
    const ENTRIES_PER_UNIT: usize = 32;

    pub(crate) fn switch_to(&mut self, kind: WorkKind) -> WorkKind {
        std::mem::replace(&mut self.kind, kind)
    }

    pub(crate) fn spend(&self, units: usize) {
        self.spent[self.kind as usize].add(units);
    }

    pub(crate) fn spend_on_scan(&self, entries: usize) {
        self.spend(1 + entries / Self::ENTRIES_PER_UNIT);
    }

    /// Charges in advance for work that cannot stop halfway. Returns false if the work must be skipped.
    pub(crate) fn try_spend(&self, units: usize) -> bool {
        self.spend(units);
        !self.is_spent()
    }

    pub(crate) fn spend_per_item<I: Iterator>(&self, items: I) -> impl Iterator<Item = I::Item> {
        items.inspect(|_| self.spend(1))
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.spent[self.kind as usize].get() >= self.kind.limit()
    }

    #[cfg(test)]
    pub(crate) fn peak(&self) -> usize {
        let kinds = [WorkKind::Input, WorkKind::Monsters, WorkKind::Upkeep, WorkKind::Mechanisms];
        kinds.map(|it| self.spent[it as usize].get() * 100 / it.limit()).into_iter().max().unwrap_or(0)
    }
}

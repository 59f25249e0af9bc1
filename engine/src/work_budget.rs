//! Bounds the work of one step, whatever the content asks for.
//!
//! Every search is charged here, and every loop that content can lengthen stops when the budget is spent.
//! Work is counted, never timed, so the same inputs stop at the same place on every machine.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// Each part of a step has an allowance of its own, so that a costly part cannot starve the others.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Account {
    #[default]
    Input,
    Monsters,
    /// Statuses and clouds.
    Upkeep,
    Mechanisms,
}

impl Account {
    pub(crate) fn limit(self) -> usize {
        match self {
            // Enough for the most monsters that a map holds, all awake and in one crowd.
            Self::Monsters => 10_000_000,
            // About 45 searches of the largest floor.
            _ => 3_000_000,
        }
    }
}

/// One unit is about the work of searching one cell.
#[derive(Clone, Debug, Default)]
pub(crate) struct Budget {
    account: Account,
    spent: [Counter; 4],
}

/// A `Cell` that leaves a game `Sync`. Searches only read the game, and yet must be charged.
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
    /// So many entries of a list are scanned for one unit.
    const ENTRIES_PER_UNIT: usize = 32;

    /// Returns the account that was being charged.
    pub(crate) fn switch_to(&mut self, account: Account) -> Account {
        std::mem::replace(&mut self.account, account)
    }

    pub(crate) fn spend(&self, units: usize) {
        self.spent[self.account as usize].add(units);
    }

    /// Charges for one pass over a list.
    pub(crate) fn spend_on_scan(&self, entries: usize) {
        self.spend(1 + entries / Self::ENTRIES_PER_UNIT);
    }

    /// Charges in advance for work that cannot stop halfway. False if it must be left undone.
    pub(crate) fn afford(&self, units: usize) -> bool {
        self.spend(units);
        !self.is_spent()
    }

    /// Charges one unit for each item that is taken.
    pub(crate) fn spend_per_item<I: Iterator>(&self, items: I) -> impl Iterator<Item = I::Item> {
        items.inspect(|_| self.spend(1))
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.spent[self.account as usize].get() >= self.account.limit()
    }

    /// The largest share of its allowance that any account has spent, in percent.
    #[cfg(test)]
    pub(crate) fn peak(&self) -> usize {
        let accounts = [Account::Input, Account::Monsters, Account::Upkeep, Account::Mechanisms];
        accounts.map(|it| self.spent[it as usize].get() * 100 / it.limit()).into_iter().max().unwrap_or(0)
    }
}

/// How many effects are under way, and how many this step has had.
#[derive(Clone, Debug, Default)]
pub(crate) struct EffectChain {
    pub depth: u32,
    pub length: u32,
}

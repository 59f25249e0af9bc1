use serde::{Deserialize, Serialize};

use super::{Pos, Size};

/// A horizontal strip of adjacent cells. On the wire it is `[x, y, length]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Run(pub i16, pub i16, pub i16);

impl Run {
    /// The cells, from west to east.
    pub fn cells(self) -> impl Iterator<Item = Pos> {
        let Self(x, y, length) = self;
        (0..length).map(move |step| Pos::new(x, y).offset(step, 0))
    }

    /// Whether every cell is on a floor of this size.
    pub fn fits(self, size: Size) -> bool {
        let Self(x, y, length) = self;
        size.contains(Pos::new(x, y)) && (1..=size.width() - x).contains(&length)
    }

    /// Extends the strip by `pos` if that is the next cell to the east, and returns whether it did.
    pub(crate) fn extend_to(&mut self, pos: Pos) -> bool {
        let follows = pos == Pos::new(self.0 + self.2, self.1);
        self.2 += i16::from(follows);
        follows
    }
}

/// A set of a floor's cells, one bit each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CellSet {
    size: Size,
    words: Vec<u64>,
}

impl CellSet {
    /// The empty set.
    pub fn new(size: Size) -> Self {
        Self { size, words: vec![0; size.area().div_ceil(64)] }
    }

    /// Whether the cell is in the set.
    #[inline]
    pub fn contains(&self, pos: Pos) -> bool {
        self.size.index(pos).is_some_and(|index| self.words[index / 64] >> (index % 64) & 1 == 1)
    }

    /// Adds the cell to the set, unless it is outside the floor.
    #[inline]
    pub fn insert(&mut self, pos: Pos) {
        if let Some(index) = self.size.index(pos) {
            self.words[index / 64] |= 1 << (index % 64);
        }
    }

    /// Removes the cell.
    pub fn remove(&mut self, pos: Pos) {
        if let Some(index) = self.size.index(pos) {
            self.words[index / 64] &= !(1 << (index % 64));
        }
    }

    /// Removes every cell.
    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    /// Adds every cell of another set of the same floor.
    pub fn merge(&mut self, other: &Self) {
        for (mine, theirs) in self.words.iter_mut().zip(&other.words) {
            *mine |= theirs;
        }
    }

    /// The set's cells, row by row.
    pub fn iter(&self) -> impl Iterator<Item = Pos> {
        cells_of(self.size, self.words.iter().copied())
    }

    /// The cells that are in this set but not in `other`, row by row. Both must be of the same floor.
    pub fn without(&self, other: &Self) -> impl Iterator<Item = Pos> {
        cells_of(self.size, self.words.iter().zip(&other.words).map(|(mine, theirs)| mine & !theirs))
    }

    /// The cells that have been added to an earlier set of the same floor, and those that have been removed.
    #[doc(hidden)]
    pub fn changes_since(&self, old: &Self) -> (Vec<Run>, Vec<Run>) {
        if self == old { Default::default() } else { (runs(self.without(old)), runs(old.without(self))) }
    }
}

fn cells_of(size: Size, words: impl Iterator<Item = u64>) -> impl Iterator<Item = Pos> {
    words.enumerate().filter(|&(_, word)| word != 0).flat_map(move |(nth, word)| {
        let without_lowest_bit = |&bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
        std::iter::successors(Some(word), without_lowest_bit)
            .map(move |bits| size.pos(nth * 64 + bits.trailing_zeros() as usize))
    })
}

/// Groups cells into horizontal strips. `cells` must come row by row, from west to east.
pub(crate) fn runs(cells: impl Iterator<Item = Pos>) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for pos in cells {
        if !runs.last_mut().is_some_and(|run| run.extend_to(pos)) {
            runs.push(Run(pos.x, pos.y, 1));
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_ends_at_the_edge_of_its_row() {
        let mut set = CellSet::new(Size::STANDARD);
        for (x, y) in [(78, 0), (79, 0), (0, 1), (2, 1), (80, 1), (-1, 0)] {
            set.insert(Pos::new(x, y));
        }
        assert_eq!(runs(set.iter()), [Run(78, 0, 2), Run(0, 1, 1), Run(2, 1, 1)]);
    }
}

use serde::{Deserialize, Serialize};

use crate::geometry::{Grid, Pos, Run, Size};
use crate::id::Kind;

/// Cells of one kind side by side in a row: `[x, y, length, kind]`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TileRun(pub i16, pub i16, pub i16, pub Kind);

impl TileRun {
    /// The cells that the run covers.
    pub fn run(&self) -> Run {
        Run(self.0, self.1, self.2)
    }
}

/// The kind of tile on each known cell of a floor, at one byte a cell.
#[derive(Debug, Serialize, Deserialize)]
pub struct TileMap {
    palette: Vec<Kind>,
    /// 0 is unknown, and any other value is one more than an index into `palette`.
    cells: Grid<u8>,
}

impl TileMap {
    /// How many kinds one floor can hold.
    pub const MOST_KINDS: usize = u8::MAX as usize;

    /// A floor of which nothing is known.
    pub fn new(size: Size) -> Self {
        Self { palette: Vec::new(), cells: Grid::filled(size, 0) }
    }

    /// The floor's width and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.cells.size()
    }

    /// The kind on a cell, if it is known.
    #[inline]
    pub fn kind_at(&self, pos: Pos) -> Option<&Kind> {
        self.palette.get(self.index_at(pos)?)
    }

    /// The index in [`Self::kinds`] of the kind on a cell, if the cell is known.
    #[inline]
    pub fn index_at(&self, pos: Pos) -> Option<usize> {
        usize::from(self.cells.get(pos)?).checked_sub(1)
    }

    /// The known cells of the wanted kinds, row by row. `wanted` has one entry for each of [`Self::kinds`].
    pub fn cells_where(&self, wanted: &[bool]) -> Vec<Pos> {
        let codes: Vec<u8> =
            (1..=u8::MAX).zip(wanted).filter(|(_, wanted)| **wanted).map(|(code, _)| code).collect();
        let rows =
            (0..).zip(self.cells.rows()).filter(|(_, row)| codes.iter().any(|code| row.contains(code)));
        let cells = rows.flat_map(|(y, row)| (0..).zip(row).map(move |(x, code)| (Pos::new(x, y), code)));
        cells.filter(|(_, code)| codes.contains(code)).map(|(pos, _)| pos).collect()
    }

    /// Every kind that has been on the floor.
    pub fn kinds(&self) -> &[Kind] {
        &self.palette
    }

    /// Sets the kind on a cell. If the map already has [`Self::MOST_KINDS`] others, the cell becomes unknown.
    pub fn set(&mut self, pos: Pos, kind: &Kind) {
        let index = self.palette.iter().position(|known| known == kind).unwrap_or(self.palette.len());
        let code = u8::try_from(index + 1).unwrap_or(0);
        if code != 0 && index == self.palette.len() {
            self.palette.push(kind.clone());
        }
        self.cells.set(pos, code);
    }

    /// The known cells whose kind differs from an earlier map of the same floor.
    pub(crate) fn changes_since(&self, old: &Self) -> Vec<TileRun> {
        // If the palette has only grown, equal bytes mean equal kinds.
        let same_codes = self.palette.starts_with(&old.palette);
        if same_codes && self.cells == old.cells {
            return Vec::new();
        }
        let rows = (0..).zip(self.cells.rows().zip(old.cells.rows()));
        let changed_rows = rows.filter(|(_, (new, old))| !same_codes || new != old).map(|(y, _)| y);
        let mut runs: Vec<(Run, &Kind)> = Vec::new();
        for pos in changed_rows.flat_map(|y| Run(0, y, self.size().width()).cells()) {
            let Some(kind) = self.kind_at(pos).filter(|&kind| Some(kind) != old.kind_at(pos)) else {
                continue;
            };
            if !runs.last_mut().is_some_and(|(run, last)| *last == kind && run.extend_to(pos)) {
                runs.push((Run(pos.x, pos.y, 1), kind));
            }
        }
        runs.into_iter().map(|(Run(x, y, length), kind)| TileRun(x, y, length, kind.clone())).collect()
    }
}

impl Clone for TileMap {
    fn clone(&self) -> Self {
        Self { palette: self.palette.clone(), cells: self.cells.clone() }
    }

    /// Copies only what changed, which is usually nothing.
    fn clone_from(&mut self, source: &Self) {
        if self.palette != source.palette {
            self.palette.clone_from(&source.palette);
        }
        if self.cells != source.cells {
            self.cells.clone_from(&source.cells);
        }
    }
}

/// Compares the cells' kinds, whatever the order of the palettes.
impl PartialEq for TileMap {
    fn eq(&self, other: &Self) -> bool {
        let same_bytes = self.palette == other.palette && self.cells == other.cells;
        same_bytes
            || self.size() == other.size()
                && self.size().cells().all(|pos| self.kind_at(pos) == other.kind_at(pos))
    }
}

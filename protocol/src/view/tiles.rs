use serde::{Deserialize, Serialize};

use crate::geometry::{Grid, Pos, Run, Size};
use crate::id_and_kind::Kind;

/// A horizontal strip of cells with the same kind of tile. On the wire it is `[x, y, length, kind]`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TileRun(pub i16, pub i16, pub i16, pub Kind);

impl TileRun {
    /// The strip's position and length, without its kind of tile.
    pub fn run(&self) -> Run {
        Run(self.0, self.1, self.2)
    }
}

/// The kind of tile on each known cell of a floor, at one byte a cell.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TileMap {
    palette: Vec<Kind>,
    /// Each cell's index into the list of tile kinds, `palette`, plus one. 0 means an undiscovered cell.
    cells: Grid<u8>,
}

impl TileMap {
    /// The most kinds of tile that one floor can hold.
    pub const MOST_KINDS: usize = u8::MAX as usize;

    /// A map in which every cell is undiscovered.
    pub fn new(size: Size) -> Self {
        Self { palette: Vec::new(), cells: Grid::filled(size, 0) }
    }

    /// The floor's width and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.cells.size()
    }

    /// The kind of tile on a cell, if the cell has been discovered.
    #[inline]
    pub fn kind_at(&self, pos: Pos) -> Option<&Kind> {
        self.palette.get(self.index_at(pos)?)
    }

    /// The index into [`Self::kinds`] of a cell's tile, if the cell has been discovered.
    #[inline]
    pub fn index_at(&self, pos: Pos) -> Option<usize> {
        usize::from(self.cells.get(pos)?).checked_sub(1)
    }

    /// The cells whose tile is of a wanted kind, row by row. `wanted[i]` says whether `kinds()[i]` is wanted.
    pub fn cells_where(&self, wanted: &[bool]) -> Vec<Pos> {
        let codes: Vec<u8> =
            (1..=u8::MAX).zip(wanted).filter(|(_, wanted)| **wanted).map(|(code, _)| code).collect();
        let rows =
            (0..).zip(self.cells.rows()).filter(|(_, row)| codes.iter().any(|code| row.contains(code)));
        let cells = rows.flat_map(|(y, row)| (0..).zip(row).map(move |(x, code)| (Pos::new(x, y), code)));
        cells.filter(|(_, code)| codes.contains(code)).map(|(pos, _)| pos).collect()
    }

    /// The first and the last discovered cell of each row that has any.
    #[doc(hidden)]
    pub fn row_ends(&self) -> impl Iterator<Item = Pos> {
        let ends = (0..).zip(self.cells.rows()).filter_map(|(y, row)| {
            // The maximum of a row is found many bytes at a time, and most rows have nothing.
            row.iter().fold(0, |most, &code| code.max(most)).checked_sub(1)?;
            let ends = [row.iter().position(|&code| code != 0)?, row.iter().rposition(|&code| code != 0)?];
            Some(ends.map(|x| Pos::new(x as i16, y)))
        });
        ends.flatten()
    }

    /// Every kind of tile that this map has held, including kinds that no cell has any more.
    pub fn kinds(&self) -> &[Kind] {
        &self.palette
    }

    /// Sets a cell's tile. If that would exceed [`Self::MOST_KINDS`] kinds, the cell becomes undiscovered.
    pub fn set(&mut self, pos: Pos, kind: &Kind) {
        let index = self.palette.iter().position(|known| known == kind).unwrap_or(self.palette.len());
        let code = u8::try_from(index + 1).unwrap_or(0);
        if code != 0 && index == self.palette.len() {
            self.palette.push(kind.clone());
        }
        self.cells.set(pos, code);
    }

    /// The discovered cells whose tile differs from `old`, an earlier map of the same floor.
    pub(crate) fn changes_since(&self, old: &Self) -> Vec<TileRun> {
        // If the list of tile kinds was only appended to, both maps use the same byte for the same kind.
        let same_codes = self.palette.starts_with(&old.palette);
        if same_codes && self.cells == old.cells {
            return Vec::new();
        }
        let rows = (0..).zip(self.cells.rows().zip(old.cells.rows()));
        let changed_rows = rows.filter(|(_, (new, old))| !same_codes || new != old).map(|(y, _)| y);
        self.changes_at(old, changed_rows.flat_map(|y| Run(0, y, self.size().width()).cells()))
    }

    /// Those of `cells` that are discovered and differ from `old`. They must come row by row.
    #[doc(hidden)]
    pub fn changes_at(&self, old: &Self, cells: impl Iterator<Item = Pos>) -> Vec<TileRun> {
        let mut runs: Vec<(Run, &Kind)> = Vec::new();
        for pos in cells {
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

/// Two maps are equal if every cell has the same kind of tile, even if they number the kinds differently.
impl PartialEq for TileMap {
    fn eq(&self, other: &Self) -> bool {
        let same_bytes = self.palette == other.palette && self.cells == other.cells;
        same_bytes
            || self.size() == other.size()
                && self.size().cells().all(|pos| self.kind_at(pos) == other.kind_at(pos))
    }
}

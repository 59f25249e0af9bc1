//! The shape of a floor while a generator digs it, before it has real tiles.

use protocol::{Grid, Pos, Size};

use super::Rect;
use super::plot_grid::Plot;

pub(super) const SIZE: Size = Size::STANDARD;
pub(super) const INTERIOR: Rect = Rect::sized(Pos::new(1, 1), 78, 43);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cell {
    Rock,
    Pillar,
    Vault,
    Floor,
    /// Floor on which no monster or item is placed.
    Passage,
    Door,
    Water,
    Carpet,
    Rubble,
    /// Open ground with this tile.
    Ground(&'static str),
    /// A tile that no route may lead over.
    Obstacle(&'static str),
}

impl Cell {
    pub(super) fn is_open(self) -> bool {
        !matches!(self, Self::Rock | Self::Pillar | Self::Vault | Self::Obstacle(_))
    }

    pub(super) fn tile(self) -> &'static str {
        match self {
            Self::Rock | Self::Vault => "wall",
            Self::Pillar => "pillar",
            Self::Floor | Self::Passage => "floor",
            Self::Door => "door",
            Self::Water => "water",
            Self::Carpet => "carpet",
            Self::Rubble => "rubble",
            Self::Ground(tile) | Self::Obstacle(tile) => tile,
        }
    }
}

pub(super) struct Blueprint {
    cells: Grid<Cell>,
    pub plots: Vec<Plot>,
}

impl Blueprint {
    pub(super) fn around(vaults: impl Iterator<Item = Rect>, free_plots: Vec<Plot>) -> Self {
        let mut grid = Self { cells: Grid::filled(SIZE, Cell::Rock), plots: free_plots };
        vaults.for_each(|bounds| grid.fill(bounds, Cell::Vault));
        grid
    }

    pub(super) fn at(&self, pos: Pos) -> Cell {
        self.cells.get(pos).unwrap_or(Cell::Rock)
    }

    pub(super) fn can_change(&self, pos: Pos) -> bool {
        INTERIOR.contains(pos) && self.at(pos) != Cell::Vault
    }

    pub(super) fn set(&mut self, pos: Pos, cell: Cell) {
        if self.can_change(pos) {
            self.cells.set(pos, cell);
        }
    }

    pub(super) fn fill(&mut self, rect: Rect, cell: Cell) {
        rect.cells().for_each(|pos| self.set(pos, cell));
    }

    pub(super) fn is_open(&self, rect: Rect) -> bool {
        rect.cells().all(|pos| self.at(pos).is_open())
    }
}

pub(super) fn sides(pos: Pos) -> [Pos; 4] {
    [pos.offset(0, -1), pos.offset(1, 0), pos.offset(0, 1), pos.offset(-1, 0)]
}

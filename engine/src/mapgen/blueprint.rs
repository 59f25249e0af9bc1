//! What a maker draws on: a floor's shape, before it has tiles.

use protocol::{Grid, Pos, Size};

use super::plots::Plot;
use super::vaults::Site;
use crate::rng::Rng;

pub(super) const SIZE: Size = Size::STANDARD;
/// All but the outer wall.
pub(super) const INTERIOR: Rect = Rect::sized(Pos::new(1, 1), 78, 43);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cell {
    Rock,
    Pillar,
    /// Part of a vault, which no maker may change.
    Drawn,
    Floor,
    /// Floor on which nothing is put.
    Reachability,
    Door,
    Water,
    Carpet,
    Rubble,
}

impl Cell {
    pub(super) fn is_open(self) -> bool {
        !matches!(self, Self::Rock | Self::Pillar | Self::Drawn)
    }

    /// Its tile, before the stage's palette is applied.
    pub(super) fn tile(self) -> &'static str {
        match self {
            Self::Rock | Self::Drawn => "wall",
            Self::Pillar => "pillar",
            Self::Floor | Self::Reachability => "floor",
            Self::Door => "door",
            Self::Water => "water",
            Self::Carpet => "carpet",
            Self::Rubble => "rubble",
        }
    }
}

pub(super) struct Plan {
    cells: Grid<Cell>,
    /// Those that no vault has taken.
    pub plots: Vec<Plot>,
}

impl Plan {
    /// Solid rock, but for the vaults.
    pub(super) fn around(sites: &[Site]) -> Self {
        let plots = Plot::all().filter(|&plot| sites.iter().all(|site| site.plot != plot)).collect();
        let mut plan = Self { cells: Grid::filled(SIZE, Cell::Rock), plots };
        sites.iter().for_each(|site| plan.fill(site.bounds, Cell::Drawn));
        plan
    }

    pub(super) fn at(&self, pos: Pos) -> Cell {
        self.cells.get(pos).unwrap_or(Cell::Rock)
    }

    pub(super) fn can_change(&self, pos: Pos) -> bool {
        INTERIOR.contains(pos) && self.at(pos) != Cell::Drawn
    }

    /// The outer wall and the vaults stay as they are.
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

/// The four cells that share a side with this one.
pub(super) fn sides(pos: Pos) -> [Pos; 4] {
    [pos.offset(0, -1), pos.offset(1, 0), pos.offset(0, 1), pos.offset(-1, 0)]
}

pub(super) fn transposed(pos: Pos) -> Pos {
    Pos::new(pos.y, pos.x)
}

/// Both corners are part of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rect {
    pub near: Pos,
    pub far: Pos,
}

impl Rect {
    pub(crate) const fn sized(near: Pos, width: i16, height: i16) -> Self {
        Self { near, far: near.offset(width - 1, height - 1) }
    }

    pub(super) fn around(centre: Pos, radius: i16) -> Self {
        Self { near: centre, far: centre }.grown(radius)
    }

    pub(super) fn width(self) -> i16 {
        self.far.x - self.near.x + 1
    }

    pub(super) fn height(self) -> i16 {
        self.far.y - self.near.y + 1
    }

    pub(super) fn centre(self) -> Pos {
        self.near.offset(self.width() / 2, self.height() / 2)
    }

    pub(crate) fn grown(self, by: i16) -> Self {
        Self { near: self.near.offset(-by, -by), far: self.far.offset(by, by) }
    }

    pub(super) fn transposed(self) -> Self {
        Self { near: transposed(self.near), far: transposed(self.far) }
    }

    pub(crate) fn contains(self, pos: Pos) -> bool {
        self.near.x <= pos.x && pos.x <= self.far.x && self.near.y <= pos.y && pos.y <= self.far.y
    }

    /// How many cells lie between one inside it and the outside, across and down.
    pub(super) fn inset(self, pos: Pos) -> (i16, i16) {
        ((pos.x - self.near.x).min(self.far.x - pos.x), (pos.y - self.near.y).min(self.far.y - pos.y))
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = Pos> {
        let Self { near, far } = self;
        (near.y..far.y + 1).flat_map(move |y| (near.x..far.x + 1).map(move |x| Pos::new(x, y)))
    }

    pub(super) fn any_cell(self, rng: &mut Rng) -> Pos {
        Pos::new(rng.between(self.near.x, self.far.x), rng.between(self.near.y, self.far.y))
    }

    /// A smaller one somewhere inside it, of at least this size.
    pub(super) fn any_part(self, least_width: i16, least_height: i16, rng: &mut Rng) -> Self {
        let (width, height) =
            (rng.between(least_width, self.width()), rng.between(least_height, self.height()));
        let near =
            self.near.offset(rng.between(0, self.width() - width), rng.between(0, self.height() - height));
        Self::sized(near, width, height)
    }
}

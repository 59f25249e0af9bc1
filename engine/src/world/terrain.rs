use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;

use protocol::{CellSet, Grid, Kind, Pos, Size, line};
use serde::{Deserialize, Serialize};

use crate::content::{Content, Ref, Tile};

/// The tiles of a floor as they really are.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Terrain {
    /// The first is the rock that lies beyond the edge.
    palette: Vec<Kind>,
    cells: Grid<u8>,
    /// The content's entry for each kind in the palette.
    #[serde(skip)]
    tiles: Vec<Arc<Tile>>,
    /// The rows and columns of the tiles that shift, which are looked at on every step.
    #[serde(skip)]
    mechanisms: BTreeSet<(i16, i16)>,
    /// The tiles that shine, which mechanisms ask about.
    #[serde(skip)]
    lamps: BTreeSet<Pos>,
    /// How many cells each kind in the palette has.
    #[serde(skip)]
    counts: Vec<u32>,
}

impl Terrain {
    pub(crate) fn solid(size: Size, content: &Content) -> Self {
        let (tiles, mechanisms, lamps, counts) = Default::default();
        let mut terrain = Self {
            palette: vec!["wall".into()],
            cells: Grid::filled(size, 0),
            tiles,
            mechanisms,
            lamps,
            counts,
        };
        terrain.resolve_tiles(content);
        terrain
    }

    /// Looks the palette up in the content, as is needed after a load.
    pub(crate) fn resolve_tiles(&mut self, content: &Content) {
        self.tiles =
            self.palette.iter().map(|kind| content.tiles.get(kind).cloned().unwrap_or_default()).collect();
        self.counts = vec![0; self.palette.len()];
        self.cells.rows().flatten().for_each(|&index| self.counts[usize::from(index)] += 1);
        let mechanisms = self.cells_where(|tile| !tile.shifts.is_empty());
        self.mechanisms = mechanisms.into_iter().map(|pos| (pos.y, pos.x)).collect();
        self.lamps = self.cells_where(|tile| tile.look.light > 0).into_iter().collect();
    }

    /// Those in this span of the order of cells, each with how far it shines.
    pub(crate) fn lamps(&self, span: RangeInclusive<Pos>) -> impl Iterator<Item = (Pos, u32)> {
        self.lamps.range(span).map(|&pos| (pos, self.tile(pos).look.light))
    }

    /// The cells whose tile shifts, in reading order.
    pub(crate) fn mechanisms(&self) -> impl Iterator<Item = Pos> {
        self.mechanisms.iter().map(|&(y, x)| Pos::new(x, y))
    }

    /// Whether every cell is in the palette, which a damaged save need not be.
    pub(crate) fn is_valid(&self) -> bool {
        self.cells.rows().flatten().all(|&index| usize::from(index) < self.palette.len())
    }

    pub(crate) fn size(&self) -> Size {
        self.cells.size()
    }

    pub(crate) fn kinds(&self) -> &[Kind] {
        &self.palette
    }

    pub(crate) fn kind(&self, pos: Pos) -> &Kind {
        &self.palette[self.index(pos)]
    }

    pub(crate) fn tile(&self, pos: Pos) -> &Arc<Tile> {
        &self.tiles[self.index(pos)]
    }

    pub(crate) fn cells_of(&self, kind: &Kind) -> impl Iterator<Item = Pos> {
        self.size().cells().filter(move |&pos| self.kind(pos) == kind)
    }

    pub(crate) fn walkable(&self, pos: Pos) -> bool {
        self.size().contains(pos) && self.tile(pos).walkable
    }

    /// Whether any cell is of this kind.
    pub(crate) fn has(&self, kind: &Kind) -> bool {
        // Repainting can leave a kind in the palette twice.
        self.palette.iter().zip(&self.counts).any(|(known, &count)| count > 0 && known == kind)
    }

    /// The cells whose tile is wanted. It costs next to nothing on a floor that has never had one.
    pub(crate) fn cells_where(&self, wanted: impl Fn(&Tile) -> bool) -> Vec<Pos> {
        let matches: Vec<bool> = self.tiles.iter().map(|tile| wanted(tile)).collect();
        if !matches.contains(&true) {
            return Vec::new();
        }
        self.size().cells().filter(|&pos| matches[self.index(pos)]).collect()
    }

    pub(crate) fn set(&mut self, pos: Pos, kind: &str, content: &Content) {
        let index = self.palette.iter().position(|known| known.as_str() == kind).unwrap_or_else(|| {
            self.palette.push(kind.into());
            self.tiles.push(content.tiles.get(kind).cloned().unwrap_or_default());
            self.counts.push(0);
            self.palette.len() - 1
        });
        // A code is one byte, which only a palette with many kinds in it twice can outgrow.
        let (Some(old), Ok(new)) = (self.cells.get(pos), u8::try_from(index)) else { return };
        self.counts[usize::from(old)] -= 1;
        self.counts[index] += 1;
        self.cells.set(pos, new);
        if self.tile(pos).look.light == 0 {
            self.lamps.remove(&pos);
        } else {
            self.lamps.insert(pos);
        }
        if self.tile(pos).shifts.is_empty() {
            self.mechanisms.remove(&(pos.y, pos.x));
        } else {
            self.mechanisms.insert((pos.y, pos.x));
        }
    }

    /// Puts other tiles in place of some, wherever they are.
    pub(crate) fn replace_tiles(&mut self, swaps: &BTreeMap<Ref<Tile>, Kind>, content: &Content) {
        for kind in &mut self.palette {
            *kind = swaps.get(kind.as_str()).unwrap_or(kind).clone();
        }
        self.resolve_tiles(content);
    }

    /// `start`, then every cell that can be walked to from it, nearest first.
    pub(crate) fn walk_from(&self, start: Pos) -> impl Iterator<Item = Pos> {
        self.flood(start, |pos| self.walkable(pos))
    }

    /// As [`Self::walk_from`], without setting foot on a trap or in a chasm.
    pub(crate) fn walk_safely_from(&self, start: Pos) -> impl Iterator<Item = Pos> {
        self.flood(start, |pos| self.walkable(pos) && !self.tile(pos).harmful)
    }

    /// Whether the straight line between two cells, taken from either end, has nothing opaque on it.
    pub(crate) fn is_clear_between(&self, a: Pos, b: Pos) -> bool {
        let clear =
            |from: Pos, to| line(from, to).take_while(|&pos| pos != to).all(|pos| self.tile(pos).transparent);
        clear(a, b) || clear(b, a)
    }

    /// `start`, then every cell that is joined to it by `open` ones, nearest first.
    pub(crate) fn flood(&self, start: Pos, open: impl Fn(Pos) -> bool) -> impl Iterator<Item = Pos> {
        let mut visited = CellSet::new(self.size());
        visited.insert(start);
        let mut frontier = VecDeque::from([start]);
        std::iter::from_fn(move || {
            let pos = frontier.pop_front()?;
            for next in pos.neighbours() {
                if self.size().contains(next) && !visited.contains(next) && open(next) {
                    visited.insert(next);
                    frontier.push_back(next);
                }
            }
            Some(pos)
        })
    }

    fn index(&self, pos: Pos) -> usize {
        self.cells.get(pos).unwrap_or(0).into()
    }
}

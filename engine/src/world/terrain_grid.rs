use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;

use protocol::{CellSet, Grid, Kind, Pos, Size, TileMap, line};
use serde::{Deserialize, Serialize};

use crate::content::{Content, Ref, Tile};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Terrain {
    /// The kinds of tile on the floor. Each cell stores an index into this list; off-map cells use index 0.
    palette: Vec<Kind>,
    cells: Grid<u8>,
    #[serde(skip)]
    tiles: Vec<Arc<Tile>>,
    /// The cells whose tile can change by itself, such as gates. Stored as `(y, x)`, to sort by row.
    #[serde(skip)]
    mechanisms: BTreeSet<(i16, i16)>,
    #[serde(skip)]
    lamps: BTreeSet<Pos>,
    #[serde(skip)]
    counts: Vec<u32>,
    /// For each entry of `palette`, whether it can be seen through. Sight reads this for every cell.
    #[serde(skip)]
    transparent: Vec<bool>,
}

impl Terrain {
    pub(crate) fn solid(size: Size, content: &Content) -> Self {
        let (tiles, mechanisms, lamps, counts, transparent) = Default::default();
        let mut terrain = Self {
            palette: vec!["wall".into()],
            cells: Grid::filled(size, 0),
            tiles,
            mechanisms,
            lamps,
            counts,
            transparent,
        };
        terrain.resolve_tiles(content);
        terrain
    }

    pub(crate) fn resolve_tiles(&mut self, content: &Content) {
        self.tiles =
            self.palette.iter().map(|kind| content.tiles.get(kind).cloned().unwrap_or_default()).collect();
        self.transparent = self.tiles.iter().map(|tile| tile.transparent).collect();
        self.counts = vec![0; self.palette.len()];
        self.cells.rows().flatten().for_each(|&index| self.counts[usize::from(index)] += 1);
        let mechanisms = self.cells_where(|tile| !tile.shifts.is_empty());
        self.mechanisms = mechanisms.into_iter().map(|pos| (pos.y, pos.x)).collect();
        self.lamps = self.cells_where(|tile| tile.look.light > 0).into_iter().collect();
    }

    pub(crate) fn lamps(&self, range: RangeInclusive<Pos>) -> impl Iterator<Item = (Pos, u32)> {
        self.lamps.range(range).map(|&pos| (pos, self.tile(pos).look.light))
    }

    pub(crate) fn mechanisms(&self) -> impl Iterator<Item = Pos> {
        self.mechanisms.iter().map(|&(y, x)| Pos::new(x, y))
    }

    /// False if the terrain came from a damaged save, for example if a cell's index is outside the palette.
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

    pub(crate) fn is_transparent(&self, pos: Pos) -> bool {
        self.transparent[self.index(pos)]
    }

    pub(crate) fn has(&self, kind: &Kind) -> bool {
        // Check every entry, since after `replace_tiles` the palette can hold a kind twice.
        self.palette.iter().zip(&self.counts).any(|(known, &count)| count > 0 && known == kind)
    }

    pub(crate) fn cells_where(&self, wanted: impl Fn(&Tile) -> bool) -> Vec<Pos> {
        let matches: Vec<bool> = self.tiles.iter().map(|tile| wanted(tile)).collect();
        if !matches.contains(&true) {
            return Vec::new();
        }
        self.size().cells().filter(|&pos| matches[self.index(pos)]).collect()
    }

    /// Does nothing if the floor would then have had more kinds of tile than a view can show.
    pub(crate) fn set(&mut self, pos: Pos, kind: &str, content: &Content) {
        let known = self.palette.iter().position(|known| known.as_str() == kind);
        if known.is_none() && self.palette.len() >= TileMap::MOST_KINDS {
            return;
        }
        let index = known.unwrap_or_else(|| {
            let tile = content.tiles.get(kind).cloned().unwrap_or_default();
            self.palette.push(kind.into());
            self.transparent.push(tile.transparent);
            self.tiles.push(tile);
            self.counts.push(0);
            self.palette.len() - 1
        });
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

    pub(crate) fn replace_tiles(&mut self, swaps: &BTreeMap<Ref<Tile>, Ref<Tile>>, content: &Content) {
        for kind in &mut self.palette {
            *kind = swaps.get(kind.as_str()).map_or(&*kind, Ref::id).clone();
        }
        self.resolve_tiles(content);
    }

    /// `start`, then every cell that can be walked to from it, nearest first.
    pub(crate) fn walk_from(&self, start: Pos) -> impl Iterator<Item = Pos> {
        self.flood(start, |pos| self.walkable(pos))
    }

    pub(crate) fn walk_safely_from(&self, start: Pos) -> impl Iterator<Item = Pos> {
        self.flood(start, |pos| self.walkable(pos) && !self.tile(pos).harmful)
    }

    /// Whether the straight line from `a` to `b`, or the one from `b` to `a`, has no opaque tile on it.
    pub(crate) fn is_clear_between(&self, a: Pos, b: Pos) -> bool {
        let clear =
            |from: Pos, to| line(from, to).take_while(|&pos| pos != to).all(|pos| self.is_transparent(pos));
        clear(a, b) || clear(b, a)
    }

    /// `start`, then every cell that is connected to it through `open` cells, nearest first.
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

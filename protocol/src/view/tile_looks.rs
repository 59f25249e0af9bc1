use super::{Look, TileFacts, TileMap, View};
use crate::geometry::{CellSet, Pos, cast_sight};

/// The legend's entry for each kind of tile on a floor, for code that asks about many cells.
#[doc(hidden)]
pub struct TileLooks<'a> {
    tiles: &'a TileMap,
    /// In the order of [`TileMap::kinds`].
    looks: Vec<Option<&'a Look>>,
}

impl<'a> TileLooks<'a> {
    pub fn new(view: &'a View) -> Self {
        Self { tiles: &view.tiles, looks: view.tiles.kinds().iter().map(|kind| view.look(kind)).collect() }
    }

    #[inline]
    pub fn at(&self, pos: Pos) -> Option<&'a Look> {
        *self.looks.get(self.tiles.index_at(pos)?)?
    }

    /// The known cells whose tile is wanted, row by row.
    pub fn cells_where(&self, wanted: impl Fn(&Look, &TileFacts) -> bool) -> Vec<Pos> {
        self.tiles.cells_where(&self.kinds_where(wanted))
    }

    /// The cells that can be seen from `origin`, judging by the known tiles.
    pub fn sight_from(&self, origin: Pos, radius: i32) -> CellSet {
        let (transparent, mut seen) =
            (self.kinds_where(|_, tile| tile.transparent), CellSet::new(self.tiles.size()));
        let is_transparent =
            |pos| self.tiles.index_at(pos).and_then(|index| transparent.get(index)) == Some(&true);
        cast_sight(origin, radius, is_transparent, &mut seen);
        seen
    }

    fn kinds_where(&self, wanted: impl Fn(&Look, &TileFacts) -> bool) -> Vec<bool> {
        let is_wanted = |look: &Look| look.tile.as_ref().is_some_and(|tile| wanted(look, tile));
        self.looks.iter().map(|look| look.is_some_and(is_wanted)).collect()
    }
}

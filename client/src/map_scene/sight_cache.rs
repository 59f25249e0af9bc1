//! Keeps the fields of view of the last frame, since a step moves only one of the torches and lamps.

use std::collections::BTreeMap;
use std::sync::Arc;

use protocol::{CellSet, Legend, Pos, TileLooks, TileMap, View};

/// Each field of view, by its origin and radius.
type Sights = BTreeMap<(Pos, i32), CellSet>;

#[derive(Default)]
pub(crate) struct SightCache {
    /// What the fields of view were worked out from.
    floor: Option<(TileMap, Arc<Legend>)>,
    this_frame: Sights,
    last_frame: Sights,
}

impl SightCache {
    pub(super) fn begin_frame(&mut self, view: &View) {
        self.last_frame = std::mem::take(&mut self.this_frame);
        let is_same =
            |(tiles, legend): &(TileMap, _)| Arc::ptr_eq(legend, &view.legend) && *tiles == view.tiles;
        if !self.floor.as_ref().is_some_and(is_same) {
            self.floor = Some((view.tiles.clone(), view.legend.clone()));
            self.last_frame.clear();
        }
    }

    pub(super) fn sight_from(&mut self, tiles: &TileLooks<'_>, origin: Pos, radius: i32) -> &CellSet {
        let key = (origin, radius);
        let kept_or_new = || self.last_frame.remove(&key).unwrap_or_else(|| tiles.sight_from(origin, radius));
        self.this_frame.entry(key).or_insert_with(kept_or_new)
    }
}

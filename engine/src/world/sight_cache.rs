use std::sync::Arc;

use protocol::{CellSet, Id, Legend, Pos, Size};

use super::ComponentStore;

/// A cache of what the party sees, computed from the terrain and the heroes' positions.
#[derive(Clone, Debug)]
pub(crate) struct Sight {
    pub fov: ComponentStore<FieldOfView>,
    pub shown: CellSet,
    pub legend: Arc<Legend>,
    /// The cells whose tile has changed since the last update.
    pub changed: Vec<Pos>,
}

#[derive(Clone, Debug)]
pub(crate) struct FieldOfView {
    /// The viewpoint from which `cells` was computed. `None` if a change of terrain has made `cells` stale.
    pub from: Option<Pos>,
    pub cells: CellSet,
}

impl Default for Sight {
    fn default() -> Self {
        let shown = CellSet::new(Size::STANDARD);
        Self { fov: ComponentStore::default(), shown, legend: Arc::default(), changed: Vec::new() }
    }
}

impl Sight {
    pub(crate) fn shows(&self, pos: Pos) -> bool {
        self.shown.contains(pos)
    }

    /// Whether the hero sees `pos`. Sight is symmetric, so an actor there sees the hero too.
    pub(crate) fn sees(&self, hero: Id, pos: Pos) -> bool {
        self.fov.get(hero).is_some_and(|fov| fov.cells.contains(pos))
    }

    pub(crate) fn tile_changed(&mut self, pos: Pos, transparency_too: bool) {
        self.changed.push(pos);
        if transparency_too {
            self.fov.iter_mut().for_each(|(_, fov)| fov.from = None);
        }
    }
}

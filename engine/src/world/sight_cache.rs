use std::collections::BTreeMap;
use std::sync::Arc;

use protocol::{CellSet, Id, Legend, Pos, Size};

/// A cache of what the party sees, computed from the terrain and the heroes' positions.
#[derive(Clone, Debug)]
pub(crate) struct Sight {
    /// For each hero and ally on the map.
    pub fov: BTreeMap<Id, FieldOfView>,
    pub shown: CellSet,
    pub legend: Arc<Legend>,
    /// The cells whose tile has changed since the last update.
    pub changed: Vec<Pos>,
    /// The monsters that the party saw at the end of the last step, in order of id.
    pub monsters: Vec<Id>,
    /// The monsters that have joined or left `monsters` in this step.
    pub appeared_or_vanished: Vec<Id>,
    /// The cells whose remembered tile has changed in this step.
    pub newly_remembered: Vec<Pos>,
}

#[derive(Clone, Debug)]
pub(crate) struct FieldOfView {
    /// The viewpoint from which `cells` was computed. `None` if a change of terrain has made `cells` stale.
    pub from: Option<Pos>,
    pub cells: CellSet,
}

impl Default for Sight {
    fn default() -> Self {
        let (fov, legend, changed, monsters, appeared_or_vanished, newly_remembered) = Default::default();
        let shown = CellSet::new(Size::STANDARD);
        Self { fov, shown, legend, changed, monsters, appeared_or_vanished, newly_remembered }
    }
}

impl Sight {
    pub(crate) fn shows(&self, pos: Pos) -> bool {
        self.shown.contains(pos)
    }

    /// Whether the hero sees `pos`. Sight is symmetric, so an actor there sees the hero too.
    pub(crate) fn sees(&self, hero: Id, pos: Pos) -> bool {
        self.fov.get(&hero).is_some_and(|fov| fov.cells.contains(pos))
    }

    pub(crate) fn tile_changed(&mut self, pos: Pos, transparency_too: bool) {
        self.changed.push(pos);
        if transparency_too {
            self.fov.values_mut().for_each(|fov| fov.from = None);
        }
    }
}

use std::sync::Arc;

use protocol::{CellSet, Id, Legend, Pos, Size};

use super::ComponentStore;

/// Derived from the terrain and the heroes' places, and kept because it is asked for so often.
#[derive(Clone, Debug)]
pub(crate) struct Sight {
    /// For each hero and ally on the map.
    pub fov: ComponentStore<FieldOfView>,
    /// What any hero on the map sees.
    pub shown: CellSet,
    /// The party's entries of the legend.
    pub legend: Arc<Legend>,
    /// Tiles that changed since the last look.
    pub changed: Vec<Pos>,
}

#[derive(Clone, Debug)]
pub(crate) struct FieldOfView {
    /// None once the terrain has changed what can be seen from there.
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

    /// Line of sight, which goes both ways: whatever is on that cell sees the hero too.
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

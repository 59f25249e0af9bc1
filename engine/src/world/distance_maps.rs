use std::collections::BTreeMap;

use protocol::{Grid, Id, Pos};

/// The costs of paths that monsters share within a round. They hold while no obstacle changes.
#[derive(Clone, Debug, Default)]
pub(crate) struct DistanceMaps {
    /// Keyed by the goal, and by whether the monsters fly.
    pub by_goal: BTreeMap<(Pos, bool), Grid<u8>>,
    /// How many cells have been searched by monsters that then found their way blocked.
    pub cells_searched_in_vain: usize,
    /// The version of the actors' positions, and the heroes who are down, which a monster can push past.
    actors: (u64, Vec<Id>),
}

impl DistanceMaps {
    /// Call this when a tile or a cloud changes.
    pub(crate) fn clear(&mut self) {
        *self = Self::default();
    }

    pub(crate) fn clear_unless_made_for(&mut self, actors: (u64, Vec<Id>)) {
        if self.actors != actors {
            *self = Self { actors, ..Self::default() };
        }
    }
}

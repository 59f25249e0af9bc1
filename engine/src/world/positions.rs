use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use protocol::{Id, Pos};
use serde::{Deserialize, Serialize};

use super::ComponentStore;

/// Maps each actor to its cell, and each cell to its actor. A cell holds at most one actor.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "ComponentStore<Pos>", into = "ComponentStore<Pos>")]
pub(crate) struct Positions {
    cells: ComponentStore<Pos>,
    occupants: BTreeMap<Pos, Id>,
    /// Goes up whenever an actor arrives, moves or goes.
    version: u64,
}

impl Positions {
    pub(crate) fn get(&self, actor: Id) -> Option<Pos> {
        self.cells.get(actor).copied()
    }

    pub(crate) fn occupant(&self, pos: Pos) -> Option<Id> {
        self.occupants.get(&pos).copied()
    }

    pub(crate) fn set(&mut self, actor: Id, pos: Pos) {
        if let Some(old) = self.get(actor) {
            self.occupants.remove(&old);
        }
        self.version += 1;
        self.cells.set(actor, pos);
        let previous = self.occupants.insert(pos, actor);
        debug_assert_eq!(previous, None, "two actors on {pos:?}");
    }

    pub(crate) fn remove(&mut self, actor: Id) -> Option<Pos> {
        let pos = self.cells.remove(actor)?;
        self.version += 1;
        self.occupants.remove(&pos);
        Some(pos)
    }

    pub(crate) fn version(&self) -> u64 {
        self.version
    }

    pub(crate) fn take_touched(&mut self, all: &mut Vec<Id>) {
        self.cells.take_touched(all);
    }

    pub(crate) fn between(&self, range: RangeInclusive<Pos>) -> impl Iterator<Item = (Id, Pos)> {
        self.occupants.range(range).map(|(&pos, &actor)| (actor, pos))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Id, Pos)> {
        self.cells.iter().map(|(actor, &pos)| (actor, pos))
    }
}

impl From<ComponentStore<Pos>> for Positions {
    fn from(cells: ComponentStore<Pos>) -> Self {
        Self { occupants: cells.iter().map(|(actor, &pos)| (pos, actor)).collect(), cells, version: 0 }
    }
}

impl From<Positions> for ComponentStore<Pos> {
    fn from(places: Positions) -> Self {
        places.cells
    }
}

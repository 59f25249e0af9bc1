use protocol::{Id, Pos};

use super::Game;

/// What the last step may have changed, so that the view need not look at the rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Touched {
    /// The entities that had a component written, or came into or out of sight. In order of id.
    pub entities: Vec<Id>,
    /// The cells whose remembered tile changed, row by row.
    pub tiles: Vec<Pos>,
    pub any_monster_state: bool,
    pub any_build: bool,
    /// Whether any item, or any creature's conditions, were written.
    pub any_item_or_condition: bool,
    pub is_new_floor: bool,
}

impl Game {
    /// Gathers the marks that the stores have made since the last call.
    pub(crate) fn gather_touched(&mut self, is_new_floor: bool) {
        let Self { touched, world, sight, .. } = self;
        touched.is_new_floor = is_new_floor;
        touched.any_monster_state = world.monsters.is_touched();
        touched.any_build = world.builds.is_touched();
        touched.any_item_or_condition = world.items.is_touched() || world.conditions.is_touched();

        touched.entities.clear();
        touched.entities.append(&mut sight.appeared_or_vanished);
        world.take_touched(&mut touched.entities);
        touched.entities.sort_unstable();
        touched.entities.dedup();

        touched.tiles = std::mem::take(&mut sight.newly_remembered);
        touched.tiles.sort_unstable_by_key(|pos| (pos.y, pos.x));
        touched.tiles.dedup();
    }
}

//! Grows patches of grass, water, chasm or traps on a floor, without disconnecting any part of it.

use protocol::Pos;

use super::blueprint::{INTERIOR, sides};
use super::spawn_roller::SpawnRoller;
use super::start_and_stairs::Layout;
use crate::content::Patch;

const MAX_TRIES: usize = 200;
const RING: [(i16, i16); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

pub(super) fn place(layout: &mut Layout, patch: &Patch, roller: &mut SpawnRoller) {
    let Some(tile) = roller.content.get(&patch.tile) else { return };
    let is_obstacle = tile.harmful || !tile.walkable;
    for _ in 0..roller.rng.roll(patch.count) {
        if roller.budget.is_spent() {
            return;
        }
        let tries = (0..MAX_TRIES).map(|_| INTERIOR.random_cell(&mut roller.rng));
        let seed = roller
            .budget
            .spend_per_item(tries)
            .find(|&pos| layout.placeable.contains(pos) && layout.is_surrounded_by_open(pos));
        let (mut edge, mut left) = (Vec::from_iter(seed), roller.rng.roll(patch.size));
        while left > 0 && !edge.is_empty() && roller.budget.try_spend(1) {
            // `edge` lists the cells to grow into, oldest first. Favouring old ones keeps the patch round.
            let pos = edge.remove(roller.rng.below(edge.len().div_ceil(2) as u32) as usize);
            let is_new = layout.placeable.contains(pos) && layout.terrain.kind(pos) != patch.tile.id();
            if !is_new || is_obstacle && !can_be_walked_round(layout, pos) {
                continue;
            }
            layout.terrain.set(pos, patch.tile.as_str(), roller.content);
            if is_obstacle {
                layout.open.remove(pos);
                layout.placeable.remove(pos);
            }
            edge.extend(sides(pos));
            left -= 1;
        }
    }
}

/// True if the cell's open neighbours form one unbroken arc, so that blocking the cell cuts no path.
fn can_be_walked_round(layout: &Layout, pos: Pos) -> bool {
    let open = RING.map(|(dx, dy)| layout.open.contains(pos.offset(dx, dy)));
    (0..RING.len()).filter(|&nth| open[nth] && !open[(nth + 1) % RING.len()]).count() <= 1
}

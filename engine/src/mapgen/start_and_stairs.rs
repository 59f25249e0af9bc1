use protocol::{CellSet, Pos};

use super::Rect;
use super::blueprint::{Blueprint, Cell, INTERIOR, SIZE};
use super::spawn_roller::SpawnRoller;
use super::vaults::VaultSite;
use crate::world::Terrain;

/// No monster is placed within this many steps of the start, which is how far heroes see.
pub(super) const SAFE_RADIUS: u32 = 10;
const START_RADIUS: i16 = 2;

pub(super) struct Layout {
    pub terrain: Terrain,
    pub start: Pos,
    /// The harmless ground outside the vaults. It is always one connected region.
    pub open: CellSet,
    /// The cells of `open` on which monsters, items and patches of terrain may be placed.
    pub placeable: CellSet,
}

impl Layout {
    pub(super) fn new(grid: &Blueprint, sites: &[VaultSite], roller: &mut SpawnRoller) -> Option<Self> {
        let (mut open, mut placeable) = (CellSet::new(SIZE), CellSet::new(SIZE));
        let mut terrain = Terrain::solid(SIZE, roller.content);
        for pos in INTERIOR.cells() {
            let cell = grid.at(pos);
            terrain.set(pos, cell.tile(), roller.content);
            if cell.is_open() {
                open.insert(pos);
            }
            if cell.is_open() && !matches!(cell, Cell::Passage | Cell::Door) {
                placeable.insert(pos);
            }
        }
        sites.iter().for_each(|site| site.stamp(&mut terrain, roller.content));

        let is_clearing = |&pos: &Pos| grid.at(pos) == Cell::Floor && grid.is_open(Rect::around(pos, 1));
        let start = choose_start(placeable.iter().collect(), is_clearing, sites, roller)?;
        let by_distance: Vec<Pos> = terrain.flood(start, |pos| open.contains(pos)).collect();
        let far = by_distance.len() - roller.rng.below(by_distance.len() as u32 / 10) as usize;
        let stairs = by_distance[..far].iter().copied().rfind(is_clearing)?;
        terrain.set(stairs, "stairs", roller.content);
        Rect::around(start, START_RADIUS)
            .cells()
            .chain(Rect::around(stairs, 1).cells())
            .for_each(|pos| placeable.remove(pos));
        Some(Self { terrain, start, open, placeable })
    }

    pub(super) fn is_surrounded_by_open(&self, pos: Pos) -> bool {
        pos.neighbours().all(|next| self.open.contains(next))
    }
}

/// Picks a start far from the vaults' monsters, in an open area if possible.
fn choose_start(
    mut cells: Vec<Pos>,
    is_clearing: impl Fn(&Pos) -> bool,
    sites: &[VaultSite],
    roller: &mut SpawnRoller,
) -> Option<Pos> {
    let foes = sites.iter().flat_map(|site| &site.spawns).filter(|spawn| spawn.is_foe(roller.content));
    let lairs: Vec<Pos> = foes.map(|spawn| spawn.pos).collect();
    let distance_to_foes = |pos: &Pos| lairs.iter().map(|lair| lair.steps_to(*pos)).min().unwrap_or(u32::MAX);
    roller.rng.shuffle(&mut cells);
    let clearings = || cells.iter().copied().filter(&is_clearing);
    let quiet = clearings().chain(cells.iter().copied()).find(|pos| distance_to_foes(pos) > SAFE_RADIUS);
    quiet.or_else(|| clearings().max_by_key(distance_to_foes))
}

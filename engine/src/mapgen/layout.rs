//! A dug floor in its tiles, with its start and its stairs.

use protocol::{CellSet, Pos};

use super::Rect;
use super::blueprint::{Cell, INTERIOR, Plan, SIZE};
use super::spawn_roller::Dice;
use super::vaults::Site;
use crate::world::Terrain;

/// No monster is put this close to the start, which is as far as the torch shows.
pub(super) const QUIET: u32 = 10;
/// Bare ground around the start, for a full party.
const LANDING: i16 = 2;

pub(super) struct Layout {
    pub terrain: Terrain,
    pub start: Pos,
    /// Harmless ground outside the vaults. It is all of one piece.
    pub open: CellSet,
    /// The part of it that things may be put on.
    pub spare: CellSet,
}

impl Layout {
    pub(super) fn new(plan: &Plan, sites: &[Site], dice: &mut Dice) -> Option<Self> {
        let (mut open, mut spare) = (CellSet::new(SIZE), CellSet::new(SIZE));
        let mut terrain = Terrain::solid(SIZE, dice.content);
        for pos in INTERIOR.cells() {
            let cell = plan.at(pos);
            terrain.set(pos, cell.tile(), dice.content);
            if cell.is_open() {
                open.insert(pos);
            }
            if cell.is_open() && !matches!(cell, Cell::Reachability | Cell::Door) {
                spare.insert(pos);
            }
        }
        sites.iter().for_each(|site| site.stamp(&mut terrain, dice.content));

        let is_clearing = |&pos: &Pos| plan.at(pos) == Cell::Floor && plan.is_open(Rect::around(pos, 1));
        let start = choose_start(spare.iter().collect(), is_clearing, sites, dice)?;
        let by_distance: Vec<Pos> = terrain.flood(start, |pos| open.contains(pos)).collect();
        let far = by_distance.len() - dice.rng.below(by_distance.len() as u32 / 10) as usize;
        let stairs = by_distance[..far].iter().copied().rfind(is_clearing)?;
        terrain.set(stairs, "stairs", dice.content);
        Rect::around(start, LANDING)
            .cells()
            .chain(Rect::around(stairs, 1).cells())
            .for_each(|pos| spare.remove(pos));
        Some(Self { terrain, start, open, spare })
    }

    /// Whether there is open ground all round, so that nothing here can be in the way.
    pub(super) fn is_roomy(&self, pos: Pos) -> bool {
        pos.neighbours().all(|next| self.open.contains(next))
    }
}

/// A clearing well away from the vaults' monsters, or any cell that is; failing both, the furthest clearing.
fn choose_start(
    mut cells: Vec<Pos>,
    is_clearing: impl Fn(&Pos) -> bool,
    sites: &[Site],
    dice: &mut Dice,
) -> Option<Pos> {
    let lairs: Vec<Pos> = sites
        .iter()
        .flat_map(|site| &site.spawns)
        .filter(|spawn| spawn.is_foe(dice.content))
        .map(|spawn| spawn.pos)
        .collect();
    let peace = |pos: &Pos| lairs.iter().map(|lair| lair.steps_to(*pos)).min().unwrap_or(u32::MAX);
    dice.rng.shuffle(&mut cells);
    let clearings = || cells.iter().copied().filter(&is_clearing);
    let quiet = clearings().chain(cells.iter().copied()).find(|pos| peace(pos) > QUIET);
    quiet.or_else(|| clearings().max_by_key(peace))
}

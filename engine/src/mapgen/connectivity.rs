//! Joins all open regions of a floor with tunnels, none of which passes through a vault.

use protocol::{CellSet, Grid, Pos};

use super::Rect;
use super::blueprint::{Blueprint, Cell, INTERIOR, SIZE, sides};
use super::vaults::VaultSite;

const MIN_REGION_CELLS: usize = 20;

pub(super) fn join(grid: &mut Blueprint, sites: &[VaultSite]) {
    let doorsteps: Vec<Pos> = sites.iter().flat_map(VaultSite::doorsteps).collect();
    doorsteps.iter().for_each(|&pos| grid.set(pos, Cell::Passage));
    let mut seen = CellSet::new(SIZE);
    let mut regions: Vec<Vec<Pos>> = INTERIOR
        .cells()
        .map(|pos| flood_region(grid, pos, &mut seen))
        .filter(|region| !region.is_empty())
        .collect();
    regions.sort_by_key(Vec::len);
    let mut joined = CellSet::new(SIZE);
    regions.pop().into_iter().flatten().for_each(|pos| joined.insert(pos));

    let (kept, pockets): (Vec<_>, Vec<_>) = regions.into_iter().rev().partition(|region| {
        region.len() >= MIN_REGION_CELLS || region.iter().any(|pos| doorsteps.contains(pos))
    });
    pockets.into_iter().flatten().for_each(|pos| grid.set(pos, Cell::Rock));
    for region in kept {
        if !joined.contains(region[0]) {
            let dug = tunnel(grid, &region, &joined);
            dug.into_iter().for_each(|pos| _ = flood_region(grid, pos, &mut joined));
        }
    }
    remove_frameless_doors(grid);
}

/// Flood-fills from `start` without diagonals. Adds the new cells to `visited`, and returns them.
fn flood_region(grid: &Blueprint, start: Pos, visited: &mut CellSet) -> Vec<Pos> {
    let mut region = Vec::new();
    let mut visit = |pos, region: &mut Vec<Pos>| {
        if grid.at(pos).is_open() && !visited.contains(pos) {
            visited.insert(pos);
            region.push(pos);
        }
    };
    visit(start, &mut region);
    let mut next = 0;
    while let Some(&pos) = region.get(next) {
        sides(pos).into_iter().for_each(|side| visit(side, &mut region));
        next += 1;
    }
    region
}

/// Digs and returns the shortest path from `region` to `joined`, two cells wide where there is room.
fn tunnel(grid: &mut Blueprint, region: &[Pos], joined: &CellSet) -> Vec<Pos> {
    let mut came_from = Grid::filled(SIZE, None);
    region.iter().for_each(|&pos| came_from.set(pos, Some(pos)));
    let (mut frontier, mut next) = (region.to_vec(), 0);
    while let Some(&pos) = frontier.get(next).filter(|&&pos| !joined.contains(pos)) {
        for side in sides(pos) {
            if grid.can_change(side) && came_from.get(side) == Some(None) {
                came_from.set(side, Some(pos));
                frontier.push(side);
            }
        }
        next += 1;
    }
    let back = |&pos: &Pos| came_from.get(pos).flatten().filter(|&before| before != pos);
    let way: Vec<Pos> = std::iter::successors(frontier.get(next).copied(), back).skip(1).collect();
    for pos in way.iter().flat_map(|&pos| Rect::sized(pos, 2, 2).cells()) {
        if !grid.at(pos).is_open() {
            grid.set(pos, Cell::Passage);
        }
    }
    way
}

/// A door, or a double door, needs a wall on each side and open cells in front and behind.
fn remove_frameless_doors(grid: &mut Blueprint) {
    let has_frame = |pos: Pos, (dx, dy): (i16, i16)| {
        [1, -1].into_iter().all(|way| {
            let mut jambs = (1..=2).map(|steps| grid.at(pos.offset(dx * way * steps, dy * way * steps)));
            jambs.find(|&cell| cell != Cell::Door) == Some(Cell::Rock)
                && grid.at(pos.offset(dy * way, dx * way)).is_open()
        })
    };
    let lacks_frame =
        |&pos: &Pos| grid.at(pos) == Cell::Door && !has_frame(pos, (1, 0)) && !has_frame(pos, (0, 1));
    let loose: Vec<Pos> = INTERIOR.cells().filter(lacks_frame).collect();
    loose.into_iter().for_each(|pos| grid.set(pos, Cell::Passage));
}

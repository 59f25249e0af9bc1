//! Makes one whole of whatever a maker has dug. No way that it counts on leads through a vault.

use protocol::{CellSet, Grid, Pos};

use super::Rect;
use super::blueprint::{Cell, INTERIOR, Plan, SIZE, sides};
use super::vaults::Site;

/// A pocket with fewer cells than this is filled in rather than joined.
const WORTH_A_TUNNEL: usize = 20;

pub(super) fn join(plan: &mut Plan, sites: &[Site]) {
    let doorsteps: Vec<Pos> = sites.iter().flat_map(Site::doorsteps).collect();
    doorsteps.iter().for_each(|&pos| plan.set(pos, Cell::Reachability));
    let mut seen = CellSet::new(SIZE);
    let mut regions: Vec<Vec<Pos>> =
        INTERIOR.cells().map(|pos| claim(plan, pos, &mut seen)).filter(|region| !region.is_empty()).collect();
    regions.sort_by_key(Vec::len);
    let mut joined = CellSet::new(SIZE);
    regions.pop().into_iter().flatten().for_each(|pos| joined.insert(pos));

    let (kept, pockets): (Vec<_>, Vec<_>) = regions.into_iter().rev().partition(|region| {
        region.len() >= WORTH_A_TUNNEL || region.iter().any(|pos| doorsteps.contains(pos))
    });
    pockets.into_iter().flatten().for_each(|pos| plan.set(pos, Cell::Rock));
    for region in kept {
        if !joined.contains(region[0]) {
            let dug = tunnel(plan, &region, &joined);
            dug.into_iter().for_each(|pos| _ = claim(plan, pos, &mut joined));
        }
    }
    unhang_loose_doors(plan);
}

/// Adds to `claimed` the open cells that join this one side to side, and returns those that were new.
fn claim(plan: &Plan, start: Pos, claimed: &mut CellSet) -> Vec<Pos> {
    let mut region = Vec::new();
    let mut visit = |pos, region: &mut Vec<Pos>| {
        if plan.at(pos).is_open() && !claimed.contains(pos) {
            claimed.insert(pos);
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

/// Digs the shortest way from a region to the rest, two cells wide where there is room, and returns it.
fn tunnel(plan: &mut Plan, region: &[Pos], joined: &CellSet) -> Vec<Pos> {
    let mut came_from = Grid::filled(SIZE, None);
    region.iter().for_each(|&pos| came_from.set(pos, Some(pos)));
    let (mut frontier, mut next) = (region.to_vec(), 0);
    while let Some(&pos) = frontier.get(next).filter(|&&pos| !joined.contains(pos)) {
        for side in sides(pos) {
            if plan.can_change(side) && came_from.get(side) == Some(None) {
                came_from.set(side, Some(pos));
                frontier.push(side);
            }
        }
        next += 1;
    }
    let back = |&pos: &Pos| came_from.get(pos).flatten().filter(|&before| before != pos);
    let way: Vec<Pos> = std::iter::successors(frontier.get(next).copied(), back).skip(1).collect();
    for pos in way.iter().flat_map(|&pos| Rect::sized(pos, 2, 2).cells()) {
        if !plan.at(pos).is_open() {
            plan.set(pos, Cell::Reachability);
        }
    }
    way
}

/// A door needs wall on both sides of it, or of its pair, and a way through.
fn unhang_loose_doors(plan: &mut Plan) {
    let is_hung = |pos: Pos, (dx, dy): (i16, i16)| {
        [1, -1].into_iter().all(|way| {
            let mut jambs = (1..=2).map(|steps| plan.at(pos.offset(dx * way * steps, dy * way * steps)));
            jambs.find(|&cell| cell != Cell::Door) == Some(Cell::Rock)
                && plan.at(pos.offset(dy * way, dx * way)).is_open()
        })
    };
    let is_loose = |&pos: &Pos| plan.at(pos) == Cell::Door && !is_hung(pos, (1, 0)) && !is_hung(pos, (0, 1));
    let loose: Vec<Pos> = INTERIOR.cells().filter(is_loose).collect();
    loose.into_iter().for_each(|pos| plan.set(pos, Cell::Reachability));
}

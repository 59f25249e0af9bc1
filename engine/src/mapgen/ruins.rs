//! A sunken town: blocks of broken houses, with streets and canals between them.

use protocol::Pos;

use super::blueprint::{Cell, INTERIOR, Plan, SIZE, sides};
use super::{Rect, plots};
use crate::rng::Rng;

/// Half of a street.
const KERB: i16 = 2;

pub(super) fn dig(plan: &mut Plan, rng: &mut Rng) {
    plan.fill(INTERIOR, Cell::Floor);
    crumble_edge(plan, rng);
    let down = Rect::sized(Pos::new(plots::WIDTH * rng.between(1, 3) - 2, 0), 4, SIZE.height());
    let across = Rect::sized(Pos::new(0, plots::HEIGHT * rng.between(1, 2) - 1), SIZE.width(), 3);
    [down, across].into_iter().for_each(|canal| flood(plan, canal, rng));
    for plot in plan.plots.clone() {
        let block = plot.bounds().grown(-KERB);
        match rng.below(7) {
            0 => square(plan, block.any_part(13, 9, rng)),
            1 | 2 => temple(plan, block.any_part(13, 9, rng), rng),
            _ => {
                let party_wall = block.near.x + rng.between(6, block.width() - 7);
                let west = Rect { far: Pos::new(party_wall, block.far.y), ..block };
                let east = Rect { near: Pos::new(party_wall, block.near.y), ..block };
                let houses = [west, east].map(|lot| lot.any_part(lot.width(), 7, rng));
                houses.iter().for_each(|&house| build(plan, house));
                houses.iter().for_each(|&house| breach(plan, house, rng));
            }
        }
    }
}

/// The cavern's wall comes in and out, and closes some of the outer streets.
fn crumble_edge(plan: &mut Plan, rng: &mut Rng) {
    for pos in SIZE.cells().filter(|&pos| !INTERIOR.contains(pos)) {
        if rng.percent(22) {
            let reach = rng.roll((2, 12)).into();
            let fall = Rect::around(pos, 3).cells().filter(|cell| cell.distance_squared(pos) <= reach);
            fall.for_each(|cell| plan.set(cell, Cell::Rock));
        }
    }
}

/// Fills a street with water, but for a dry crossing now and then.
fn flood(plan: &mut Plan, canal: Rect, rng: &mut Rng) {
    let (spacing, first) = (rng.between(13, 19), rng.between(0, 12));
    for pos in canal.cells() {
        let along = if canal.width() > canal.height() { pos.x } else { pos.y };
        if plan.at(pos) == Cell::Floor && (along + first) % spacing > 1 {
            plan.set(pos, Cell::Water);
        }
    }
}

/// A pool among columns.
fn square(plan: &mut Plan, square: Rect) {
    for pos in square.cells() {
        let cell = match square.inset(pos) {
            (1 | 4, 1) => Cell::Pillar,
            (across, down) if across > 2 && down > 2 => Cell::Water,
            _ => Cell::Floor,
        };
        plan.set(pos, cell);
    }
}

fn temple(plan: &mut Plan, walls: Rect, rng: &mut Rng) {
    build(plan, walls);
    for pos in walls.cells().filter(|&pos| matches!(walls.inset(pos), (2 | 5, 2))) {
        plan.set(pos, if rng.percent(75) { Cell::Pillar } else { Cell::Rubble });
    }
    breach(plan, walls, rng);
}

fn build(plan: &mut Plan, walls: Rect) {
    plan.fill(walls, Cell::Rock);
    plan.fill(walls.grown(-1), Cell::Floor);
}

/// Brings down some stretches of wall, and leaves one doorway standing.
fn breach(plan: &mut Plan, walls: Rect, rng: &mut Rng) {
    let is_wall = |pos: Pos| walls.contains(pos) && !walls.grown(-1).contains(pos);
    let mut stretches: Vec<Pos> =
        walls.cells().filter(|&pos| matches!(walls.inset(pos), (0, 2..) | (2.., 0))).collect();
    rng.shuffle(&mut stretches);
    stretches.pop().into_iter().for_each(|pos| plan.set(pos, Cell::Door));
    for pos in stretches.into_iter().take(rng.roll((2, 3)) as usize) {
        sides(pos)
            .into_iter()
            .chain([pos])
            .filter(|&cell| is_wall(cell))
            .for_each(|cell| plan.set(cell, Cell::Rubble));
    }
}

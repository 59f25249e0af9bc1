//! Generates one large hall, with a cross of carpet, bays along the sides and scattered pillars.

use super::Rect;
use super::blueprint::{Blueprint, Cell, INTERIOR, sides};
use crate::rng::Rng;

const WALL_TRIES: usize = 30;
const PILLAR_TRIES: usize = 420;

pub(super) fn dig(grid: &mut Blueprint, rng: &mut Rng) {
    let hall = INTERIOR.grown(-1);
    let (corner_cut, bay, buttress) = (rng.between(5, 10), rng.between(10, 14), rng.between(3, 6));
    for pos in hall.cells() {
        let (across, down) = hall.inset(pos);
        let is_buttress = down < buttress && across > corner_cut && across % bay < 2;
        if across + down >= corner_cut && !is_buttress {
            grid.set(pos, Cell::Floor);
        }
    }
    lay_carpet(grid, hall, rng);
    for _ in 0..WALL_TRIES {
        let length = rng.between(4, 7);
        let (width, height) = if rng.chance(50) { (length + 2, 1) } else { (1, length) };
        place_obstacle(grid, Rect::sized(hall.random_cell(rng), width, height), Cell::Rock);
    }
    for _ in 0..PILLAR_TRIES {
        let (side, cell) = if rng.chance(25) { (2, Cell::Rock) } else { (1, Cell::Pillar) };
        place_obstacle(grid, Rect::sized(hall.random_cell(rng), side, side), cell);
    }
}

fn lay_carpet(grid: &mut Blueprint, hall: Rect, rng: &mut Rng) {
    let crossing = hall.centre().offset(rng.between(-18, 18), 0);
    for pos in hall.cells() {
        let (dx, dy) = ((pos.x - crossing.x).abs(), (pos.y - crossing.y).abs());
        let is_column = dy == 3 && dx % 4 == 3 || dx == 3 && dy % 4 == 3;
        if grid.at(pos) == Cell::Floor && dx.min(dy) <= 1 {
            grid.set(pos, Cell::Carpet);
        } else if is_column && sides(pos).into_iter().all(|side| grid.at(side).is_open()) {
            grid.set(pos, Cell::Pillar);
        }
    }
}

fn place_obstacle(grid: &mut Blueprint, rect: Rect, cell: Cell) {
    if grid.is_open(rect.grown(2)) && rect.grown(1).cells().all(|pos| grid.at(pos) == Cell::Floor) {
        grid.fill(rect, cell);
    }
}

//! One great walled hall: a carpeted nave, bays along its sides, and pillars strewn over the rest.

use super::Rect;
use super::blueprint::{Cell, INTERIOR, Plan, sides};
use crate::rng::Rng;

/// Tries at each; one that would crowd another is left out.
const SCREENS: usize = 30;
const PILLARS: usize = 420;

pub(super) fn dig(plan: &mut Plan, rng: &mut Rng) {
    let hall = INTERIOR.grown(-1);
    let (bevel, bay, buttress) = (rng.between(5, 10), rng.between(10, 14), rng.between(3, 6));
    for pos in hall.cells() {
        let (across, down) = hall.inset(pos);
        let is_buttress = down < buttress && across > bevel && across % bay < 2;
        if across + down >= bevel && !is_buttress {
            plan.set(pos, Cell::Floor);
        }
    }
    lay_nave(plan, hall, rng);
    for _ in 0..SCREENS {
        let length = rng.between(4, 7);
        let (width, height) = if rng.percent(50) { (length + 2, 1) } else { (1, length) };
        raise(plan, Rect::sized(hall.any_cell(rng), width, height), Cell::Rock);
    }
    for _ in 0..PILLARS {
        let (side, cell) = if rng.percent(25) { (2, Cell::Rock) } else { (1, Cell::Pillar) };
        raise(plan, Rect::sized(hall.any_cell(rng), side, side), cell);
    }
}

/// A cross of carpet, with a row of columns on each side.
fn lay_nave(plan: &mut Plan, hall: Rect, rng: &mut Rng) {
    let crossing = hall.centre().offset(rng.between(-18, 18), 0);
    for pos in hall.cells() {
        let (dx, dy) = ((pos.x - crossing.x).abs(), (pos.y - crossing.y).abs());
        let is_column = dy == 3 && dx % 4 == 3 || dx == 3 && dy % 4 == 3;
        if plan.at(pos) == Cell::Floor && dx.min(dy) <= 1 {
            plan.set(pos, Cell::Carpet);
        } else if is_column && sides(pos).into_iter().all(|side| plan.at(side).is_open()) {
            plan.set(pos, Cell::Pillar);
        }
    }
}

/// Two can walk abreast on every side of it.
fn raise(plan: &mut Plan, rect: Rect, cell: Cell) {
    if plan.is_open(rect.grown(2)) && rect.grown(1).cells().all(|pos| plan.at(pos) == Cell::Floor) {
        plan.fill(rect, cell);
    }
}

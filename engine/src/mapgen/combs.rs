//! Generates a honeycomb: six-sided chambers that share thin walls, some of which have an opening.

use protocol::{Grid, Pos};

use super::Rect;
use super::blueprint::{Blueprint, Cell, INTERIOR, SIZE};
use crate::rng::Rng;

pub(crate) const THIN_WALL: &str = "comb_wax";
/// The distance between the centres of chambers, across and down.
const SPACING: (i16, i16) = (12, 7);
const SOLID_PERCENT: u32 = 22;
const OPENING_PERCENT: u32 = 55;

pub(super) fn dig(grid: &mut Blueprint, rng: &mut Rng) {
    let centres = centres(rng);
    let is_hollow = |&centre: &Pos| INTERIOR.grown(-3).contains(centre) && !rng.chance(SOLID_PERCENT);
    let hollow: Vec<bool> = centres.iter().map(is_hollow).collect();
    let mut owners = Grid::filled(SIZE, 0);
    for pos in SIZE.cells() {
        owners.set(
            pos,
            (0..centres.len()).min_by_key(|&nth| stretched_distance(pos, centres[nth])).unwrap_or(0),
        );
    }
    let owner = |pos| owners.get(pos).unwrap_or(0);
    for pos in INTERIOR.cells().filter(|&pos| hollow[owner(pos)]) {
        // Of two chambers that meet, only the earlier gives up cells, so that their wall is one cell thick.
        let is_wall = pos.neighbours().any(|next| owner(next) > owner(pos) && hollow[owner(next)]);
        grid.set(pos, if is_wall { Cell::Obstacle(THIN_WALL) } else { Cell::Floor });
    }
    let chambers: Vec<Pos> =
        centres.iter().zip(&hollow).filter(|(_, hollow)| **hollow).map(|(&at, _)| at).collect();
    for (nth, &a) in chambers.iter().enumerate() {
        for &b in
            chambers[..nth].iter().filter(|b| b.steps_to(a) <= SPACING.0 as u32 && (a.y - b.y) <= SPACING.1)
        {
            if rng.chance(OPENING_PERCENT) {
                grid.fill(Rect::around(Pos::new((a.x + b.x) / 2, (a.y + b.y) / 2), 1), Cell::Floor);
            }
        }
    }
}

/// Rows of points, with every other row shifted by half a step.
fn centres(rng: &mut Rng) -> Vec<Pos> {
    let (across, down) = SPACING;
    let origin = Pos::new(-rng.between(0, across - 1), -rng.between(0, down - 1));
    let points = Rect::sized(Pos::default(), SIZE.width() / across + 3, SIZE.height() / down + 3).cells();
    points.map(|at| origin.offset(at.x * across + at.y % 2 * across / 2, at.y * down)).collect()
}

/// Counts rows for more than columns, because a terminal's cells are taller than they are wide.
fn stretched_distance(a: Pos, b: Pos) -> i32 {
    i32::from(a.x - b.x).pow(2) + 2 * i32::from(a.y - b.y).pow(2)
}

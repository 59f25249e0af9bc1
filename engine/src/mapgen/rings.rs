//! Generates rings within rings. Every other wall is a screen that can be seen and shot through.

use protocol::Pos;

use super::Rect;
use super::blueprint::{Blueprint, Cell, INTERIOR};
use crate::rng::Rng;

pub(crate) const SCREEN: &str = "ice_fretwork";
const OUTER_RADIUS: u32 = 39;
/// The least number of steps between two openings, in a solid wall and in a screen. Screens have more, so
/// that a foe who is seen through one soon arrives.
const OPENING_SPACING: [u32; 2] = [15, 9];
const PILLAR_TRIES: usize = 90;

pub(super) fn dig(grid: &mut Blueprint, rng: &mut Rng) {
    let (centre, width) =
        (INTERIOR.centre().offset(rng.between(-3, 3), rng.between(-1, 1)), rng.roll((8, 10)));
    // Rows count for more than columns, so that the rings look round in a terminal.
    let radius = |pos: Pos| {
        (u32::from(pos.x.abs_diff(centre.x)).pow(2) + 3 * u32::from(pos.y.abs_diff(centre.y)).pow(2)).isqrt()
    };
    let outermost = OUTER_RADIUS / width - 1;
    let ring = |pos| (radius(pos) / width).min(outermost);
    let mut walls = Vec::new();
    for pos in INTERIOR.cells().filter(|&pos| radius(pos) < OUTER_RADIUS) {
        let is_wall = pos.neighbours().any(|next| ring(next) > ring(pos));
        let is_screen = ring(pos) % 2 == 0;
        walls.extend(is_wall.then_some((pos, is_screen)));
        let wall = if is_screen { Cell::Obstacle(SCREEN) } else { Cell::Rock };
        grid.set(pos, if is_wall { wall } else { Cell::Floor });
    }
    rng.shuffle(&mut walls);
    let mut openings: Vec<Pos> = Vec::new();
    for (pos, is_screen) in walls {
        let is_far = |other: &Pos| {
            ring(*other) != ring(pos) || other.steps_to(pos) >= OPENING_SPACING[usize::from(is_screen)]
        };
        if openings.iter().all(is_far) {
            openings.push(pos);
            grid.fill(Rect::around(pos, 1), Cell::Floor);
        }
    }
    for _ in 0..PILLAR_TRIES {
        let pos = INTERIOR.random_cell(rng);
        if grid.is_open(Rect::around(pos, 2)) {
            grid.set(pos, Cell::Pillar);
        }
    }
}

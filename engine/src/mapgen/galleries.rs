//! Generates a mine: a loose grid of straight tunnels, one of them with rails, and a few hollowed-out blocks.

use protocol::Pos;

use super::Rect;
use super::blueprint::{Blueprint, Cell, INTERIOR};
use crate::rng::Rng;

pub(crate) const RAILS: &str = "mine_rails";
const TUNNEL_WIDTH: i16 = 2;
const TUNNEL_PERCENT: u32 = 62;
const CHAMBER_PERCENT: u32 = 38;

pub(super) fn dig(grid: &mut Blueprint, rng: &mut Rng) {
    let area = INTERIOR.grown(-1);
    let columns = lines(area.min.x, area.max.x, (10, 14), rng);
    let rows = lines(area.min.y, area.max.y, (8, 11), rng);
    let tunnel = |from: Pos, to: Pos| Rect { min: from, max: to.offset(TUNNEL_WIDTH - 1, TUNNEL_WIDTH - 1) };
    for (xs, ys) in columns.windows(2).flat_map(|xs| rows.windows(2).map(move |ys| (xs, ys))) {
        let (corner, opposite) = (Pos::new(xs[0], ys[0]), Pos::new(xs[1], ys[1]));
        for end in [Pos::new(xs[1], ys[0]), Pos::new(xs[0], ys[1])] {
            if rng.chance(TUNNEL_PERCENT) {
                grid.fill(tunnel(corner, end), Cell::Floor);
            }
        }
        if rng.chance(CHAMBER_PERCENT) {
            dig_chamber(grid, tunnel(corner, opposite).random_part(9, 7, rng));
        }
    }
    let main = rows[rng.between(1, rows.len() as i16 - 2) as usize];
    grid.fill(Rect::sized(Pos::new(area.min.x, main - 1), area.width(), 3), Cell::Floor);
    grid.fill(Rect::sized(Pos::new(area.min.x, main), area.width(), 1), Cell::Ground(RAILS));
}

/// The coordinates of parallel tunnels, with gaps in the range `spacing`.
fn lines(first: i16, last: i16, spacing: (i16, i16), rng: &mut Rng) -> Vec<i16> {
    let next = |&at: &i16| Some(at + rng.between(spacing.0, spacing.1)).filter(|&next| next < last);
    std::iter::successors(Some(first), next).collect()
}

fn dig_chamber(grid: &mut Blueprint, chamber: Rect) {
    for pos in chamber.cells() {
        match chamber.inset(pos) {
            (0, 0) => {}
            (2, 2) => grid.set(pos, Cell::Pillar),
            _ => grid.set(pos, Cell::Floor),
        }
    }
}

//! Generates platforms in a harmful lake, joined by bridges. Heroes can see and shoot across the lake.

use protocol::Pos;

use super::blueprint::{Blueprint, Cell, INTERIOR};
use super::{Rect, plot_grid};
use crate::rng::Rng;

pub(crate) const LAKE: &str = "molten_slag";
/// How far the lake reaches from a platform or a bridge. Beyond that is rock.
const LAKE_WIDTH: i16 = 3;

pub(super) fn dig(grid: &mut Blueprint, rng: &mut Rng) {
    let platforms: Vec<Rect> =
        grid.plots.iter().map(|plot| plot.bounds().grown(-2).random_part(11, 8, rng)).collect();
    let pairs = plot_grid::pairs_to_join(&grid.plots, rng);
    let bridges: Vec<Rect> =
        pairs.into_iter().flat_map(|(a, b)| bridge(platforms[a], platforms[b], rng)).collect();
    for shore in platforms.iter().chain(&bridges).map(|land| land.grown(LAKE_WIDTH)) {
        let lake =
            shore.cells().filter(|&pos| matches!(shore.inset(pos), (across, down) if across + down > 1));
        lake.filter(|&pos| INTERIOR.contains(pos)).for_each(|pos| grid.set(pos, Cell::Obstacle(LAKE)));
    }
    bridges.iter().for_each(|&span| grid.fill(span, Cell::Passage));
    platforms.iter().for_each(|&platform| build_platform(grid, platform, rng));
}

/// Two straight spans, two cells wide, that meet at a corner.
fn bridge(from: Rect, to: Rect, rng: &mut Rng) -> [Rect; 2] {
    let (a, b) = (from.grown(-2).random_cell(rng), to.grown(-2).random_cell(rng));
    let span = |a: Pos, b: Pos| Rect {
        min: Pos::new(a.x.min(b.x), a.y.min(b.y)),
        max: Pos::new(a.x.max(b.x) + 1, a.y.max(b.y) + 1),
    };
    let corner = Pos::new(b.x, a.y);
    [span(a, corner), span(corner, b)]
}

fn build_platform(grid: &mut Blueprint, platform: Rect, rng: &mut Rng) {
    let rounded = |&pos: &Pos| matches!(platform.inset(pos), (across, down) if across + down > 0);
    platform.cells().filter(rounded).for_each(|pos| grid.set(pos, Cell::Floor));
    // A block in the middle gives cover from shots across the lake.
    let middle = platform.grown(-3);
    let block = Rect::sized(middle.random_cell(rng), rng.between(1, 3), rng.between(1, 2));
    block.cells().filter(|&pos| middle.contains(pos)).for_each(|pos| grid.set(pos, Cell::Pillar));
}

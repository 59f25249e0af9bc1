//! Generates caverns joined by winding tunnels, by smoothing random noise.

use protocol::Pos;

use super::blueprint::{Blueprint, Cell, INTERIOR, SIZE};
use super::{Rect, plot_grid};
use crate::rng::Rng;

/// The chance that a cavern's cell starts as floor. It is above 50%, so smoothing clears the cavern.
const CAVERN_OPEN_PERCENT: u32 = 68;
const ROCK_OPEN_PERCENT: u32 = 34;
const SMOOTHING_PASSES: usize = 3;

pub(super) fn dig(grid: &mut Blueprint, rng: &mut Rng) {
    let caverns: Vec<Rect> =
        grid.plots.iter().map(|plot| plot.bounds().grown(-2).random_part(11, 8, rng)).collect();
    let mut sprinkle = |pos, chance| grid.set(pos, if rng.chance(chance) { Cell::Floor } else { Cell::Rock });
    INTERIOR.cells().for_each(|pos| sprinkle(pos, ROCK_OPEN_PERCENT));
    for cavern in &caverns {
        let rounded = |&pos: &Pos| matches!(cavern.inset(pos), (across, down) if across + down > 2);
        cavern.cells().filter(rounded).for_each(|pos| sprinkle(pos, CAVERN_OPEN_PERCENT));
    }
    for (a, b) in plot_grid::pairs_to_join(&grid.plots, rng) {
        dig_tunnel(grid, caverns[a].centre(), caverns[b].centre(), rng);
    }
    (0..SMOOTHING_PASSES).for_each(|_| smooth(grid));
    for cavern in caverns {
        for _ in 0..3 {
            let pos = cavern.random_cell(rng);
            if grid.is_open(Rect::around(pos, 2)) {
                grid.set(pos, Cell::Pillar);
            }
        }
    }
}

fn dig_tunnel(grid: &mut Blueprint, from: Pos, to: Pos, rng: &mut Rng) {
    let halfway = Pos::new((from.x + to.x) / 2, (from.y + to.y) / 2);
    let mut pos = from;
    for goal in [Rect::around(halfway, 4).random_cell(rng), to] {
        while pos != goal {
            let (dx, dy) = (goal.x - pos.x, goal.y - pos.y);
            let across = rng.between(1, dx.abs() + dy.abs()) <= dx.abs();
            pos = if across { pos.offset(dx.signum(), 0) } else { pos.offset(0, dy.signum()) };
            grid.fill(Rect::around(pos, 1), Cell::Floor);
        }
    }
}

fn smooth(grid: &mut Blueprint) {
    let open_in_row = |y| (0..SIZE.width()).map(|x| u8::from(grid.at(Pos::new(x, y)).is_open())).collect();
    let before: Vec<Vec<u8>> = (0..SIZE.height()).map(open_in_row).collect();
    for (y, rows) in (1..).zip(before.windows(3)) {
        let column = |x: usize| rows[0][x] + rows[1][x] + rows[2][x];
        for x in 1..SIZE.width() as usize - 1 {
            let open = column(x - 1) + column(x) + column(x + 1) >= 5;
            grid.set(Pos::new(x as i16, y), if open { Cell::Floor } else { Cell::Rock });
        }
    }
}

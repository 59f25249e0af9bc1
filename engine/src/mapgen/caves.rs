//! Caverns, one to a plot, with winding ways between them, all worn smooth from noise.

use protocol::Pos;

use super::blueprint::{Cell, INTERIOR, Plan, SIZE};
use super::{Rect, plots};
use crate::rng::Rng;

/// The chance, in percent, that a cell starts open: in a cavern, and elsewhere. Wear drives whatever is
/// above a half towards open ground, and the rest towards rock.
const IN_A_CAVERN: u32 = 68;
const ELSEWHERE: u32 = 34;
const WEARINGS: usize = 3;

pub(super) fn dig(plan: &mut Plan, rng: &mut Rng) {
    let caverns: Vec<Rect> =
        plan.plots.iter().map(|plot| plot.bounds().grown(-2).any_part(11, 8, rng)).collect();
    let mut sprinkle =
        |pos, chance| plan.set(pos, if rng.percent(chance) { Cell::Floor } else { Cell::Rock });
    INTERIOR.cells().for_each(|pos| sprinkle(pos, ELSEWHERE));
    for cavern in &caverns {
        let rounded = |&pos: &Pos| matches!(cavern.inset(pos), (across, down) if across + down > 2);
        cavern.cells().filter(rounded).for_each(|pos| sprinkle(pos, IN_A_CAVERN));
    }
    for (a, b) in plots::links(&plan.plots, rng) {
        wind(plan, caverns[a].centre(), caverns[b].centre(), rng);
    }
    (0..WEARINGS).for_each(|_| wear(plan));
    for cavern in caverns {
        for _ in 0..3 {
            let pos = cavern.any_cell(rng);
            if plan.is_open(Rect::around(pos, 2)) {
                plan.set(pos, Cell::Pillar);
            }
        }
    }
}

/// Opens a way three cells wide, by a point that is off the straight line.
fn wind(plan: &mut Plan, from: Pos, to: Pos, rng: &mut Rng) {
    let halfway = Pos::new((from.x + to.x) / 2, (from.y + to.y) / 2);
    let mut pos = from;
    for goal in [Rect::around(halfway, 4).any_cell(rng), to] {
        while pos != goal {
            let (dx, dy) = (goal.x - pos.x, goal.y - pos.y);
            let across = rng.between(1, dx.abs() + dy.abs()) <= dx.abs();
            pos = if across { pos.offset(dx.signum(), 0) } else { pos.offset(0, dy.signum()) };
            plan.fill(Rect::around(pos, 1), Cell::Floor);
        }
    }
}

/// Each cell becomes what most of the nine around it are.
fn wear(plan: &mut Plan) {
    let open_in_row = |y| (0..SIZE.width()).map(|x| u8::from(plan.at(Pos::new(x, y)).is_open())).collect();
    let before: Vec<Vec<u8>> = (0..SIZE.height()).map(open_in_row).collect();
    for (y, rows) in (1..).zip(before.windows(3)) {
        let column = |x: usize| rows[0][x] + rows[1][x] + rows[2][x];
        for x in 1..SIZE.width() as usize - 1 {
            let open = column(x - 1) + column(x) + column(x + 1) >= 5;
            plan.set(Pos::new(x as i16, y), if open { Cell::Floor } else { Cell::Rock });
        }
    }
}

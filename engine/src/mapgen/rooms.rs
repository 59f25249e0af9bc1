use protocol::Pos;

use super::blueprint::{Blueprint, Cell};
use super::rect::transposed;
use super::{Rect, plot_grid};
use crate::rng::Rng;

const MARGIN: i16 = 2;

pub(super) fn dig(grid: &mut Blueprint, narrow_doors: u32, rng: &mut Rng) {
    let rooms: Vec<Rect> =
        grid.plots.iter().map(|plot| plot.bounds().grown(-MARGIN).random_part(7, 5, rng)).collect();
    rooms.iter().for_each(|&room| dig_room(grid, room, rng));
    for (a, b) in plot_grid::pairs_to_join(&grid.plots, rng) {
        let border = grid.plots[b].bounds().min;
        if grid.plots[a].is_in_same_row(grid.plots[b]) {
            dig_passage(rooms[a], rooms[b], border.x, narrow_doors, rng, |pos, cell| grid.set(pos, cell));
        } else {
            let (north, south) = (rooms[a].transposed(), rooms[b].transposed());
            dig_passage(north, south, border.y, narrow_doors, rng, |pos, cell| {
                grid.set(transposed(pos), cell)
            });
        }
    }
}

fn dig_room(grid: &mut Blueprint, room: Rect, rng: &mut Rng) {
    let is_large = room.width() >= 9 && room.height() >= 7;
    let style = rng.below(if is_large { 7 } else { 3 });
    let core = room.grown(-3);
    for pos in room.cells() {
        let (across, down) = room.inset(pos);
        let cell = match style {
            2 | 3 if across + down == 0 => Cell::Rock,
            3 if across == 2 && down == 2 => Cell::Pillar,
            4 | 5 if down == 1 && across % 3 == 1 && across + 1 < room.width() / 2 => Cell::Pillar,
            6 if core.contains(pos) => Cell::Rock,
            _ => Cell::Floor,
        };
        grid.set(pos, cell);
    }
}

/// Joins a room to the one east of it, with one bend at the border of their plots.
fn dig_passage(
    west: Rect,
    east: Rect,
    border: i16,
    narrow_doors: u32,
    rng: &mut Rng,
    mut set: impl FnMut(Pos, Cell),
) {
    let lanes = if rng.chance(85) { 2 } else { 1 };
    let mut doorway = |room: Rect| {
        let y = rng.between(room.min.y + 1, room.max.y - lanes);
        let door = if rng.chance(55) { Cell::Door } else { Cell::Passage };
        (y, if narrow_doors > 0 && rng.chance(narrow_doors) { [Cell::Door, Cell::Rock] } else { [door; 2] })
    };
    let ((from_y, first_door), (to_y, last_door)) = (doorway(west), doorway(east));
    let (from_x, bend, to_x) = (west.max.x + 1, border - 1, east.min.x - 1);
    for lane in 0..lanes {
        (from_x..=bend).for_each(|x| set(Pos::new(x, from_y + lane), Cell::Passage));
        (from_y.min(to_y)..from_y.max(to_y) + lanes)
            .for_each(|y| set(Pos::new(bend + lane, y), Cell::Passage));
        (bend..=to_x).for_each(|x| set(Pos::new(x, to_y + lane), Cell::Passage));
        set(Pos::new(from_x, from_y + lane), first_door[lane as usize]);
        set(Pos::new(to_x, to_y + lane), last_door[lane as usize]);
    }
}

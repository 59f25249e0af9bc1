//! Rooms on a lattice of plots, joined to their neighbours by a spanning tree and some loops.

use protocol::Pos;

use crate::content::Content;
use crate::rng::Rng;
use crate::terrain::Terrain;

const COLUMNS: i16 = 4;
const ROWS: i16 = 3;
/// Rock around each room: its wall, and half of a wide passage.
const MARGIN: i16 = 2;

#[derive(Clone, Copy)]
struct Room {
    corner: Pos,
    far_corner: Pos,
    plot: Pos,
}

impl Room {
    fn cells(self) -> impl Iterator<Item = Pos> {
        let (near, far) = (self.corner, self.far_corner);
        (near.y..=far.y).flat_map(move |y| (near.x..=far.x).map(move |x| Pos::new(x, y)))
    }

    fn transposed(self) -> Self {
        Self { corner: flip(self.corner), far_corner: flip(self.far_corner), plot: flip(self.plot) }
    }
}

fn flip(pos: Pos) -> Pos {
    Pos::new(pos.y, pos.x)
}

/// Returns each room's cells, the rooms in random order.
pub(super) fn dig(terrain: &mut Terrain, content: &Content, rng: &mut Rng) -> Vec<Vec<Pos>> {
    let (width, height) = (terrain.size().width() / COLUMNS, terrain.size().height() / ROWS);
    let plots =
        (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| Pos::new(column * width, row * height)));
    let mut rooms: Vec<Room> = plots.map(|plot| place_room(plot, width, height, rng)).collect();
    for room in &rooms {
        room.cells().for_each(|pos| terrain.set(pos, "floor", content));
    }
    for (a, b) in links(rng) {
        let (a, b) = (rooms[a], rooms[b]);
        let passage = if a.plot.y == b.plot.y {
            passage(a, b, rng)
        } else {
            passage(a.transposed(), b.transposed(), rng)
                .into_iter()
                .map(|(pos, tile)| (flip(pos), tile))
                .collect()
        };
        passage.into_iter().for_each(|(pos, tile)| terrain.set(pos, tile, content));
    }
    rng.shuffle(&mut rooms);
    rooms.into_iter().map(|room| room.cells().collect()).collect()
}

fn place_room(plot: Pos, plot_width: i16, plot_height: i16, rng: &mut Rng) -> Room {
    let mut span = |least: i16, room: i16| {
        let length = rng.between(least, room - 2 * MARGIN);
        (rng.between(MARGIN, room - MARGIN - length), length)
    };
    let ((x, width), (y, height)) = (span(6, plot_width), span(4, plot_height));
    let corner = plot.offset(x, y);
    Room { corner, far_corner: corner.offset(width - 1, height - 1), plot }
}

/// Pairs of neighbouring plots: enough to join them all, and half of the rest.
fn links(rng: &mut Rng) -> Vec<(usize, usize)> {
    let (columns, plots) = (COLUMNS as usize, (COLUMNS * ROWS) as usize);
    let across = (0..plots).filter(|plot| (plot + 1) % columns != 0).map(|plot| (plot, plot + 1));
    let mut pairs: Vec<_> = across.chain((0..plots - columns).map(|plot| (plot, plot + columns))).collect();
    rng.shuffle(&mut pairs);
    let mut groups: Vec<usize> = (0..plots).collect();
    let mut spare = 0;
    pairs.retain(|&(a, b)| {
        let (kept, merged) = (groups[a], groups[b]);
        groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
        spare += usize::from(kept == merged);
        kept != merged || spare % 2 == 1
    });
    pairs
}

/// A passage from a room to the one east of it, with one bend at the border of their plots.
fn passage(west: Room, east: Room, rng: &mut Rng) -> Vec<(Pos, &'static str)> {
    let lanes = if rng.percent(75) { 2 } else { 1 };
    let mut doorway = |room: Room| {
        (
            rng.between(room.corner.y, room.far_corner.y + 1 - lanes),
            if rng.percent(45) { "door" } else { "floor" },
        )
    };
    let ((from_y, first_door), (to_y, last_door)) = (doorway(west), doorway(east));
    let (from_x, bend, to_x) = (west.far_corner.x + 1, east.plot.x - 1, east.corner.x - 1);
    let mut cells = Vec::new();
    for lane in 0..lanes {
        cells.extend((from_x..=bend).map(|x| (Pos::new(x, from_y + lane), "floor")));
        cells.extend(
            (from_y.min(to_y)..from_y.max(to_y) + lanes).map(|y| (Pos::new(bend + lane, y), "floor")),
        );
        cells.extend((bend..=to_x).map(|x| (Pos::new(x, to_y + lane), "floor")));
        cells.push((Pos::new(from_x, from_y + lane), first_door));
        cells.push((Pos::new(to_x, to_y + lane), last_door));
    }
    cells
}

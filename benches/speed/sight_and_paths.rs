//! Times our field of view and path distances against two other libraries, on one fixed map.

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use bracket_pathfinding::prelude::{Algorithm2D, BaseMap, DijkstraMap, Point, SmallVec, field_of_view_set};
use protocol::{CellSet, Grid, Pos, Size, cast_sight};
use tactics::Distances;

use crate::server_process::number_after;
use crate::{median, row};

const SIZE: Size = Size::STANDARD;
const WIDTH: isize = 80;
const RADIUS: i32 = 10;

struct Rooms(Vec<bool>);

pub(crate) fn run() {
    let rooms = Rooms(include_str!("../rooms.txt").lines().flat_map(str::chars).map(|c| c == '.').collect());
    let mut open = Grid::filled(SIZE, false);
    SIZE.cells().zip(&rooms.0).for_each(|(pos, &is_open)| open.set(pos, is_open));
    let is_open = |pos| open.get(pos) == Some(true);
    let origins: Vec<(usize, Pos)> =
        SIZE.cells().enumerate().filter(|&(_, pos)| is_open(pos)).step_by(8).collect();

    let our_map = |pos| Distances::search(SIZE, [pos], u32::MAX, is_open, |_| false).0;
    let their_map = |index| DijkstraMap::new(WIDTH as i32, 45, &[index], &rooms, 1000.0);
    let (ours, theirs) = (our_map(origins[0].1), their_map(origins[0].0));
    assert!(origins[1..].iter().all(|&(index, pos)| ours.get(pos) == Some(theirs.map[index] as u32)));

    let sight = time(&origins, |(_, pos)| {
        let mut seen = CellSet::new(SIZE);
        cast_sight(pos, RADIUS, is_open, &mut seen);
        seen
    });
    let distances = time(&origins, |(_, pos)| our_map(pos));
    let their_sight =
        time(&origins, |(index, _)| field_of_view_set(rooms.index_to_point2d(index), RADIUS, &rooms));
    row("sight, beside bracket-pathfinding", sight, their_sight, "us");
    let their_distances = time(&origins, |(index, _)| their_map(index));
    row("a distance map, beside bracket-pathfinding", distances, their_distances, "us");

    let tcod =
        Command::new("python3").arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/libtcod.py")).output();
    let Some(output) =
        tcod.ok().filter(|it| it.status.success()).and_then(|it| String::from_utf8(it.stdout).ok())
    else {
        return println!("  (libtcod is left out: it needs `pip install tcod`)");
    };
    row("sight, beside libtcod", sight, number_after(&output, "sight"), "us");
    row("a distance map, beside libtcod", distances, number_after(&output, "distances"), "us");
}

fn time<T>(origins: &[(usize, Pos)], work: impl Fn((usize, Pos)) -> T) -> f64 {
    median((0..51).map(|_| {
        let start = Instant::now();
        origins.iter().for_each(|&origin| drop(black_box(work(black_box(origin)))));
        start.elapsed().as_secs_f64() * 1e6 / origins.len() as f64
    }))
}

impl BaseMap for Rooms {
    fn is_opaque(&self, index: usize) -> bool {
        !self.0[index]
    }

    fn get_available_exits(&self, index: usize) -> SmallVec<[(usize, f32); 10]> {
        let mut exits = SmallVec::new();
        for step in [-WIDTH - 1, -WIDTH, -WIDTH + 1, -1, 1, WIDTH - 1, WIDTH, WIDTH + 1] {
            let neighbour = index.wrapping_add_signed(step);
            if self.0[neighbour] {
                exits.push((neighbour, 1.0));
            }
        }
        exits
    }
}

impl Algorithm2D for Rooms {
    fn dimensions(&self) -> Point {
        Point::new(SIZE.width(), SIZE.height())
    }
}

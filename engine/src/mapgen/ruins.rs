//! Generates a sunken town: blocks of broken houses, with streets and canals between them.

use protocol::Pos;

use super::blueprint::{Blueprint, Cell, INTERIOR, SIZE, sides};
use super::{Rect, plot_grid};
use crate::rng::Rng;

const BLOCK_MARGIN: i16 = 2;

pub(super) fn dig(grid: &mut Blueprint, rng: &mut Rng) {
    grid.fill(INTERIOR, Cell::Floor);
    roughen_edge(grid, rng);
    let down = Rect::sized(Pos::new(plot_grid::WIDTH * rng.between(1, 3) - 2, 0), 4, SIZE.height());
    let across = Rect::sized(Pos::new(0, plot_grid::HEIGHT * rng.between(1, 2) - 1), SIZE.width(), 3);
    [down, across].into_iter().for_each(|canal| dig_canal(grid, canal, rng));
    for plot in grid.plots.clone() {
        let block = plot.bounds().grown(-BLOCK_MARGIN);
        match rng.below(7) {
            0 => build_square(grid, block.random_part(13, 9, rng)),
            1 | 2 => build_temple(grid, block.random_part(13, 9, rng), rng),
            _ => {
                let shared_wall = block.min.x + rng.between(6, block.width() - 7);
                let west = Rect { max: Pos::new(shared_wall, block.max.y), ..block };
                let east = Rect { min: Pos::new(shared_wall, block.min.y), ..block };
                let houses = [west, east].map(|lot| lot.random_part(lot.width(), 7, rng));
                houses.iter().for_each(|&house| build_walls(grid, house));
                houses.iter().for_each(|&house| breach(grid, house, rng));
            }
        }
    }
}

fn roughen_edge(grid: &mut Blueprint, rng: &mut Rng) {
    for pos in SIZE.cells().filter(|&pos| !INTERIOR.contains(pos)) {
        if rng.chance(22) {
            let reach = rng.roll((2, 12)).into();
            let fall = Rect::around(pos, 3).cells().filter(|cell| cell.distance_squared(pos) <= reach);
            fall.for_each(|cell| grid.set(cell, Cell::Rock));
        }
    }
}

fn dig_canal(grid: &mut Blueprint, canal: Rect, rng: &mut Rng) {
    let (spacing, first) = (rng.between(13, 19), rng.between(0, 12));
    for pos in canal.cells() {
        let along = if canal.width() > canal.height() { pos.x } else { pos.y };
        if grid.at(pos) == Cell::Floor && (along + first) % spacing > 1 {
            grid.set(pos, Cell::Water);
        }
    }
}

fn build_square(grid: &mut Blueprint, square: Rect) {
    for pos in square.cells() {
        let cell = match square.inset(pos) {
            (1 | 4, 1) => Cell::Pillar,
            (across, down) if across > 2 && down > 2 => Cell::Water,
            _ => Cell::Floor,
        };
        grid.set(pos, cell);
    }
}

fn build_temple(grid: &mut Blueprint, walls: Rect, rng: &mut Rng) {
    build_walls(grid, walls);
    for pos in walls.cells().filter(|&pos| matches!(walls.inset(pos), (2 | 5, 2))) {
        grid.set(pos, if rng.chance(75) { Cell::Pillar } else { Cell::Rubble });
    }
    breach(grid, walls, rng);
}

fn build_walls(grid: &mut Blueprint, walls: Rect) {
    grid.fill(walls, Cell::Rock);
    grid.fill(walls.grown(-1), Cell::Floor);
}

fn breach(grid: &mut Blueprint, walls: Rect, rng: &mut Rng) {
    let is_wall = |pos: Pos| walls.contains(pos) && !walls.grown(-1).contains(pos);
    let mut stretches: Vec<Pos> =
        walls.cells().filter(|&pos| matches!(walls.inset(pos), (0, 2..) | (2.., 0))).collect();
    rng.shuffle(&mut stretches);
    stretches.pop().into_iter().for_each(|pos| grid.set(pos, Cell::Door));
    for pos in stretches.into_iter().take(rng.roll((2, 3)) as usize) {
        sides(pos)
            .into_iter()
            .chain([pos])
            .filter(|&cell| is_wall(cell))
            .for_each(|cell| grid.set(cell, Cell::Rubble));
    }
}

use protocol::{Pos, line};
use ratatui::layout::{Position, Rect};

use super::camera;
use crate::map_scene::MapScene;

/// Where on the screen the map goes.
#[derive(Clone, Copy)]
pub(crate) struct MapArea {
    pub rect: Rect,
    /// The map's height without the panels that come and go below it.
    pub usual_height: u16,
    /// The columns that one cell takes.
    pub cell_width: u16,
}

/// Which part of the floor is on the screen, and where.
#[derive(Clone, Copy)]
pub(crate) struct Viewport {
    pub area: Rect,
    pub(super) cell_width: u16,
    top_left: Pos,
}

impl Viewport {
    pub(super) fn new(scene: &MapScene<'_>, MapArea { rect, usual_height, cell_width }: MapArea) -> Self {
        let columns = rect.width / cell_width;
        let top_left = camera::top_left(scene, columns, rect.height, usual_height);
        Self { area: Rect { width: columns * cell_width, ..rect }, cell_width, top_left }
    }

    pub(crate) fn to_map(self, point: Position) -> Pos {
        self.top_left
            .offset(((point.x - self.area.x) / self.cell_width) as i16, (point.y - self.area.y) as i16)
    }

    /// The first of the cell's columns.
    pub(crate) fn to_screen(self, pos: Pos) -> Option<Position> {
        Some(self.nearest_on_screen(pos))
            .filter(|&point| self.area.contains(point) && self.to_map(point) == pos)
    }

    /// The first column of each visible cell.
    pub(super) fn cell_starts(self) -> impl Iterator<Item = Position> {
        self.area.positions().step_by(self.cell_width.into())
    }

    pub(super) fn shifted(self, columns: i16) -> Self {
        Self { top_left: self.top_left.offset(columns, 0), ..self }
    }

    /// The last visible point on the straight line between two cells.
    pub(super) fn edge_towards(self, from: Pos, to: Pos) -> Position {
        let path = line(from, to).take(from.steps_to(to) as usize);
        let last_visible = path.map_while(|pos| self.to_screen(pos)).last();
        self.to_screen(to).or(last_visible).unwrap_or(self.nearest_on_screen(to))
    }

    fn nearest_on_screen(self, pos: Pos) -> Position {
        let offset = |at: i16, first: i16, length: u16| {
            (i32::from(at) - i32::from(first)).clamp(0, length.saturating_sub(1).into()) as u16
        };
        Position::new(
            self.area.x + self.cell_width * offset(pos.x, self.top_left.x, self.area.width / self.cell_width),
            self.area.y + offset(pos.y, self.top_left.y, self.area.height),
        )
    }
}

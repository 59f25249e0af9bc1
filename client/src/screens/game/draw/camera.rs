//! Which part of the floor is on the screen.

use protocol::{Pos, line};
use ratatui::layout::{Position, Rect};

use super::Scene;

/// Cells kept in view beyond a cursor that has left the hero's surroundings.
const MARGIN: i16 = 2;

#[derive(Clone, Copy)]
pub(super) struct Camera {
    area: Rect,
    corner: Pos,
}

impl Camera {
    pub(super) fn new(scene: Scene<'_>, area: Rect) -> Self {
        let (size, hero) = (scene.view.size(), scene.me.pos());
        let cursor = scene.cursor().map_or(hero, |cursor| cursor.at);
        let corner = Pos::new(
            first_cell(hero.x, cursor.x, size.width(), area.width),
            first_cell(hero.y, cursor.y, size.height(), area.height),
        );
        Self { area, corner }
    }

    pub(super) fn area(self) -> Rect {
        self.area
    }

    pub(super) fn cell_at(self, place: Position) -> Pos {
        self.corner.offset((place.x - self.area.x) as i16, (place.y - self.area.y) as i16)
    }

    pub(super) fn place_of(self, pos: Pos) -> Option<Position> {
        Some(self.nearest_place(pos)).filter(|&place| self.cell_at(place) == pos)
    }

    /// The same camera, knocked aside.
    pub(super) fn jolted(self, columns: i16) -> Self {
        Self { corner: self.corner.offset(columns, 0), ..self }
    }

    /// Where the straight line from one cell to another leaves the screen, or else where it ends.
    pub(super) fn edge_towards(self, from: Pos, to: Pos) -> Position {
        let way = line(from, to).take(from.steps_to(to) as usize);
        let last_seen = way.map_while(|pos| self.place_of(pos)).last();
        self.place_of(to).or(last_seen).unwrap_or(self.nearest_place(to))
    }

    /// On the edge of the map, for a cell beyond it.
    fn nearest_place(self, pos: Pos) -> Position {
        let offset = |at: i16, corner: i16, room: u16| {
            (i32::from(at) - i32::from(corner)).clamp(0, room.saturating_sub(1).into()) as u16
        };
        Position::new(
            self.area.x + offset(pos.x, self.corner.x, self.area.width),
            self.area.y + offset(pos.y, self.corner.y, self.area.height),
        )
    }
}

/// Along one axis: centred on the hero, moved as far as the cursor needs, and never past the floor's edge.
fn first_cell(hero: i16, cursor: i16, floor: i16, room: u16) -> i16 {
    let room = room.min(i16::MAX as u16) as i16;
    if floor <= room {
        return (floor - room) / 2;
    }
    let centred = hero.saturating_sub(room / 2);
    centred
        .min(cursor.saturating_sub(MARGIN))
        .max(cursor.saturating_sub(room - 1 - MARGIN))
        .clamp(0, floor - room)
}

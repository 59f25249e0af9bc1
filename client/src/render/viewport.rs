use protocol::{Pos, line};
use ratatui::layout::{Position, Rect};

use crate::map_scene::MapScene;

const CURSOR_MARGIN: i16 = 2;

/// Which part of the floor is on the screen, and where.
#[derive(Clone, Copy)]
pub(crate) struct Viewport {
    pub area: Rect,
    top_left: Pos,
}

impl Viewport {
    pub(super) fn new(scene: &MapScene<'_>, area: Rect) -> Self {
        let (size, hero) = (scene.size(), scene.me.pos());
        let cursor = scene.highlights.cursor.map_or(hero, |cursor| cursor.at);
        let top_left = Pos::new(
            first_visible(hero.x, cursor.x, size.width(), area.width),
            first_visible(hero.y, cursor.y, size.height(), area.height),
        );
        Self { area, top_left }
    }

    pub(crate) fn to_map(self, point: Position) -> Pos {
        self.top_left.offset((point.x - self.area.x) as i16, (point.y - self.area.y) as i16)
    }

    pub(crate) fn to_screen(self, pos: Pos) -> Option<Position> {
        Some(self.nearest_on_screen(pos)).filter(|&point| self.to_map(point) == pos)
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
            self.area.x + offset(pos.x, self.top_left.x, self.area.width),
            self.area.y + offset(pos.y, self.top_left.y, self.area.height),
        )
    }
}

/// The first map row (or column) to show. The view centres on the hero, but shifts to keep the cursor on
/// screen, and stops at the map's edge.
fn first_visible(hero: i16, cursor: i16, floor_length: i16, screen_length: u16) -> i16 {
    let visible = screen_length.min(i16::MAX as u16) as i16;
    if floor_length <= visible {
        return (floor_length - visible) / 2;
    }
    hero.saturating_sub(visible / 2)
        .min(cursor.saturating_sub(CURSOR_MARGIN))
        .max(cursor.saturating_sub(visible - 1 - CURSOR_MARGIN))
        .clamp(0, floor_length - visible)
}

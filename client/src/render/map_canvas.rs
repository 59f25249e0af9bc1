use protocol::Pos;
use ratatui::buffer::Cell;
use ratatui::prelude::*;

use super::viewport::Viewport;
use crate::map_scene::MapScene;
use crate::ui::Theme;

pub(super) const WHITE: Color = Color::Rgb(255, 255, 255);

/// Draws by map position. Positions outside the viewport are ignored.
pub(super) struct Canvas<'a> {
    pub scene: &'a MapScene<'a>,
    pub theme: Theme,
    pub buffer: &'a mut Buffer,
    pub viewport: Viewport,
}

impl Canvas<'_> {
    pub(super) fn cell(&mut self, pos: Pos) -> Option<&mut Cell> {
        self.buffer.cell_mut(self.viewport.to_screen(pos)?)
    }

    pub(super) fn set_colors(&mut self, pos: Pos, fg: Color, bg: Color) {
        self.cell(pos).map(|cell| cell.set_fg(fg).set_bg(bg));
    }

    pub(super) fn set_glyph(&mut self, pos: Pos, glyph: char, fg: Color) {
        if let Some(cell) = self.cell(pos) {
            cell.set_char(glyph).set_fg(fg).modifier = Modifier::BOLD;
        }
    }

    pub(super) fn set(&mut self, pos: Pos, glyph: char, fg: Color, bg: Color) {
        self.set_colors(pos, fg, bg);
        self.set_glyph(pos, glyph, fg);
    }

    /// Writes text from the cell on, one character to a column.
    pub(super) fn write(&mut self, start: Pos, text: &str, fg: Color, bg: Color) {
        if let Some(point) = self.viewport.to_screen(start) {
            let room = self.viewport.area.right() - point.x;
            self.buffer.set_stringn(point.x, point.y, text, room.into(), (fg, bg, Modifier::BOLD));
        }
    }

    /// Colours the cell, but replaces its glyph only if it is empty floor.
    pub(super) fn fill(&mut self, pos: Pos, glyph: char, fg: Color, bg: Color) {
        self.set_colors(pos, fg, bg);
        if self.scene.is_walkable(pos) && self.scene.is_clear(pos) {
            self.set_glyph(pos, glyph, fg);
        }
    }

    /// Draws a bracket on each side of a cell. Skips a bracket that would hide something.
    pub(super) fn bracket(&mut self, pos: Pos, [left, right]: [char; 2], fg: Color, bg: Color) {
        for (beside, glyph) in [(pos.offset(-1, 0), left), (pos.offset(1, 0), right)] {
            if self.scene.is_clear(beside) {
                self.set(beside, glyph, fg, bg);
            }
        }
    }
}

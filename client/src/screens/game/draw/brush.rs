//! Paints over the map by the floor's cells, and knows what must not be painted over.

use protocol::Pos;
use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};

use super::Scene;
use super::camera::Camera;

pub(super) const WHITE: Color = Color::Rgb(255, 255, 255);

pub(super) struct Brush<'a> {
    pub scene: Scene<'a>,
    pub buffer: &'a mut Buffer,
    pub camera: Camera,
}

impl Brush<'_> {
    /// Whether a sign would hide nothing that matters.
    pub(super) fn is_bare(&self, pos: Pos) -> bool {
        let view = self.scene.view;
        !view.is_harmful(pos)
            && view.tile(pos).is_none_or(|tile| !tile.stairs && !tile.usable)
            && view.entities.iter().all(|entity| entity.pos() != Some(pos))
    }

    /// Colours a cell, and puts the sign on it if it is open and bare.
    pub(super) fn fill(&mut self, pos: Pos, sign: Option<char>, (fore, back): (Color, Color)) {
        let Some(cell) = self.cell(pos) else { return };
        cell.set_fg(fore).set_bg(back);
        let open = self.scene.view.tile(pos).is_some_and(|tile| tile.walkable);
        if let Some(sign) = sign.filter(|_| open && self.is_bare(pos)) {
            self.sign(pos, sign, fore);
        }
    }

    pub(super) fn sign(&mut self, pos: Pos, sign: char, color: Color) {
        if let Some(cell) = self.cell(pos) {
            cell.set_char(sign).set_fg(color).modifier = Modifier::BOLD;
        }
    }

    /// None if it is off the screen.
    pub(super) fn cell(&mut self, pos: Pos) -> Option<&mut Cell> {
        self.buffer.cell_mut(self.camera.place_of(pos)?)
    }
}

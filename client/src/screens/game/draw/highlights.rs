//! What is drawn over the map and its effects: the aim, pings, marked cells and the cursor.
//!
//! Each has a bright ground, which shows in reverse without colour, and its own sign on empty cells.

use protocol::{Entity, Pos, Shape, line};
use ratatui::style::Color;

use super::brush::{Brush, WHITE};
use super::{Scene, arrows};
use crate::screens::game::cursor::Cursor;
use crate::ui::{self, HARM, NIGHT};

const MARKED: Color = Color::Rgb(205, 20, 50);
const AIMED: Color = Color::Rgb(90, 160, 230);

pub(super) fn draw(brush: &mut Brush<'_>) {
    let scene = brush.scene;
    let aim = scene.cursor().map(|cursor| (cursor.at, brush.aim(cursor)));
    scene.play.signals.pings(scene.now).for_each(|(seat, pos)| brush.ping(pos, ui::hero_color(seat)));
    // What else is true of a cell matters less than that it is marked.
    scene.view.hazards.marks.iter().flat_map(|mark| &mark.cells).for_each(|&pos| brush.mark(pos));
    if let Some((pos, _)) = scene.play.warning {
        brush.fill(pos, None, (NIGHT, HARM));
    }
    if let Some((at, color)) = aim {
        brush.fill(at, None, (NIGHT, color));
    }
}

impl Brush<'_> {
    /// Without colour a hero may be in reverse already, so one who stands on it becomes `!`.
    fn mark(&mut self, pos: Pos) {
        self.fill(pos, None, (WHITE, MARKED));
        match self.scene.view.actor_at(pos) {
            None => self.sign(pos, 'X', WHITE),
            Some(Entity::Hero(_)) if !self.scene.theme.has_color() => self.sign(pos, '!', WHITE),
            Some(Entity::Hero(hero)) => self.fill(pos, None, (ui::hero_color(hero.seat), MARKED)),
            Some(_) => {}
        }
    }

    /// Returns the colour for the cursor's own cell.
    fn aim(&mut self, cursor: &Cursor) -> Color {
        let Scene { view, me, .. } = self.scene;
        let fault = cursor.aiming.as_ref().and_then(|aiming| aiming.fault(view, me, cursor.at));
        if let Some(aiming) = cursor.aiming.as_ref().filter(|_| fault.is_none()) {
            let cells = view.aimed_cells(&aiming.aim, me.pos(), cursor.at);
            if aiming.aim.shape == Shape::Bolt {
                let path = line(me.pos(), cursor.at).take(me.pos().steps_to(cursor.at) as usize);
                for pos in path.take_while(|pos| !cells.contains(pos)) {
                    if self.is_bare(pos) {
                        self.sign(pos, '*', AIMED);
                    }
                }
            }
            cells.into_iter().for_each(|pos| self.fill(pos, Some('*'), (NIGHT, AIMED)));
        }
        if fault.is_some() { HARM } else { WHITE }
    }

    /// Between braces; or as an arrow on the edge, if it is off the screen.
    fn ping(&mut self, pos: Pos, color: Color) {
        let edge = self.camera.cell_at(self.camera.edge_towards(self.scene.me.pos(), pos));
        self.fill(edge, None, (NIGHT, color));
        if edge != pos {
            return self.sign(edge, arrows::arrow(self.scene.me.pos(), pos), NIGHT);
        }
        for (beside, brace) in [(pos.offset(-1, 0), '{'), (pos.offset(1, 0), '}')] {
            if self.is_bare(beside) {
                self.fill(beside, None, (NIGHT, color));
                self.sign(beside, brace, NIGHT);
            }
        }
    }
}

//! What is drawn over the map: flashes, marked cells, the aim, pings and the cursor.
//!
//! Each has a bright ground, which shows in reverse without colour, and its own sign on empty cells.

use protocol::{Entity, Pos, Shape, line};
use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier};

use super::Scene;
use super::camera::Camera;
use crate::play::cursor::Cursor;
use crate::play::signals::Sign;
use crate::ui::{self, HARM, NIGHT};

const WHITE: Color = Color::Rgb(255, 255, 255);
const MARKED: Color = Color::Rgb(205, 20, 50);
const AIMED: Color = Color::Rgb(90, 160, 230);
const OUR_FLASH: Color = Color::Rgb(255, 235, 170);
const THEIR_FLASH: Color = Color::Rgb(215, 120, 255);

pub(super) fn draw(scene: Scene<'_>, buffer: &mut Buffer, camera: Camera) {
    let mut brush = Brush { scene, buffer, camera };
    for (sign, pos) in scene.play.signals.showing(scene.now) {
        if let Sign::Flash { hostile } = sign {
            brush.fill(pos, Some('*'), (NIGHT, if hostile { THEIR_FLASH } else { OUR_FLASH }));
        }
    }
    let aim = scene.cursor().map(|cursor| (cursor.at, brush.aim(cursor)));
    for (sign, pos) in scene.play.signals.showing(scene.now) {
        if let Sign::Ping(seat) = sign {
            brush.ping(pos, ui::hero_color(seat));
        }
    }
    // What else is true of a cell matters less than that it is marked.
    scene.view.hazards.marks.iter().flat_map(|mark| &mark.cells).for_each(|&pos| brush.mark(pos));
    if let Some((pos, _)) = scene.play.warning {
        brush.fill(pos, None, (NIGHT, HARM));
    }
    if let Some((at, color)) = aim {
        brush.fill(at, None, (NIGHT, color));
    }
}

struct Brush<'a> {
    scene: Scene<'a>,
    buffer: &'a mut Buffer,
    camera: Camera,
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
        let edge = self.camera.cell_at(self.camera.nearest_place(pos));
        self.fill(edge, None, (NIGHT, color));
        if edge != pos {
            let arrow = match (pos.x.cmp(&edge.x), pos.y < edge.y) {
                (std::cmp::Ordering::Less, _) => '←',
                (std::cmp::Ordering::Greater, _) => '→',
                (_, true) => '↑',
                (_, false) => '↓',
            };
            return self.sign(edge, arrow, NIGHT);
        }
        for (beside, brace) in [(pos.offset(-1, 0), '{'), (pos.offset(1, 0), '}')] {
            if self.is_bare(beside) {
                self.fill(beside, None, (NIGHT, color));
                self.sign(beside, brace, NIGHT);
            }
        }
    }

    /// Whether a sign would hide nothing that matters.
    fn is_bare(&self, pos: Pos) -> bool {
        let view = self.scene.view;
        !view.is_harmful(pos) && view.entities.iter().all(|entity| entity.pos() != Some(pos))
    }

    fn fill(&mut self, pos: Pos, sign: Option<char>, (fore, back): (Color, Color)) {
        let Some(place) = self.camera.place_of(pos) else { return };
        self.buffer[place].set_fg(fore).set_bg(back);
        let open = self.scene.view.tile(pos).is_some_and(|tile| tile.walkable);
        if let Some(sign) = sign.filter(|_| open && self.is_bare(pos)) {
            self.sign(pos, sign, fore);
        }
    }

    fn sign(&mut self, pos: Pos, sign: char, color: Color) {
        if let Some(place) = self.camera.place_of(pos) {
            self.buffer[place].set_char(sign).set_fg(color).modifier = Modifier::BOLD;
        }
    }
}

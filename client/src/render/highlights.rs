//! Draws highlights on map cells. A bright background becomes reverse video if there is no colour.

use protocol::Pos;
use ratatui::style::Color;

use super::map_canvas::{Canvas, WHITE};
use crate::map_scene::animations::Ping;
use crate::map_scene::entities::Figure;
use crate::map_scene::highlights::{CursorMode, MapCursor};
use crate::ui::{self, HARM, NIGHT};

pub(super) const MARKED: Color = Color::Rgb(205, 20, 50);
const AIMED: Color = Color::Rgb(90, 160, 230);
const SHIELDED: Color = Color::Rgb(72, 84, 104);
const ROUTE: Color = Color::Rgb(120, 200, 255);

/// Tints the ground, so it is drawn before whatever stands there.
pub(super) fn draw_shields(canvas: &mut Canvas<'_>) {
    let scene = canvas.scene;
    for &pos in scene.highlights.shielded.iter().filter(|&&pos| scene.is_walkable(pos)) {
        canvas.cell(pos).map(|cell| cell.set_bg(SHIELDED));
    }
}

/// Draws the least important highlights first, so that the more important cover them.
pub(super) fn draw(canvas: &mut Canvas<'_>) {
    let (scene, highlights) = (canvas.scene, &canvas.scene.highlights);
    for &pos in highlights.bolt_path.iter().filter(|&&pos| scene.is_clear(pos)) {
        canvas.set_glyph(pos, '*', AIMED);
    }
    highlights.aimed.iter().for_each(|&pos| canvas.fill(pos, '*', NIGHT, AIMED));
    highlights.pings.iter().for_each(|&ping| draw_ping(canvas, ping));
    highlights.marked.iter().for_each(|&pos| draw_mark(canvas, pos));
    if let Some(pos) = highlights.warning {
        canvas.set_colors(pos, NIGHT, HARM);
    }
    if let Some(MapCursor { at, mode }) = highlights.cursor {
        canvas.set_colors(at, NIGHT, if mode == CursorMode::InvalidTarget { HARM } else { WHITE });
    }
}

pub(super) fn draw_route(canvas: &mut Canvas<'_>) {
    let highlights = &canvas.scene.highlights;
    highlights.route.iter().for_each(|&pos| canvas.set_glyph(pos, '•', ROUTE));
    if let Some(pos) = highlights.hover {
        canvas.set_colors(pos, NIGHT, ROUTE);
    }
}

fn draw_mark(canvas: &mut Canvas<'_>, pos: Pos) {
    match canvas.scene.actor_at(pos) {
        None => canvas.set(pos, 'X', WHITE, MARKED),
        // Without colour, a highlight cannot show on a hero already in reverse video, so draw `!` instead.
        Some(Figure::Hero(..)) if !canvas.theme.has_color() => canvas.set(pos, '!', WHITE, MARKED),
        Some(Figure::Hero(hero, _)) if hero.id != canvas.scene.me.id => {
            canvas.set_colors(pos, ui::hero_color(hero.seat), MARKED)
        }
        Some(_) => canvas.set_colors(pos, WHITE, MARKED),
    }
}

/// Draws a ping: a cell that a player pointed out. An off-screen ping is an arrow on the viewport's edge.
fn draw_ping(canvas: &mut Canvas<'_>, Ping { seat, at, .. }: Ping) {
    let (me, color) = (canvas.scene.me.pos(), ui::hero_color(seat));
    let edge = canvas.viewport.to_map(canvas.viewport.edge_towards(me, at));
    if edge == at {
        canvas.set_colors(at, NIGHT, color);
        canvas.bracket(at, ['{', '}'], NIGHT, color);
    } else {
        canvas.set(edge, arrow(me, at), NIGHT, color);
    }
}

pub(super) fn arrow(from: Pos, to: Pos) -> char {
    let (dx, dy) = (i32::from(to.x) - i32::from(from.x), i32::from(to.y) - i32::from(from.y));
    let sign = |axis: i32, other: i32| if axis.abs() * 5 < other.abs() * 2 { 0 } else { axis.signum() };
    match (sign(dx, dy), sign(dy, dx)) {
        (-1, -1) => '↖',
        (0, -1) => '↑',
        (1, -1) => '↗',
        (-1, 0) => '←',
        (-1, 1) => '↙',
        (0, 1) => '↓',
        (1, 1) => '↘',
        _ => '→',
    }
}

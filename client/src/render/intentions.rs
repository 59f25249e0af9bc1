//! Draws what friends are about to do. The backgrounds are dark, so that none looks like a marked cell.

use protocol::Rgb;
use ratatui::style::Color;

use super::lighting;
use super::map_canvas::Canvas;
use crate::ui;

/// The brightness of the background under an aim, as a share of the friend's colour.
const TINT: f32 = 0.3;

/// Call this before drawing entities and highlights, so that those cover it.
pub(super) fn draw(canvas: &mut Canvas<'_>) {
    let scene = canvas.scene;
    for intention in &scene.intentions {
        let color = ui::hero_color(intention.seat);
        let tint = tint(color);
        intention.path.iter().for_each(|&pos| canvas.set_glyph(pos, '•', color));
        for &pos in &intention.aimed {
            if scene.is_clear(pos) {
                canvas.set(pos, '*', color, tint);
            } else if let Some(cell) = canvas.cell(pos) {
                cell.set_bg(tint);
            }
        }
        let Some(target) = intention.target else { continue };
        for (pos, glyph) in [(target.offset(-1, 0), '('), (target.offset(1, 0), ')')] {
            if scene.is_clear(pos) && scene.is_walkable(pos) {
                canvas.set_glyph(pos, glyph, color);
            }
        }
    }
}

fn tint(color: Color) -> Color {
    let Color::Rgb(red, green, blue) = color else { return color };
    lighting::scaled(Rgb(red, green, blue), TINT)
}

//! Labels on the map's edge that point to friends who are off the screen.

use protocol::{Hero, HeroState, Pos};
use ratatui::prelude::*;
use ratatui::widgets::Clear;

use super::hero_glyph;
use super::map_canvas::Canvas;
use crate::map_scene::entities::Figure;
use crate::ui::{self, HARM, NIGHT, Theme};

const NAME_COLUMNS: usize = 8;

pub(super) fn draw(canvas: &mut Canvas<'_>, area: Rect) {
    let Canvas { scene, theme, viewport, .. } = *canvas;
    let mut taken: Vec<Rect> = Vec::new();
    for entity in scene.entities.iter().filter(|entity| entity.id != scene.me.id) {
        let Figure::Hero(friend, _) = entity.figure else { continue };
        if viewport.to_screen(entity.pos).is_some_and(|point| area.contains(point)) {
            continue;
        }
        let label = label(friend, scene.me, theme);
        let ideal = viewport.edge_towards(scene.me.pos(), entity.pos);
        let hides_nothing = |slot: &Rect| {
            let padded = Rect { x: slot.x.saturating_sub(1), width: slot.width + 2, ..*slot };
            taken.iter().all(|other| !other.intersects(padded))
                && slot.positions().all(|point| scene.is_clear(viewport.to_map(point)))
        };
        if let Some(slot) = edge_slots(area, label.width() as u16, ideal).into_iter().find(hides_nothing) {
            Clear.render(slot, canvas.buffer);
            label.render(slot, canvas.buffer);
            taken.push(slot);
        }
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

fn label(friend: &Hero, me: &Hero, theme: Theme) -> Span<'static> {
    let color = ui::hero_color(friend.seat);
    let (status, style) = match friend.state {
        HeroState::Down => (" DOWN", Style::new().fg(NIGHT).bg(HARM)),
        _ if friend.danger => ("!", Style::new().fg(NIGHT).bg(color)),
        _ => ("", Style::new().fg(color).bg(NIGHT)),
    };
    let number = Some(hero_glyph(friend, me.id, theme)).filter(char::is_ascii_digit);
    let number = number.map(|number| format!("{number} ")).unwrap_or_default();
    let name = format!("{number}{}{status}", ui::clip(&friend.name, NAME_COLUMNS));
    let arrow = arrow(me.pos(), friend.pos());
    let text = if friend.x > me.x { format!(" {name} {arrow}") } else { format!("{arrow} {name} ") };
    Span::styled(text, style).bold()
}

/// Every place along the edge that a label could take, the nearest to `ideal` first.
fn edge_slots(area: Rect, width: u16, ideal: Position) -> Vec<Rect> {
    let on_edge = |slot: &Rect| {
        slot.x == area.x || slot.y == area.y || slot.right() == area.right() || slot.bottom() == area.bottom()
    };
    let slots = area.positions().map(|point| Rect::new(point.x, point.y, width, 1));
    let mut slots: Vec<Rect> = slots.filter(|slot| slot.right() <= area.right()).filter(on_edge).collect();
    // Sort by distance from `ideal`, measured in half columns. One row counts as four half columns.
    slots.sort_by_key(|slot| (2 * slot.x + width).abs_diff(2 * ideal.x + 1) + 4 * slot.y.abs_diff(ideal.y));
    slots
}

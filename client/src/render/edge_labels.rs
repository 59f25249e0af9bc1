//! Labels on the map's edge that point to friends, foes and marked attacks that are off the screen.

use protocol::{Hero, HeroState, Pos};
use ratatui::prelude::*;
use ratatui::widgets::Clear;

use super::hero_glyph;
use super::highlights::{MARKED, arrow};
use super::map_canvas::{Canvas, WHITE};
use crate::map_scene::entities::Figure;
use crate::ui::{self, HARM, NIGHT, Theme};

const NAME_COLUMNS: usize = 8;
/// Each label searches the whole edge for a place, and more than this would hide the map.
const MAX_DANGER_LABELS: usize = 12;

pub(super) fn draw(canvas: &mut Canvas<'_>) {
    let Canvas { scene, viewport, .. } = *canvas;
    let mut taken: Vec<Rect> = Vec::new();
    for (pos, label) in labels(canvas) {
        let ideal = viewport.edge_towards(scene.me.pos(), pos);
        let hides_nothing = |slot: &Rect| {
            let padded = Rect { x: slot.x.saturating_sub(1), width: slot.width + 2, ..*slot };
            taken.iter().all(|other| !other.intersects(padded))
                && slot.positions().all(|point| scene.is_clear(viewport.to_map(point)))
        };
        if let Some(slot) =
            edge_slots(viewport.area, label.width() as u16, ideal).into_iter().find(hides_nothing)
        {
            Clear.render(slot, canvas.buffer);
            label.render(slot, canvas.buffer);
            taken.push(slot);
        }
    }
}

/// Each label, with the cell that it points to. The most urgent come first, and so get the best places.
fn labels(&Canvas { scene, theme, viewport, .. }: &Canvas<'_>) -> Vec<(Pos, Span<'static>)> {
    let (here, is_hidden) = (scene.me.pos(), |pos: Pos| viewport.to_screen(pos).is_none());
    let pointer = |pos, glyph: char, colors: (Color, Color)| {
        (pos, Span::styled(format!("{}{glyph}", arrow(here, pos)), colors).bold())
    };
    let marks = scene.marks_in_sight().filter_map(|mark| {
        let hidden = mark.cells.iter().copied().filter(|&pos| is_hidden(pos));
        Some(pointer(hidden.min_by_key(|pos| pos.distance_squared(here))?, 'X', (WHITE, MARKED)))
    });
    let foes = scene.threats().filter(|foe| is_hidden(foe.pos()));
    let foes =
        foes.filter_map(|foe| Some(pointer(foe.pos(), theme.glyph(scene.look(&foe.look)?), (NIGHT, HARM))));
    let mut dangers: Vec<_> = foes.chain(marks).collect();
    dangers.sort_by_key(|(pos, _)| pos.distance_squared(here));
    let friends =
        scene.entities.iter().filter(|it| it.id != scene.me.id && is_hidden(it.pos)).filter_map(|it| {
            let Figure::Hero(friend, _) = it.figure else { return None };
            Some((it.pos, friend_label(friend, scene.me, theme)))
        });
    dangers.into_iter().take(MAX_DANGER_LABELS).chain(friends).collect()
}

fn friend_label(friend: &Hero, me: &Hero, theme: Theme) -> Span<'static> {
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

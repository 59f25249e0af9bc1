//! What lies over the map to guide the player: the way that they would walk, and a tip.

use protocol::{Entity, Pos};
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Modifier, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Paragraph, Widget};

use super::Scene;
use super::camera::Camera;
use crate::screens::game::mouse::Spot;
use crate::ui::{self, FLAME, NIGHT, TEXT};

const WAY: Color = Color::Rgb(120, 200, 255);
const PARCHMENT: Color = Color::Rgb(34, 44, 66);
const WIDEST_TIP: u16 = 64;

/// The way that is being walked, or else the one to what is pointed at.
pub(super) fn draw_way(scene: Scene<'_>, buffer: &mut Buffer, camera: Camera) {
    let Scene { view, me, play, .. } = scene;
    let looked_at = scene.cursor().filter(|cursor| cursor.aiming.is_none()).map(|cursor| cursor.at);
    let pointed_at = looked_at.or(scene.hovered());
    let way = match (play.autopilot.outing(), pointed_at) {
        (Some(outing), _) => outing.path().to_vec(),
        (None, Some(cell)) => tactics::travel_path(view, me, cell),
        (None, None) => return,
    };
    let is_plain = |&pos: &Pos| {
        let is_ground = view.tile(pos).is_some_and(|tile| tile.transparent && !tile.stairs);
        is_ground && !view.is_harmful(pos) && view.entities.iter().all(|entity| entity.pos() != Some(pos))
    };
    for place in way.into_iter().filter(is_plain).filter_map(|pos| camera.place_of(pos)) {
        buffer[place].set_char('•').set_fg(WAY).modifier = Modifier::BOLD;
    }
    if let Some(place) = scene.hovered().and_then(|cell| camera.place_of(cell)) {
        buffer[place].set_fg(NIGHT).set_bg(WAY);
    }
}

/// At the top or the bottom of the map, wherever it hides less.
pub(super) fn draw_tip(scene: Scene<'_>, buffer: &mut Buffer, camera: Camera) {
    let Some(text) = scene.play.tip_text() else { return };
    let map = camera.area();
    let width = map.width.min(WIDEST_TIP);
    let lines = ui::wrap(&format!("Tip: {text}"), width.saturating_sub(2));
    let height = map.height.min(lines.len() as u16);
    let x = map.x + (map.width - width) / 2;
    let hidden = |area: &Rect| {
        let actors =
            scene.view.entities.iter().filter(|it| matches!(it, Entity::Hero(_) | Entity::Monster(_)));
        let marked = scene.view.hazards.marks.iter().flat_map(|mark| mark.cells.iter().copied());
        let cells = actors.filter_map(Entity::pos).chain(marked);
        cells.filter(|&pos| camera.place_of(pos).is_some_and(|place| area.contains(place))).count()
    };
    let [bottom, top] = [map.bottom() - height, map.y].map(|y| Rect { x, y, width, height });
    let area = if hidden(&bottom) <= hidden(&top) { bottom } else { top };
    Clear.render(area, buffer);
    buffer.set_style(area, Style::new().fg(TEXT).bg(PARCHMENT));
    let lines: Vec<_> = lines.iter().map(|line| with_keys_lit(line)).collect();
    Paragraph::new(lines).render(area.inner(Margin::new(1, 0)), buffer);
    scene.play.spots.add(area, Spot::Tip);
}

fn with_keys_lit(line: &str) -> Line<'_> {
    let is_lit = |word: &str| word.starts_with('[') || word.starts_with("Tip:");
    line.split_inclusive(' ')
        .map(|word| if is_lit(word) { word.fg(FLAME).bold() } else { Span::raw(word) })
        .collect()
}

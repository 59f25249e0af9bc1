//! What lies over the map to guide the player: a tip.

use protocol::Entity;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Paragraph, Widget};

use super::Scene;
use crate::render::viewport::Viewport;
use crate::screens::game::controls::mouse::Spot;
use crate::ui::{self, FLAME, TEXT};

const PARCHMENT: Color = Color::Rgb(34, 44, 66);
const WIDEST_TIP: u16 = 64;

/// At the top or the bottom of the map, wherever it hides less.
pub(super) fn draw_tip(scene: Scene<'_>, buffer: &mut Buffer, viewport: Viewport) {
    let Some(text) = scene.play.tip_text() else { return };
    let map = viewport.area;
    let width = map.width.min(WIDEST_TIP);
    let lines = ui::wrap(&format!("Tip: {text}"), width.saturating_sub(2));
    let height = map.height.min(lines.len() as u16);
    let x = map.x + (map.width - width) / 2;
    let hidden = |area: &Rect| {
        let actors =
            scene.view.entities.iter().filter(|it| matches!(it, Entity::Hero(_) | Entity::Monster(_)));
        let marked = scene.view.hazards.marks.iter().flat_map(|mark| mark.cells.iter().copied());
        let cells = actors.filter_map(Entity::pos).chain(marked);
        cells.filter(|&pos| viewport.to_screen(pos).is_some_and(|place| area.contains(place))).count()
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

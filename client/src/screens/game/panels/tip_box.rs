use protocol::{Entity, View};
use ratatui::prelude::*;
use ratatui::widgets::{Clear, Paragraph};

use crate::render::viewport::Viewport;
use crate::ui::{self, FLAME, TEXT};

const BACKGROUND: Color = Color::Rgb(34, 44, 66);
const MAX_WIDTH: u16 = 64;

/// Draws the tip at the map's top or bottom, whichever hides less of the action. Returns the area covered.
pub(crate) fn draw(text: &str, view: &View, buffer: &mut Buffer, viewport: Viewport) -> Rect {
    let map = viewport.area;
    let width = map.width.min(MAX_WIDTH);
    let lines = ui::wrap(&format!("Tip: {text}"), width.saturating_sub(2));
    let height = map.height.min(lines.len() as u16);
    let x = map.x + (map.width - width) / 2;
    let hidden_cells = |area: &Rect| {
        let actors = view.entities.iter().filter(|it| matches!(it, Entity::Hero(_) | Entity::Monster(_)));
        let marked = view.hazards.marks.iter().flat_map(|mark| mark.cells.iter().copied());
        let cells = actors.filter_map(Entity::pos).chain(marked);
        cells.filter(|&pos| viewport.to_screen(pos).is_some_and(|point| area.contains(point))).count()
    };
    let [bottom, top] = [map.bottom() - height, map.y].map(|y| Rect { x, y, width, height });
    let area = if hidden_cells(&bottom) <= hidden_cells(&top) { bottom } else { top };
    Clear.render(area, buffer);
    buffer.set_style(area, Style::new().fg(TEXT).bg(BACKGROUND));
    let lines: Vec<_> = lines.iter().map(|line| highlight_keys(line)).collect();
    Paragraph::new(lines).render(area.inner(Margin::new(1, 0)), buffer);
    area
}

fn highlight_keys(line: &str) -> Line<'_> {
    let is_key = |word: &str| word.starts_with('[') || word.starts_with("Tip:");
    line.split_inclusive(' ')
        .map(|word| if is_key(word) { word.fg(FLAME).bold() } else { Span::raw(word) })
        .collect()
}

//! The end of the log, under the map.

use ratatui::prelude::*;

use crate::screens::game::message_log::lines_upwards;
use crate::ui::{self, ColoredText, FAINT};

/// Sets the log apart from the map, where there is no row to spare for a rule.
const BACKGROUND: Color = Color::Rgb(24, 20, 18);
const MIN_ROWS_FOR_HEADING: u16 = 5;

/// The newest of `paragraphs` comes first.
pub(crate) fn draw(paragraphs: &[ColoredText], buffer: &mut Buffer, area: Rect) {
    let heading =
        (area.height >= MIN_ROWS_FOR_HEADING).then(|| ui::heading("Log", Span::default(), area.width));
    let rows = usize::from(area.height) - usize::from(heading.is_some());
    let mut lines: Vec<_> = paragraphs
        .iter()
        .flat_map(|it| lines_upwards(it, area.width))
        .take(rows)
        .chain(heading.clone())
        .collect();
    lines.reverse();
    // The top line may be the end of a paragraph. Its indent then shows that the start is cut off.
    let indent = lines.get_mut(usize::from(heading.is_some())).and_then(|line| line.spans.first_mut());
    indent.filter(|span| span.content == " ").into_iter().for_each(|span| *span = "…".fg(FAINT));
    if heading.is_none() {
        buffer.set_style(area, Style::new().bg(BACKGROUND));
    }
    Text::from(lines).render(area, buffer);
}

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Flex, Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};

use crate::ui::FAINT;

const FLAME: [&str; 3] = ["  (  ", " ) ) ", "( # )"];
const LETTERS: [&str; 3] = [
    "▀▀█▀▀ ▄▀▀▀▄ █▀▀▀▄ ▄▀▀▀▀ █   █ █▀▀▀▄ ▄▀▀▀▄ █   █ █▄  █ █▀▀▀▄",
    "  █   █   █ █▀▀█  █     █▀▀▀█ █▀▀▀▄ █   █ █   █ █ ▀▄█ █   █",
    "  ▀    ▀▀▀  ▀   ▀  ▀▀▀▀ ▀   ▀ ▀▀▀▀   ▀▀▀   ▀▀▀  ▀   ▀ ▀▀▀▀ ",
];

/// Draws the logo and returns the area below it. Cuts the logo's top if needed to leave `rows_below` rows
/// free.
pub(super) fn draw(buffer: &mut Buffer, area: Rect, ascii: bool, rows_below: u16) -> Rect {
    let letters = if ascii { ["", "T  O  R  C  H  B  O  U  N  D", ""] } else { LETTERS };
    let rows = (0..).zip(FLAME.into_iter().chain(letters));
    let mut lines: Vec<_> = rows
        .map(|(row, text)| Line::from(text).fg(Color::Rgb(255, 240 - 22 * row, 150 - 24 * row)))
        .collect();
    lines.push(Line::from("One torch. One party. Take your time.").fg(FAINT));
    let room = area.height.saturating_sub(rows_below + 1).into();
    lines.drain(..lines.len().saturating_sub(room));

    let [body, credits] = Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(area);
    let heights = [Constraint::Length(lines.len() as u16), Constraint::Length(rows_below)];
    let [top, below] = Layout::vertical(heights).flex(Flex::Center).areas(body);
    Paragraph::new(lines).centered().render(top, buffer);
    let version = concat!("v", env!("CARGO_PKG_VERSION"), " · by the Torchbound contributors · MIT licence");
    Line::from(version).fg(FAINT).centered().render(credits, buffer);
    below
}

//! Encodes screen diffs as ANSI escapes, by hand: crossterm sends both colours whenever either changes, and
//! would apply a server's `NO_COLOR` to its guests.

use std::fmt::Write;

use ratatui::layout::Position;
use ratatui::style::Color::{self, *};
use ratatui::style::Modifier;

use super::screen_diff::{CellStyle, ScreenDiff, Span};

/// The widest that a cell of the map can be.
const MAP_CELL_COLUMNS: u16 = 2;
const MODIFIERS: [(Modifier, u8); 6] = [
    (Modifier::BOLD, 1),
    (Modifier::DIM, 2),
    (Modifier::ITALIC, 3),
    (Modifier::UNDERLINED, 4),
    (Modifier::REVERSED, 7),
    (Modifier::CROSSED_OUT, 9),
];
const NORMAL: [Color; 8] = [Black, Red, Green, Yellow, Blue, Magenta, Cyan, Gray];
const BRIGHT: [Color; 8] =
    [DarkGray, LightRed, LightGreen, LightYellow, LightBlue, LightMagenta, LightCyan, White];

/// Remembers the terminal's style and cursor, so that only changes are sent.
#[derive(Default)]
pub struct AnsiEncoder {
    style: Option<CellStyle>,
    cursor: Option<Position>,
}

impl AnsiEncoder {
    /// Empty if nothing has changed.
    pub fn encode(&mut self, diff: ScreenDiff) -> String {
        let mut out = String::new();
        if diff.cleared.is_none() && diff.spans.is_empty() && diff.cursor == self.cursor {
            return out;
        }
        if diff.cleared.is_some() || self.cursor.is_some() {
            out += "\x1b[?25l";
        }
        if diff.cleared.is_some() {
            out += "\x1b[m\x1b[2J";
            self.style = None;
        }
        let mut next = None;
        for span in in_sending_order(diff.spans) {
            if next != Some(span.at) {
                move_to(&mut out, span.at);
            }
            self.set_style(&mut out, span.style);
            out += &span.text;
            // After a wide glyph, treat the cursor's position as unknown: terminals disagree on such widths.
            next = span.is_narrow.then(|| Position::new(span.at.x + span.columns, span.at.y));
        }
        self.cursor = diff.cursor;
        if let Some(cursor) = diff.cursor {
            move_to(&mut out, cursor);
            out += "\x1b[?25h";
        }
        out
    }

    fn set_style(&mut self, out: &mut String, style: CellStyle) {
        let before = self.style.replace(style).filter(|before| before.modifier == style.modifier);
        if before == Some(style) {
            return;
        }
        *out += "\x1b[";
        if before.is_none() {
            *out += "0;";
            for (_, code) in MODIFIERS.iter().filter(|(modifier, _)| style.modifier.contains(*modifier)) {
                _ = write!(out, "{code};");
            }
        }
        if before.is_none_or(|before| before.fg != style.fg) {
            write_color(out, style.fg, 30);
        }
        if before.is_none_or(|before| before.bg != style.bg) {
            write_color(out, style.bg, 40);
        }
        out.pop();
        out.push('m');
    }
}

/// Spans that are wider than a map cell are sent first, in reading order. The rest are grouped by colour, because
/// a change of colour takes twice the bytes of a move of the cursor.
fn in_sending_order(mut spans: Vec<Span>) -> Vec<Span> {
    // Keep the order if any glyph is wide: a terminal may draw it wider still, and the next span must cover that.
    if spans.iter().all(|span| span.is_narrow) {
        let key = |color| match color {
            Rgb(red, green, blue) => [red, green, blue],
            Indexed(index) => [index, 0, 0],
            _ => [0; 3],
        };
        spans.sort_by_key(|span| {
            (span.columns <= MAP_CELL_COLUMNS).then(|| (key(span.style.fg), key(span.style.bg)))
        });
    }
    spans
}

fn move_to(out: &mut String, Position { x, y }: Position) {
    _ = write!(out, "\x1b[{};{}H", y + 1, x + 1);
}

/// Appends the ANSI code for a colour. `base` is 30 for a foreground colour, and 40 for a background.
fn write_color(out: &mut String, color: Color, base: usize) {
    let index_in = |colors: [Color; 8]| colors.iter().position(|&named| named == color);
    let offset = index_in(NORMAL).or(index_in(BRIGHT).map(|index| 60 + index)).unwrap_or(9);
    _ = match color {
        Rgb(red, green, blue) => write!(out, "{};2;{red};{green};{blue};", base + 8),
        Indexed(index) => write!(out, "{};5;{index};", base + 8),
        _ => write!(out, "{};", base + offset),
    };
}

#[cfg(test)]
mod tests {
    use ratatui::layout::Size;
    use ratatui::style::Stylize;
    use ratatui::text::Line;
    use vt100::Color::{Default, Idx, Rgb};

    use super::*;
    use crate::ansi::VirtualScreen;

    #[test]
    fn scattered_cells_of_one_colour_share_its_code_and_come_after_text() {
        let [warm, cold] = [Color::Rgb(90, 60, 30), Color::Rgb(30, 60, 90)];
        let line = Line::from(vec![".".bg(warm), ".".bg(cold), ".".bg(warm), "Ada".red(), ".".bg(cold)]);
        let diff = VirtualScreen::new(Size::new(7, 1)).draw(|frame| frame.render_widget(line, frame.area()));
        let codes = AnsiEncoder::default().encode(diff);
        assert_eq!(codes.matches("48;2;").count(), 2, "{codes:?}");
        assert!(codes.find("Ada") < codes.find('.'), "{codes:?}");
    }

    #[test]
    fn a_terminal_shows_what_was_drawn_and_an_idle_one_gets_nothing() {
        let (mut screen, mut encoder, mut parser) =
            (VirtualScreen::new(Size::new(9, 1)), AnsiEncoder::default(), vt100::Parser::new(1, 9, 0));
        let mut show = |line: Line<'_>| {
            let bytes = encoder.encode(screen.draw(|frame| frame.render_widget(line, frame.area())));
            parser.process(bytes.as_bytes());
            let style = |x| {
                parser.screen().cell(0, x).map(|cell| (cell.fgcolor(), cell.bgcolor(), cell.bold())).unwrap()
            };
            (parser.screen().contents(), [0, 1, 3, 4].map(style), bytes.len())
        };
        let line = Line::from(vec![
            "a".fg(Color::Rgb(1, 2, 3)).bold(),
            "火".bg(Color::Indexed(200)),
            "b".light_red().on_blue(),
            "c".into(),
        ]);
        show("火火火火".green().into());
        let (text, styles, _) = show(line.clone());
        let expected = [
            (Rgb(1, 2, 3), Default, true),
            (Default, Idx(200), false),
            (Idx(9), Idx(4), false),
            (Default, Default, false),
        ];
        assert_eq!((text.trim_end(), styles), ("a火bc", expected));
        assert_eq!(show(line).2, 0);
    }
}

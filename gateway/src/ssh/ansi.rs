//! Encodes screen diffs as ANSI escapes, by hand: crossterm would apply the server's `NO_COLOR` to guests.

use std::fmt::Write;

use ratatui::layout::Position;
use ratatui::style::Color::{self, *};
use ratatui::style::Modifier;

use super::screen_diff::{CellStyle, ScreenDiff};

/// Sent when a session starts: turns on the terminal's alternate screen and bracketed paste mode.
pub(super) const ENTER: &str = "\x1b[?1049h\x1b[?2004h";
pub(super) const LEAVE: &str = "\x1b[?1006l\x1b[?1003l\x1b[?1000l\x1b[?2004l\x1b[m\x1b[?1049l\x1b[?25h";
pub(super) const BELL: char = '\x07';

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

/// Remembers the style, cursor and mouse mode of the guest's terminal, so that only changes are sent.
#[derive(Default)]
pub(super) struct AnsiWriter {
    style: Option<CellStyle>,
    cursor: Option<Position>,
    reports_mouse: bool,
}

impl AnsiWriter {
    pub(super) fn write(&mut self, diff: &ScreenDiff, mouse: bool) -> String {
        let mut out = String::new();
        if std::mem::replace(&mut self.reports_mouse, mouse) != mouse {
            let switch = if mouse { 'h' } else { 'l' };
            _ = write!(out, "\x1b[?1000{switch}\x1b[?1003{switch}\x1b[?1006{switch}");
        }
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
        for span in &diff.spans {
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
    use ratatui::style::Stylize;
    use ratatui::text::Line;
    use vt100::Color::{Default, Idx, Rgb};

    use super::*;
    use crate::ssh::screen_diff::{VirtualScreen, saturating_size};

    #[test]
    fn a_terminal_shows_what_was_drawn_and_an_idle_one_gets_nothing() {
        let (mut screen, mut writer, mut parser) =
            (VirtualScreen::new(saturating_size(9, 1)), AnsiWriter::default(), vt100::Parser::new(1, 9, 0));
        let mut show = |line: Line<'_>| {
            let bytes = writer.write(&screen.draw(|frame| frame.render_widget(line, frame.area())), true);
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

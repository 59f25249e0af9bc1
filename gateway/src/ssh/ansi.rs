//! Pictures as a terminal's bytes. crossterm would go by the server's own `NO_COLOR` and console.

use std::fmt::Write;

use ratatui::layout::Position;
use ratatui::style::{Color, Modifier};

use crate::screen_diff::{Look, Picture};

/// The other screen, and bracketed paste.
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
const SIXTEEN: [Color; 16] = {
    use Color::*;
    [
        Black,
        Red,
        Green,
        Yellow,
        Blue,
        Magenta,
        Cyan,
        Gray,
        DarkGray,
        LightRed,
        LightGreen,
        LightYellow,
        LightBlue,
        LightMagenta,
        LightCyan,
        White,
    ]
};

/// Knows the state that it has left the terminal in.
#[derive(Default)]
pub(super) struct Pen {
    look: Option<Look>,
    cursor: Option<Position>,
    reports_mouse: bool,
}

impl Pen {
    /// Empty if nothing has changed.
    pub(super) fn write(&mut self, picture: &Picture, mouse: bool) -> String {
        let mut out = String::new();
        if std::mem::replace(&mut self.reports_mouse, mouse) != mouse {
            let switch = if mouse { 'h' } else { 'l' };
            _ = write!(out, "\x1b[?1000{switch}\x1b[?1003{switch}\x1b[?1006{switch}");
        }
        if picture.cleared.is_none() && picture.runs.is_empty() && picture.cursor == self.cursor {
            return out;
        }
        if picture.cleared.is_some() || self.cursor.is_some() {
            out += "\x1b[?25l";
        }
        if picture.cleared.is_some() {
            out += "\x1b[m\x1b[2J";
            self.look = None;
        }
        let mut next = None;
        for run in &picture.runs {
            if next != Some(run.at) {
                go_to(&mut out, run.at);
            }
            self.take_on(&mut out, run.look);
            out += &run.text;
            // Terminals differ on the width of odd glyphs, so none is trusted to leave the cursor right.
            next = run.is_plain.then(|| Position::new(run.at.x + run.columns, run.at.y));
        }
        self.cursor = picture.cursor;
        if let Some(cursor) = picture.cursor {
            go_to(&mut out, cursor);
            out += "\x1b[?25h";
        }
        out
    }

    fn take_on(&mut self, out: &mut String, look: Look) {
        let before = self.look.replace(look).filter(|before| before.modifier == look.modifier);
        if before == Some(look) {
            return;
        }
        *out += "\x1b[";
        if before.is_none() {
            *out += "0;";
            for (_, code) in MODIFIERS.iter().filter(|(modifier, _)| look.modifier.contains(*modifier)) {
                _ = write!(out, "{code};");
            }
        }
        if before.is_none_or(|before| before.fore != look.fore) {
            colour(out, look.fore, 30);
        }
        if before.is_none_or(|before| before.back != look.back) {
            colour(out, look.back, 40);
        }
        out.pop();
        out.push('m');
    }
}

fn go_to(out: &mut String, Position { x, y }: Position) {
    _ = write!(out, "\x1b[{};{}H", y + 1, x + 1);
}

/// `base` is 30 for the glyph, and 40 for what is behind it.
fn colour(out: &mut String, color: Color, base: usize) {
    _ = match (color, SIXTEEN.iter().position(|&named| named == color)) {
        (Color::Rgb(red, green, blue), _) => write!(out, "{};2;{red};{green};{blue};", base + 8),
        (Color::Indexed(index), _) => write!(out, "{};5;{index};", base + 8),
        (_, Some(dark @ ..8)) => write!(out, "{};", base + dark),
        (_, Some(bright)) => write!(out, "{};", base + 60 + bright - 8),
        (_, None) => write!(out, "{};", base + 9),
    };
}

#[cfg(test)]
mod tests {
    use ratatui::style::Stylize;
    use ratatui::text::Line;
    use vt100::Color::{Default, Idx, Rgb};

    use super::*;
    use crate::screen_diff::{Easel, size};

    #[test]
    fn a_terminal_shows_what_was_drawn_and_an_idle_one_gets_nothing() {
        let (mut easel, mut pen, mut parser) =
            (Easel::new(size(9, 1)), Pen::default(), vt100::Parser::new(1, 9, 0));
        let mut show = |line: Line<'_>| {
            let bytes = pen.write(&easel.paint(|frame| frame.render_widget(line, frame.area())), true);
            parser.process(bytes.as_bytes());
            let look =
                |x| parser.screen().cell(0, x).map(|it| (it.fgcolor(), it.bgcolor(), it.bold())).unwrap();
            (parser.screen().contents(), [0, 1, 3, 4].map(look), bytes.len())
        };
        let line = Line::from(vec![
            "a".fg(Color::Rgb(1, 2, 3)).bold(),
            "火".bg(Color::Indexed(200)),
            "b".light_red().on_blue(),
            "c".into(),
        ]);
        show("火火火火".green().into());
        let (text, looks, _) = show(line.clone());
        let expected = [
            (Rgb(1, 2, 3), Default, true),
            (Default, Idx(200), false),
            (Idx(9), Idx(4), false),
            (Default, Default, false),
        ];
        assert_eq!((text.trim_end(), looks), ("a火bc", expected));
        assert_eq!(show(line).2, 0);
    }
}

//! Screens draw in true colour and Unicode. A last pass brings that down to what the terminal has.

use protocol::text;
use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};

use super::{NIGHT, TEXT};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub(crate) colors: Colors,
    pub(crate) ascii: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Colors {
    True,
    Indexed,
    Sixteen,
    None,
}

impl Theme {
    /// `variable` reads the environment.
    pub fn detect(variable: impl Fn(&str) -> Option<String>) -> Self {
        let variable =
            |name: &str| variable(name).filter(|value| !value.is_empty()).map(|value| value.to_lowercase());
        let term = variable("TERM").unwrap_or_default();
        let colors = if variable("NO_COLOR").is_some() || term.starts_with("vt") {
            Colors::None
        } else if cfg!(windows) || matches!(variable("COLORTERM").as_deref(), Some("truecolor" | "24bit")) {
            Colors::True
        } else if term.contains("256") {
            Colors::Indexed
        } else {
            Colors::Sixteen
        };
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable);
        Self { colors, ascii: !cfg!(windows) && !locale.is_some_and(|locale| locale.contains("utf")) }
    }

    pub(crate) fn has_color(self) -> bool {
        self.colors != Colors::None
    }

    pub(crate) fn finish(self, buffer: &mut Buffer) {
        let mut background = NIGHT;
        for cell in &mut buffer.content {
            // The last guard: whatever a server sent, no control character reaches the terminal.
            let symbol = cell.symbol();
            let usual = matches!(symbol.as_bytes(), [b' '..=b'~']);
            if !usual && (self.ascii || text::printable(symbol) != symbol) {
                cell.set_char(plain(symbol));
            }
            // The second half of a wide character has no colours, and shows once the first is replaced.
            if cell.bg == Color::Reset {
                cell.set_fg(TEXT).set_bg(background);
            }
            background = cell.bg;
            self.recolor(cell);
        }
    }

    fn recolor(self, cell: &mut Cell) {
        let (Color::Rgb(r, g, b), Color::Rgb(back_r, back_g, back_b)) = (cell.fg, cell.bg) else { return };
        let (fore, back) = ([r, g, b], [back_r, back_g, back_b]);
        (cell.fg, cell.bg) = match self.colors {
            Colors::True => return,
            Colors::Indexed => (indexed(fore), indexed(back)),
            Colors::Sixteen if brightest(back) < 128 => (basic(fore), Color::Black),
            Colors::Sixteen => (Color::Black, basic(back)),
            Colors::None => {
                cell.modifier.set(Modifier::REVERSED, brightest(back) >= 128);
                cell.modifier.set(Modifier::DIM, brightest(fore) < 105 && brightest(back) < 128);
                (Color::Reset, Color::Reset)
            }
        };
    }
}

fn brightest([red, green, blue]: [u8; 3]) -> u8 {
    red.max(green).max(blue)
}

/// The nearest of xterm's colour cube and its ramp of greys.
fn indexed(rgb: [u8; 3]) -> Color {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let error = |other: [u8; 3]| (0..3).map(|i| u32::from(rgb[i].abs_diff(other[i])).pow(2)).sum::<u32>();
    let cube =
        rgb.map(|value| (0..6).min_by_key(|&step| LEVELS[usize::from(step)].abs_diff(value)).unwrap_or(0_u8));
    let grey = (0..24).min_by_key(|step| error([8 + 10 * step; 3])).unwrap_or(0);
    if error([8 + 10 * grey; 3]) < error(cube.map(|step| LEVELS[usize::from(step)])) {
        Color::Indexed(232 + grey)
    } else {
        Color::Indexed(16 + 36 * cube[0] + 6 * cube[1] + cube[2])
    }
}

/// Keeps the hue rather than the nearest shade, and never gives black, which would vanish.
fn basic(rgb: [u8; 3]) -> Color {
    use Color::*;
    let top = brightest(rgb);
    let [red, green, blue] = rgb.map(|value| u32::from(value) * 10 >= u32::from(top) * 6);
    let hue = usize::from(red) | usize::from(green) << 1 | usize::from(blue) << 2;
    match (hue, top) {
        (7, ..105) | (_, ..70) => DarkGray,
        (_, ..210) => [DarkGray, Red, Green, Yellow, Blue, Magenta, Cyan, Gray][hue],
        _ => [DarkGray, LightRed, LightGreen, LightYellow, LightBlue, LightMagenta, LightCyan, White][hue],
    }
}

fn plain(symbol: &str) -> char {
    match symbol {
        "─" | "—" | "░" => '-',
        "│" => '|',
        "╭" | "╮" | "╰" | "╯" => '+',
        "█" | "▀" | "▄" => '#',
        "■" => '=',
        "·" | "…" => '.',
        "♦" | "●" => '*',
        "○" => '.',
        "▸" | "→" => '>',
        "←" => '<',
        "↑" => '^',
        "↓" => 'v',
        "×" => 'x',
        _ => '?',
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_environment_decides_colours_and_glyphs() {
        for (environment, colors, ascii) in [
            ("COLORTERM=truecolor LANG=en_GB.UTF-8", Colors::True, false),
            ("TERM=tmux-256color LANG=C.utf8", Colors::Indexed, false),
            ("TERM=xterm LANG=C", Colors::Sixteen, true),
            ("NO_COLOR=1 COLORTERM=truecolor LC_ALL=C LANG=C.UTF-8", Colors::None, true),
            ("NO_COLOR= TERM=xterm", Colors::Sixteen, true),
        ] {
            let read = |name: &str| {
                environment.split(' ').find_map(|pair| pair.strip_prefix(&format!("{name}="))).map(Into::into)
            };
            assert_eq!(Theme::detect(read), Theme { colors, ascii }, "{environment}");
        }
    }
}

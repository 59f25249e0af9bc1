//! Screens draw in true colour and Unicode on a dark ground. A last pass turns that into what the
//! terminal has and the player wants.

mod ascii;
pub(crate) mod color_math;
mod palettes;
mod quantize;

use std::collections::HashMap;

use color_math::{Shade, brightest, contrast, set_off};
use protocol::{Look, text};
use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthChar;

use super::{NIGHT, TEXT};

/// WCAG's least contrast for text.
const READABLE: f32 = 4.5;
/// Terminals that have true colour, for when ssh or sudo has dropped `COLORTERM`.
const TRUE_COLOR_TERMS: [&str; 6] = ["direct", "kitty", "alacritty", "foot", "wezterm", "ghostty"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub(crate) colors: ColorDepth,
    pub(crate) ascii: bool,
    ground: Background,
    palette: Palette,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColorDepth {
    True,
    Indexed,
    Sixteen,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Background {
    Dark,
    Light,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Palette {
    #[default]
    Standard,
    ColorBlind,
}

/// Pairs of colours that a theme has converted already. One frame has mostly those of the last.
#[derive(Default)]
pub(crate) struct ColorCache {
    theme: Option<Theme>,
    pairs: HashMap<(Shade, Shade), (Color, Color)>,
}

impl ColorCache {
    const MOST: usize = 6000;

    fn keep_for(&mut self, theme: Theme) {
        if self.theme.replace(theme) != Some(theme) || self.pairs.len() > Self::MOST {
            self.pairs.clear();
        }
    }
}

/// What a player has set. The rest is detected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ThemeOverrides {
    pub colors: Option<ColorDepth>,
    pub ascii: Option<bool>,
    pub background: Option<Background>,
    pub palette: Palette,
}

impl From<Theme> for ThemeOverrides {
    fn from(Theme { colors, ascii, ground, palette }: Theme) -> Self {
        Self { colors: Some(colors), ascii: Some(ascii), background: Some(ground), palette }
    }
}

impl Theme {
    pub(crate) const TRUE_COLOR: Self =
        Self { colors: ColorDepth::True, ascii: false, ground: Background::Dark, palette: Palette::Standard };

    /// `variable` reads the environment.
    pub fn detect(variable: impl Fn(&str) -> Option<String>) -> Self {
        let variable =
            |name: &str| variable(name).filter(|value| !value.is_empty()).map(|value| value.to_lowercase());
        let term = variable("TERM").unwrap_or_default();
        // Not `cfg!(windows)`: an ssh guest's terminal is not that of the machine that hosts them.
        let windows = variable("OS").is_some_and(|system| system == "windows_nt");
        let colors = if variable("NO_COLOR").is_some() || term.starts_with("vt") && !term.starts_with("vte") {
            ColorDepth::None
        } else if windows
            || matches!(variable("COLORTERM").as_deref(), Some("truecolor" | "24bit"))
            || TRUE_COLOR_TERMS.iter().any(|name| term.contains(name))
        {
            ColorDepth::True
        } else if term.contains("256") {
            ColorDepth::Indexed
        } else {
            ColorDepth::Sixteen
        };
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable);
        let ascii = !windows && !locale.is_some_and(|locale| locale.contains("utf"));
        // It ends with the number of the background, among the 16.
        let white = variable("COLORFGBG").is_some_and(|pair| pair.ends_with(";7") || pair.ends_with(";15"));
        Self {
            colors,
            ascii,
            ground: if white { Background::Light } else { Background::Dark },
            palette: Palette::Standard,
        }
    }

    pub(crate) fn with_overrides(self, wishes: ThemeOverrides) -> Self {
        Self {
            colors: wishes.colors.unwrap_or(self.colors),
            ascii: wishes.ascii.unwrap_or(self.ascii),
            ground: wishes.background.unwrap_or(self.ground),
            palette: wishes.palette,
        }
    }

    pub(crate) fn has_color(self) -> bool {
        self.colors != ColorDepth::None
    }

    /// It is always one column wide.
    pub(crate) fn glyph(self, look: &Look) -> char {
        let wanted = look.ascii.filter(|_| self.ascii).unwrap_or(look.glyph);
        if wanted.width() == Some(1) { wanted } else { '?' }
    }

    pub(crate) fn apply(self, buffer: &mut Buffer, converted: &mut ColorCache) {
        let mut background = NIGHT;
        let as_drawn = Self { ascii: false, ..self } == Self::TRUE_COLOR;
        converted.keep_for(self);
        let mut last = None;
        for cell in &mut buffer.content {
            // The last guard: whatever a server sent, no control character reaches the terminal.
            let symbol = cell.symbol();
            let usual = matches!(symbol.as_bytes(), [b' '..=b'~']);
            if !usual && (self.ascii || !text::is_printable(symbol)) {
                cell.set_char(ascii::plain(symbol));
            }
            // The second half of a wide character has no colours, and shows once the first is replaced.
            if cell.bg == Color::Reset {
                cell.set_fg(TEXT).set_bg(background);
            }
            background = cell.bg;
            let (Some(fore), Some(back), false) =
                (color_math::of(cell.fg), color_math::of(cell.bg), as_drawn)
            else {
                continue;
            };
            if !self.has_color() {
                emphasise(cell, fore, back);
            }
            last.take_if(|(pair, _)| *pair != (fore, back));
            let look_up = || {
                (
                    (fore, back),
                    *converted.pairs.entry((fore, back)).or_insert_with(|| self.convert(fore, back)),
                )
            };
            (cell.fg, cell.bg) = last.get_or_insert_with(look_up).1;
        }
    }

    fn convert(self, fore: Shade, back: Shade) -> (Color, Color) {
        let rgb = |[red, green, blue]: Shade| Color::Rgb(red, green, blue);
        let adapt = |shade| palettes::adapt(shade, self.palette, self.ground);
        // What was drawn faint may stay so, but nothing gets much harder to see than it was drawn.
        let wanted = (1.0 + (contrast(fore, back) - 1.0) * 0.9).min(READABLE);
        match self.colors {
            ColorDepth::True => {
                (rgb(set_off(adapt(fore), adapt(back), wanted, |shade| shade)), rgb(adapt(back)))
            }
            ColorDepth::Indexed => {
                let (ground, back) = quantize::indexed(adapt(back));
                let fore = set_off(adapt(fore), back, wanted, |shade| quantize::indexed(shade).1);
                (Color::Indexed(quantize::indexed(fore).0), Color::Indexed(ground))
            }
            ColorDepth::Sixteen => {
                let adapt = |shade| palettes::adapt_hue(shade, self.palette);
                quantize::sixteen(adapt(fore), adapt(back), self.ground)
            }
            ColorDepth::None => (Color::Reset, Color::Reset),
        }
    }
}

/// Without colour, a highlight is in reverse and what is faint is dim.
fn emphasise(cell: &mut Cell, fore: Shade, back: Shade) {
    cell.modifier.set(Modifier::REVERSED, is_highlight(back));
    cell.modifier.set(Modifier::DIM, brightest(fore) < 105 && !is_highlight(back));
}

fn is_highlight(back: Shade) -> bool {
    brightest(back) >= 128
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_environment_decides_colours_glyphs_and_ground() {
        for (environment, colors, ascii, ground) in [
            ("COLORTERM=truecolor LANG=en_GB.UTF-8", ColorDepth::True, false, Background::Dark),
            ("TERM=xterm-kitty COLORFGBG=0;15", ColorDepth::True, true, Background::Light),
            ("TERM=tmux-256color LANG=C.utf8 COLORFGBG=15;0", ColorDepth::Indexed, false, Background::Dark),
            ("TERM=vte-256color COLORFGBG=0;default;7", ColorDepth::Indexed, true, Background::Light),
            ("TERM=xterm LANG=C", ColorDepth::Sixteen, true, Background::Dark),
            (
                "NO_COLOR=1 COLORTERM=truecolor LC_ALL=C LANG=C.UTF-8",
                ColorDepth::None,
                true,
                Background::Dark,
            ),
            ("OS=Windows_NT", ColorDepth::True, false, Background::Dark),
            ("OS=Windows_NT NO_COLOR=1", ColorDepth::None, false, Background::Dark),
            ("NO_COLOR= TERM=xterm", ColorDepth::Sixteen, true, Background::Dark),
        ] {
            let read = |name: &str| {
                environment.split(' ').find_map(|pair| pair.strip_prefix(&format!("{name}="))).map(Into::into)
            };
            let expected = Theme { colors, ascii, ground, palette: Palette::Standard };
            assert_eq!(Theme::detect(read), expected, "{environment}");
        }
    }
}

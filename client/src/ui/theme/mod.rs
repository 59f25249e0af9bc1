//! Screens draw in true colour and Unicode on a dark background. A [`Theme`] then converts the frame
//! to what the terminal supports and the player prefers.

mod adapt_colors;
mod ascii;
pub(crate) mod color_math;
mod quantize;

use std::collections::HashMap;

use color_math::{Srgb, contrast, max_channel, to_srgb, with_contrast};
use foldhash::fast::FixedState;
use protocol::{Look, Rgb, text};
use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthChar;

use super::{NIGHT, TEXT};

/// The lowest contrast ratio that the WCAG accessibility guidelines allow for text.
const READABLE_CONTRAST: f32 = 4.5;
const MAX_CACHED_PAIRS: usize = 6000;
/// Words in `TERM` that imply true colour. `COLORTERM` is not enough, because ssh and sudo often drop it.
const TRUE_COLOR_TERMS: [&str; 6] = ["direct", "kitty", "alacritty", "foot", "wezterm", "ghostty"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub(crate) colors: ColorDepth,
    pub(crate) ascii: bool,
    pub(super) background: Background,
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

/// Caches the (foreground, background) pairs that have already been converted for a theme.
#[derive(Default)]
pub(crate) struct ColorCache {
    theme: Option<Theme>,
    pairs: HashMap<(Srgb, Srgb), (Color, Color), FixedState>,
}

/// The theme settings that the player chose. A field that is `None` keeps the detected value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ThemeOverrides {
    pub colors: Option<ColorDepth>,
    pub ascii: Option<bool>,
    pub background: Option<Background>,
    pub palette: Palette,
}

impl From<Theme> for ThemeOverrides {
    fn from(Theme { colors, ascii, background, palette }: Theme) -> Self {
        Self { colors: Some(colors), ascii: Some(ascii), background: Some(background), palette }
    }
}

impl Theme {
    pub(crate) const TRUE_COLOR: Self = Self {
        colors: ColorDepth::True,
        ascii: false,
        background: Background::Dark,
        palette: Palette::Standard,
    };

    pub fn detect(get_env: impl Fn(&str) -> Option<String>) -> Self {
        let variable =
            |name: &str| get_env(name).filter(|value| !value.is_empty()).map(|value| value.to_lowercase());
        let term = variable("TERM").unwrap_or_default();
        // `cfg!(windows)` would be wrong for an ssh guest, whose system may differ from the server's.
        let windows = variable("OS").is_some_and(|system| system == "windows_nt");
        // GNU screen 4 has no true colour, but passes on the `COLORTERM` of the terminal that it runs in.
        let is_gnu_screen =
            variable("STY").is_some() || term.starts_with("screen") && variable("TMUX").is_none();
        let colors = if variable("NO_COLOR").is_some() || term.starts_with("vt") && !term.starts_with("vte") {
            ColorDepth::None
        } else if is_gnu_screen && (variable("COLORTERM").is_some() || term.contains("256")) {
            ColorDepth::Indexed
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
        // `COLORFGBG` ends with the background's ANSI colour number. 7 and 15 are white.
        let is_light =
            variable("COLORFGBG").is_some_and(|pair| pair.ends_with(";7") || pair.ends_with(";15"));
        let background = if is_light { Background::Light } else { Background::Dark };
        Self { colors, ascii, background, palette: Palette::Standard }
    }

    pub(crate) fn with_overrides(self, overrides: ThemeOverrides) -> Self {
        Self {
            colors: overrides.colors.unwrap_or(self.colors),
            ascii: overrides.ascii.unwrap_or(self.ascii),
            background: overrides.background.unwrap_or(self.background),
            palette: overrides.palette,
        }
    }

    pub(crate) fn has_color(self) -> bool {
        self.colors != ColorDepth::None
    }

    /// Whether a dim background can be told from none.
    pub(crate) fn has_shades(self) -> bool {
        matches!(self.colors, ColorDepth::True | ColorDepth::Indexed)
    }

    pub(crate) fn glyph(self, look: &Look) -> char {
        let glyph = look.ascii.filter(|_| self.ascii).unwrap_or(look.glyph);
        if glyph.width() == Some(1) { glyph } else { '?' }
    }

    pub(crate) fn apply(self, buffer: &mut Buffer, cache: &mut ColorCache) {
        let mut previous_bg = NIGHT;
        let keeps_colors = Self { ascii: false, ..self } == Self::TRUE_COLOR;
        if cache.theme.replace(self) != Some(self) || cache.pairs.len() > MAX_CACHED_PAIRS {
            cache.pairs.clear();
        }
        let mut previous = None;
        for cell in &mut buffer.content {
            // No control character may reach the terminal, whatever a server sent.
            let symbol = cell.symbol();
            let is_plain_ascii = matches!(symbol.as_bytes(), [b' '..=b'~']);
            if !is_plain_ascii && (self.ascii || !text::is_printable(symbol)) {
                cell.set_char(ascii::fallback(symbol));
            }
            // ratatui leaves the second cell of a wide character uncoloured. That cell becomes visible if
            // the character is replaced by ASCII, so give it the first cell's background.
            if cell.bg == Color::Reset {
                cell.set_fg(TEXT).set_bg(previous_bg);
            }
            previous_bg = cell.bg;
            let Some((fg, bg)) = to_srgb(cell.fg).zip(to_srgb(cell.bg)).filter(|_| !keeps_colors) else {
                continue;
            };
            if !self.has_color() {
                cell.modifier.set(Modifier::REVERSED, is_highlight(bg));
                cell.modifier.set(Modifier::DIM, max_channel(fg) < 105 && !is_highlight(bg));
            }
            // Reuse the previous cell's result if the colours match, to skip the cache lookup.
            previous.take_if(|(drawn, _)| *drawn != (fg, bg));
            let look_up = || ((fg, bg), *cache.pairs.entry((fg, bg)).or_insert_with(|| self.convert(fg, bg)));
            (cell.fg, cell.bg) = previous.get_or_insert_with(look_up).1;
        }
    }

    pub(crate) fn on_dark(self) -> Self {
        Self { background: Background::Dark, ..self }
    }

    pub(crate) fn adapted(self, color: Color) -> Rgb {
        let [red, green, blue] = self.adapt(to_srgb(color).unwrap_or_default());
        Rgb(red, green, blue)
    }

    /// The adapted colour, made lighter or darker if text in it would be hard to read on `background`.
    pub(crate) fn readable_on(self, color: Color, background: Color) -> Rgb {
        let [fg, bg] = [color, background].map(|it| self.adapt(to_srgb(it).unwrap_or_default()));
        let [red, green, blue] = with_contrast(fg, bg, READABLE_CONTRAST, |color| color);
        Rgb(red, green, blue)
    }

    fn adapt(self, color: Srgb) -> Srgb {
        adapt_colors::adapt(color, self.palette, self.background)
    }

    fn convert(self, fg: Srgb, bg: Srgb) -> (Color, Color) {
        let rgb = |[red, green, blue]: Srgb| Color::Rgb(red, green, blue);
        let adapt = |color| self.adapt(color);
        // Require about 90% of the original contrast, but never more than readable text needs.
        let min = (1.0 + (contrast(fg, bg) - 1.0) * 0.9).min(READABLE_CONTRAST);
        match self.colors {
            ColorDepth::True => {
                (rgb(with_contrast(adapt(fg), adapt(bg), min, |color| color)), rgb(adapt(bg)))
            }
            ColorDepth::Indexed => {
                let (bg_index, bg) = quantize::indexed(adapt(bg));
                let fg = with_contrast(adapt(fg), bg, min, |color| quantize::indexed(color).1);
                (Color::Indexed(quantize::indexed(fg).0), Color::Indexed(bg_index))
            }
            ColorDepth::Sixteen => {
                // 16 colours are too few for the colour-blind palette, so only shift greens towards blue.
                let is_color_blind = self.palette == Palette::ColorBlind;
                let adapt = |color| if is_color_blind { adapt_colors::without_green(color) } else { color };
                quantize::sixteen(adapt(fg), adapt(bg), self.background)
            }
            ColorDepth::None => (Color::Reset, Color::Reset),
        }
    }
}

fn is_highlight(bg: Srgb) -> bool {
    max_channel(bg) >= 128
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_environment_decides_colours_glyphs_and_background() {
        for (environment, colors, ascii, background) in [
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
            ("TERM=screen COLORTERM=truecolor", ColorDepth::Indexed, true, Background::Dark),
            ("TERM=screen.xterm-kitty COLORTERM=truecolor", ColorDepth::Indexed, true, Background::Dark),
            (
                "TERM=xterm-256color COLORTERM=truecolor STY=1.pts",
                ColorDepth::Indexed,
                true,
                Background::Dark,
            ),
            ("TERM=screen-256color COLORTERM=truecolor TMUX=/t", ColorDepth::True, true, Background::Dark),
            ("OS=Windows_NT", ColorDepth::True, false, Background::Dark),
            ("OS=Windows_NT NO_COLOR=1", ColorDepth::None, false, Background::Dark),
            ("NO_COLOR= TERM=xterm", ColorDepth::Sixteen, true, Background::Dark),
        ] {
            let read = |name: &str| {
                environment.split(' ').find_map(|pair| pair.strip_prefix(&format!("{name}="))).map(Into::into)
            };
            let expected = Theme { colors, ascii, background, palette: Palette::Standard };
            assert_eq!(Theme::detect(read), expected, "{environment}");
        }
    }
}

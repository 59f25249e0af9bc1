use protocol::Rgb;
use ratatui::style::Color;

pub(crate) const NIGHT: Color = Color::Rgb(12, 10, 10);
pub(crate) const TEXT: Color = Color::Rgb(220, 210, 190);
pub(crate) const FAINT: Color = Color::Rgb(135, 128, 120);
/// The accent colour, for titles, keys and the selection.
pub(crate) const FLAME: Color = Color::Rgb(255, 180, 70);
pub(crate) const HARM: Color = Color::Rgb(255, 105, 90);
pub(crate) const GOOD: Color = Color::Rgb(130, 220, 120);
/// Rules between panels, and the empty part of a bar.
pub(crate) const RULE: Color = Color::Rgb(84, 68, 52);
/// The background of the game screen's top line, when it shows nothing urgent.
pub(crate) const BANNER: Color = Color::Rgb(40, 32, 26);
/// An elite's glyph and background. Light on dark, unlike the player's hero, but reversed if there is no colour.
pub(crate) const ELITE: (Color, Color) = (Color::Rgb(255, 255, 255), Color::Rgb(140, 40, 200));
pub(crate) const HERO_COLORS: [Color; 8] = [
    Color::Rgb(255, 220, 90),
    Color::Rgb(90, 210, 255),
    Color::Rgb(255, 130, 220),
    Color::Rgb(140, 255, 140),
    Color::Rgb(255, 255, 255),
    Color::Rgb(130, 140, 255),
    Color::Rgb(255, 120, 90),
    Color::Rgb(90, 230, 200),
];

pub(crate) fn color(Rgb(red, green, blue): Rgb) -> Color {
    Color::Rgb(red, green, blue)
}

pub(crate) fn hero_color(seat: u8) -> Color {
    HERO_COLORS[usize::from(seat) % HERO_COLORS.len()]
}

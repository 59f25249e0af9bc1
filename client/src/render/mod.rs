//! Draws a `MapScene` in a terminal, as glyphs and colours.

mod animations;
mod camera;
mod edge_labels;
mod highlights;
mod intentions;
mod lighting;
pub(crate) mod map;
mod map_canvas;
pub(crate) mod overview;
pub(crate) mod viewport;

use protocol::{Hero, HeroState, Id};
use ratatui::style::Color;

use crate::ui::{self, HARM, Theme};

/// Without colour, friends are shown by their seat numbers.
pub(crate) fn hero_glyph(hero: &Hero, me: Id, theme: Theme) -> char {
    match hero.state {
        HeroState::Down => '&',
        _ if theme.has_color() || hero.id == me => '@',
        _ => char::from_digit(u32::from(hero.seat) + 1, 10).unwrap_or('@'),
    }
}

fn hero_glyph_color(hero: &Hero) -> Color {
    if hero.state == HeroState::Down { HARM } else { ui::hero_color(hero.seat) }
}

//! Terminals with 256 colours, or 16.

use ratatui::style::Color::{self, *};

use super::color_math::{Shade, brightest};
use super::{Background, is_highlight};

const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];

/// The nearest of xterm's colour cube and its ramp of greys, by its number and as it looks.
pub(super) fn indexed(shade: Shade) -> (u8, Shade) {
    let steps = shade
        .map(|value| (0..6).min_by_key(|&step| LEVELS[usize::from(step)].abs_diff(value)).unwrap_or(0_u8));
    let cube = (16 + 36 * steps[0] + 6 * steps[1] + steps[2], steps.map(|step| LEVELS[usize::from(step)]));
    let mean = shade.into_iter().map(u16::from).sum::<u16>() / 3;
    let step = (mean.saturating_sub(3) / 10).min(23) as u8;
    let grey = (232 + step, [8 + 10 * step; 3]);
    let error = |other: Shade| (0..3).map(|i| u32::from(shade[i].abs_diff(other[i])).pow(2)).sum::<u32>();
    if error(grey.1) < error(cube.1) { grey } else { cube }
}

/// Only hues that can be read on their ground are used, and only a highlight keeps a ground of its own.
pub(super) fn sixteen(fore: Shade, back: Shade, ground: Background) -> (Color, Color) {
    const DIM: [Color; 8] = [DarkGray, Red, Green, Yellow, LightBlue, Magenta, Cyan, Gray];
    const BRIGHT: [Color; 8] =
        [DarkGray, LightRed, LightGreen, LightYellow, LightBlue, LightMagenta, LightCyan, White];
    // Yellow, green and cyan vanish on white, so their neighbours stand in.
    const ON_WHITE: [Color; 8] = [DarkGray, Red, Blue, Magenta, Blue, Magenta, LightBlue, Black];
    let on_black = |shade| if brightest(shade) < 210 { DIM[hue(shade)] } else { BRIGHT[hue(shade)] };
    match (ground, is_highlight(back)) {
        (Background::Dark, false) => (on_black(fore), Black),
        (Background::Light, false) if hue(fore) == GREY && brightest(fore) < 160 => (DarkGray, White),
        (Background::Light, false) => (ON_WHITE[hue(fore)], White),
        (Background::Light, true) if hue(back) == GREY => (White, Black),
        (_, true) if on_black(back) == Red => (White, Red),
        (_, true) => (Black, on_black(back)),
    }
}

const GREY: usize = 7;

/// A bit each for red, green and blue. What is too dark to have a hue has none of them.
fn hue(shade: Shade) -> usize {
    let top = brightest(shade);
    let [red, green, blue] = shade.map(|value| usize::from(u32::from(value) * 10 >= u32::from(top) * 6));
    match (red | green << 1 | blue << 2, top) {
        (GREY, ..105) | (_, ..70) => 0,
        (hue, _) => hue,
    }
}

use ratatui::style::Color::{self, *};

use super::color_math::{Srgb, max_channel};
use super::{Background, is_highlight};

const CUBE_LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];

/// The index and value of the nearest colour in xterm's colour cube or grey ramp.
pub(super) fn indexed(color: Srgb) -> (u8, Srgb) {
    let steps = color.map(|value| {
        (0..6).min_by_key(|&step| CUBE_LEVELS[usize::from(step)].abs_diff(value)).unwrap_or(0_u8)
    });
    let cube =
        (16 + 36 * steps[0] + 6 * steps[1] + steps[2], steps.map(|step| CUBE_LEVELS[usize::from(step)]));
    let mean = color.into_iter().map(u16::from).sum::<u16>() / 3;
    let step = (mean.saturating_sub(3) / 10).min(23) as u8;
    let grey = (232 + step, [8 + 10 * step; 3]);
    let error = |other: Srgb| (0..3).map(|i| u32::from(color[i].abs_diff(other[i])).pow(2)).sum::<u32>();
    if error(grey.1) < error(cube.1) { grey } else { cube }
}

/// Picks a readable (foreground, background) pair from the 16 ANSI colours. A dim `bg` loses its hue.
pub(super) fn sixteen(fg: Srgb, bg: Srgb, background: Background) -> (Color, Color) {
    const DIM: [Color; 8] = [DarkGray, Red, Green, Yellow, LightBlue, Magenta, Cyan, Gray];
    const BRIGHT: [Color; 8] =
        [DarkGray, LightRed, LightGreen, LightYellow, LightBlue, LightMagenta, LightCyan, White];
    // Yellow, green and cyan are unreadable on white, so darker colours replace them.
    const ON_WHITE: [Color; 8] = [DarkGray, Red, Blue, Magenta, Blue, Magenta, LightBlue, Black];
    let on_black = |color| if max_channel(color) < 210 { DIM[hue(color)] } else { BRIGHT[hue(color)] };
    match (background, is_highlight(bg)) {
        (Background::Dark, false) => (on_black(fg), Black),
        (Background::Light, false) if hue(fg) == GREY && max_channel(fg) < 160 => (DarkGray, White),
        (Background::Light, false) => (ON_WHITE[hue(fg)], White),
        (Background::Light, true) if hue(bg) == GREY => (White, Black),
        (_, true) if on_black(bg) == Red => (White, Red),
        (_, true) => (Black, on_black(bg)),
    }
}

const GREY: usize = 7;

/// Returns an ANSI colour number, 0 to 7.
fn hue(color: Srgb) -> usize {
    let max = max_channel(color);
    let [red, green, blue] = color.map(|value| usize::from(u32::from(value) * 10 >= u32::from(max) * 6));
    match (red | green << 1 | blue << 2, max) {
        (GREY, ..105) | (_, ..70) => 0,
        (hue, _) => hue,
    }
}

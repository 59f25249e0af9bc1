//! Colours as the eye judges them.

use oklab::{Oklab, oklab_to_srgb, srgb_to_oklab};
use ratatui::style::Color;

/// Red, green and blue.
pub(crate) type Shade = [u8; 3];

pub(crate) fn of(color: Color) -> Option<Shade> {
    if let Color::Rgb(red, green, blue) = color { Some([red, green, blue]) } else { None }
}

pub(crate) fn perceived(shade: Shade) -> Oklab {
    srgb_to_oklab(shade.into())
}

pub(super) fn from_perceived(color: Oklab) -> Shade {
    oklab_to_srgb(color).into()
}

/// The ratio that WCAG defines: from 1 for equals to 21 for black and white.
pub(crate) fn contrast(one: Shade, other: Shade) -> f32 {
    let [one, other] = [one, other].map(|shade| luminance(shade) + 0.05);
    one.max(other) / one.min(other)
}

fn luminance(shade: Shade) -> f32 {
    let [red, green, blue] = linear(shade);
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/// The amount of light in each channel, from 0 to 1.
pub(crate) fn linear(shade: Shade) -> [f32; 3] {
    shade.map(|value| match f32::from(value) / 255.0 {
        value if value <= 0.04045 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    })
}

pub(super) fn brightest([red, green, blue]: Shade) -> u8 {
    red.max(green).max(blue)
}

/// Moves a glyph's colour away from its ground's until, as `shown` will show it, it has this contrast.
pub(super) fn set_off(fore: Shade, back: Shade, wanted: f32, shown: impl Fn(Shade) -> Shade) -> Shade {
    const STEPS: u16 = 16;
    let (black, white) = ([0; 3], [255; 3]);
    let own_side = if luminance(fore) > luminance(back) { white } else { black };
    let far = if contrast(own_side, back) >= wanted { own_side } else { own_side.map(|value| !value) };
    let towards = |step: u16| -> Shade {
        [0, 1, 2].map(|i| ((u16::from(fore[i]) * (STEPS - step) + u16::from(far[i]) * step) / STEPS) as u8)
    };
    (0..STEPS).map(|step| shown(towards(step))).find(|&shade| contrast(shade, back) >= wanted).unwrap_or(far)
}

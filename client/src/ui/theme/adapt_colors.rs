use oklab::{Oklab, oklab_to_srgb, srgb_to_oklab};

use super::color_math::{Srgb, to_srgb};
use super::{Background, Palette};
use crate::ui::{GOOD, HARM, HERO_COLORS};

/// Colour-blind replacements for `HARM`, `GOOD` and `HERO_COLORS`. All are among xterm's 256 colours, so that
/// they stay distinct on a 256-colour terminal.
#[rustfmt::skip]
const SAFE_ON_DARK: [Srgb; 10] = [
    [215, 95, 0], [95, 175, 255],
    [255, 255, 0], [175, 215, 255], [135, 95, 255], [215, 215, 135],
    [255, 255, 255], [0, 135, 175], [255, 135, 0], [168, 168, 168],
];
#[rustfmt::skip]
const SAFE_ON_LIGHT: [Srgb; 10] = [
    [215, 0, 0], [0, 95, 255],
    [135, 0, 0], [0, 0, 215], [95, 0, 135], [95, 95, 175],
    [28, 28, 28], [0, 0, 95], [108, 108, 108], [68, 68, 68],
];

/// Converts a colour's lightness for use on a light background. Each row is (original lightness, new
/// lightness of a grey, new lightness of a vivid colour). Vivid colours stay lighter to keep their hue.
const LIGHTNESS_CURVE: [(f32, f32, f32); 6] = [
    (0.0, 1.0, 1.0),
    (0.15, 0.985, 0.985),
    (0.33, 0.87, 0.87),
    (0.6, 0.52, 0.52),
    (0.86, 0.28, 0.53),
    (1.0, 0.15, 0.5),
];
/// The Oklab chroma at which a colour counts as fully vivid.
const VIVID_CHROMA: f32 = 0.11;

pub(super) fn adapt(color: Srgb, palette: Palette, background: Background) -> Srgb {
    match (palette, background) {
        (Palette::Standard, Background::Dark) => color,
        (Palette::Standard, Background::Light) => invert_lightness(color),
        (Palette::ColorBlind, Background::Dark) => {
            safe_color(color, SAFE_ON_DARK).unwrap_or_else(|| without_green(color))
        }
        (Palette::ColorBlind, Background::Light) => {
            safe_color(color, SAFE_ON_LIGHT).unwrap_or_else(|| invert_lightness(without_green(color)))
        }
    }
}

fn safe_color(color: Srgb, replacements: [Srgb; 10]) -> Option<Srgb> {
    let meaningful = [HARM, GOOD].into_iter().chain(HERO_COLORS);
    meaningful.zip(replacements).find(|&(named, _)| to_srgb(named) == Some(color)).map(|(_, safe)| safe)
}

/// Shifts greens towards blue, so that they cannot be confused with red or yellow.
pub(super) fn without_green(color: Srgb) -> Srgb {
    let lab = srgb_to_oklab(color.into());
    let greenness = (-lab.a - 0.03).max(0.0);
    oklab_to_srgb(Oklab { b: lab.b.min((lab.b - 2.0 * greenness).max(-0.08)), ..lab }).into()
}

fn invert_lightness(color: Srgb) -> Srgb {
    let lab = srgb_to_oklab(color.into());
    let mix = |from: f32, to: f32, share: f32| from + (to - from) * share.clamp(0.0, 1.0);
    let above =
        LIGHTNESS_CURVE.partition_point(|&(dark, ..)| dark < lab.l).clamp(1, LIGHTNESS_CURVE.len() - 1);
    let (low, high) = (LIGHTNESS_CURVE[above - 1], LIGHTNESS_CURVE[above]);
    let share = (lab.l - low.0) / (high.0 - low.0);
    let vividness = lab.a.hypot(lab.b) / VIVID_CHROMA;
    let l = mix(mix(low.1, high.1, share), mix(low.2, high.2, share), vividness * vividness);
    oklab_to_srgb(Oklab { l, ..lab }).into()
}

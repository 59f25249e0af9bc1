//! Other colours for other eyes: a light ground, and a palette with no red against green.

use oklab::Oklab;

use super::color_math;
use super::color_math::{Shade, from_perceived, perceived};
use super::{Background, Palette};
use crate::ui::{GOOD, HARM, HERO_COLORS};

/// Harm, good and the eight heroes, as far apart as lightness and blue against yellow can put them.
/// All are among xterm's 256, so that they stay apart there.
#[rustfmt::skip]
const SAFE_ON_DARK: [Shade; 10] = [
    [215, 95, 0], [95, 175, 255],
    [255, 255, 0], [175, 215, 255], [135, 95, 255], [215, 215, 135],
    [255, 255, 255], [0, 135, 175], [255, 135, 0], [168, 168, 168],
];
#[rustfmt::skip]
const SAFE_ON_LIGHT: [Shade; 10] = [
    [215, 0, 0], [0, 95, 255],
    [135, 0, 0], [0, 0, 215], [95, 0, 135], [95, 95, 175],
    [28, 28, 28], [0, 0, 95], [108, 108, 108], [68, 68, 68],
];

/// Lightness on a dark ground, and what it becomes on a light one: for a grey, and for a vivid colour,
/// which would lose its hue if it went as dark.
const DAYLIGHT: [(f32, f32, f32); 6] = [
    (0.0, 1.0, 1.0),
    (0.15, 0.985, 0.985),
    (0.33, 0.87, 0.87),
    (0.6, 0.52, 0.52),
    (0.86, 0.28, 0.53),
    (1.0, 0.15, 0.5),
];
/// The chroma from which a colour counts as wholly vivid.
const VIVID: f32 = 0.11;

pub(super) fn adapt(shade: Shade, palette: Palette, ground: Background) -> Shade {
    match (palette, ground) {
        (Palette::Standard, Background::Dark) => shade,
        (Palette::Standard, Background::Light) => by_day(shade),
        (Palette::ColorBlind, Background::Dark) => {
            safe(shade, SAFE_ON_DARK).unwrap_or_else(|| without_green(shade))
        }
        (Palette::ColorBlind, Background::Light) => {
            safe(shade, SAFE_ON_LIGHT).unwrap_or_else(|| by_day(without_green(shade)))
        }
    }
}

fn safe(shade: Shade, stand_ins: [Shade; 10]) -> Option<Shade> {
    let meaningful = [HARM, GOOD].into_iter().chain(HERO_COLORS);
    meaningful.zip(stand_ins).find(|&(color, _)| color_math::of(color) == Some(shade)).map(|(_, safe)| safe)
}

/// The greener a colour, the further it goes towards blue, where no red or yellow can be taken for it.
fn without_green(shade: Shade) -> Shade {
    let color = perceived(shade);
    let greenness = (-color.a - 0.03).max(0.0);
    from_perceived(Oklab { b: color.b.min((color.b - 2.0 * greenness).max(-0.08)), ..color })
}

/// Turns lightness over and keeps the hue, so that what stood out of the dark stands out of the light.
fn by_day(shade: Shade) -> Shade {
    let color = perceived(shade);
    let mix = |from: f32, to: f32, share: f32| from + (to - from) * share.clamp(0.0, 1.0);
    let above = DAYLIGHT.partition_point(|&(dark, ..)| dark < color.l).clamp(1, DAYLIGHT.len() - 1);
    let (low, high) = (DAYLIGHT[above - 1], DAYLIGHT[above]);
    let share = (color.l - low.0) / (high.0 - low.0);
    let vividness = color.a.hypot(color.b) / VIVID;
    let l = mix(mix(low.1, high.1, share), mix(low.2, high.2, share), vividness * vividness);
    from_perceived(Oklab { l, ..color })
}

/// For 16 colours, which have too few shades for the safe ones.
pub(super) fn adapt_hue(shade: Shade, palette: Palette) -> Shade {
    match palette {
        Palette::Standard => shade,
        Palette::ColorBlind => without_green(shade),
    }
}

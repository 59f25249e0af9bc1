use ratatui::style::Color;

pub(crate) type Srgb = [u8; 3];

pub(crate) fn to_srgb(color: Color) -> Option<Srgb> {
    if let Color::Rgb(red, green, blue) = color { Some([red, green, blue]) } else { None }
}

/// The WCAG contrast ratio: from 1 for equal colours to 21 for black and white.
pub(crate) fn contrast(one: Srgb, other: Srgb) -> f32 {
    let [one, other] = [one, other].map(|color| luminance(color) + 0.05);
    one.max(other) / one.min(other)
}

fn luminance(color: Srgb) -> f32 {
    let [red, green, blue] = linear(color);
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/// Converts from sRGB to linear light, from 0 to 1 in each channel.
pub(crate) fn linear(color: Srgb) -> [f32; 3] {
    color.map(|value| match f32::from(value) / 255.0 {
        value if value <= 0.04045 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    })
}

pub(super) fn max_channel([red, green, blue]: Srgb) -> u8 {
    red.max(green).max(blue)
}

/// Moves `fg` towards black or white until `quantize(fg)` has a contrast of `min` with `bg`.
pub(super) fn with_contrast(fg: Srgb, bg: Srgb, min: f32, quantize: impl Fn(Srgb) -> Srgb) -> Srgb {
    const STEPS: u16 = 16;
    let (black, white) = ([0; 3], [255; 3]);
    let nearer = if luminance(fg) > luminance(bg) { white } else { black };
    let target = if contrast(nearer, bg) >= min { nearer } else { nearer.map(|value| !value) };
    let towards = |step: u16| -> Srgb {
        [0, 1, 2].map(|i| ((u16::from(fg[i]) * (STEPS - step) + u16::from(target[i]) * step) / STEPS) as u8)
    };
    (0..STEPS).map(|step| quantize(towards(step))).find(|&color| contrast(color, bg) >= min).unwrap_or(target)
}

//! The colours of a cell: warm in torchlight, and cold when out of sight.
//!
//! Torchlight and texture come in a few steps. A terminal is sent only the cells whose colours change, and a
//! smooth torch would change them all whenever the hero moves.

use std::array::from_fn;

use protocol::{Look, Pos, Rgb, TileFacts};
use ratatui::style::Color;

use crate::map_scene::light::Light;

/// Red, green and blue: either a colour, or a light's multipliers for the colour that it falls on.
type Channels = [f32; 3];

const GROUND_AMBIENT: Channels = [0.62, 0.58, 0.60];
/// The base light on glyphs. It exceeds `GROUND_AMBIENT`, so that glyphs far from a torch are readable.
const GLYPH_AMBIENT: Channels = [0.76, 0.72, 0.72];
const TORCH: Channels = [0.95, 0.60, 0.16];
const REMEMBERED: Channels = [0.36, 0.40, 0.66];
/// How much of a light's colour is added to the ground, so that even black ground looks lit near a fire.
const HAZE: f32 = 34.0;
const TORCH_STEPS: u8 = 4;
/// The factors by which the ground's brightness varies from cell to cell.
const TEXTURE: [f32; 3] = [0.91, 1.0, 1.09];
/// The highest RGB value of a background. On a terminal with few colours, more would look like a highlight.
const MAX_BG: f32 = 127.0;
/// The highest RGB value of ordinary ground. On a 256-colour terminal, more would look blotchy.
const MAX_PLAIN_BG: f32 = 86.0;

pub(super) fn lit_colors(
    Light { torch, glow }: Light,
    pos: Pos,
    look: &Look,
    tile: &TileFacts,
) -> (Color, Color) {
    // A glow keeps every level: it seldom moves, and coarse steps in each channel would change its hue.
    let (torch, glow) = (in_steps(torch, TORCH_STEPS), glow.map(|level| in_steps(level, Light::FULL)));
    // Dim the torchlight where a coloured glow is strong, or it would wash out the glow's colour.
    let light: Channels = from_fn(|i| TORCH[i] * torch * (1.0 - peak(glow) / 2.0) + glow[i]);
    let (fg, bg, texture) = (channels(look.color), channels(tile.background), texture(pos));
    let bg = from_fn(|i| (bg[i] * (GROUND_AMBIENT[i] + light[i] * 0.45) + HAZE * light[i]) * texture);
    // Tiles that the player must recognise keep their glyph's colour in any light.
    let is_special = look.light > 0 || tile.harmful || tile.stairs || tile.usable;
    let fg = if is_special { fg } else { from_fn(|i| fg[i] * (GLYPH_AMBIENT[i] + light[i] * 0.75)) };
    (scale_down_to(255.0, fg), scale_down_to(if is_special { MAX_BG } else { MAX_PLAIN_BG }, bg))
}

pub(super) fn remembered_colors(pos: Pos, tile: &TileFacts) -> (Color, Color) {
    let (bg, texture) = (channels(tile.background), texture(pos));
    let grey = bg.iter().sum::<f32>() / 3.0;
    let bg = from_fn(|i| 4.0 + (grey * 0.7 + bg[i] * 0.3) * REMEMBERED[i] * texture);
    (scaled(tile.remembered, 1.1), scale_down_to(MAX_BG, bg))
}

pub(super) fn scaled(color: Rgb, brightness: f32) -> Color {
    scale_down_to(255.0, channels(color).map(|value| value * brightness))
}

/// Scales `color` so that its strongest channel equals `level`, which keeps its hue.
pub(super) fn with_peak(color: Rgb, level: f32) -> Color {
    let color = channels(color).map(|value| value.max(1.0));
    scale_down_to(255.0, color.map(|value| value * level / peak(color)))
}

/// A light's level as a strength from 0 to 1, rounded to one of `steps` equal steps.
fn in_steps(level: u8, steps: u8) -> f32 {
    f32::from((level * steps + Light::FULL / 2) / Light::FULL) / f32::from(steps)
}

/// A brightness factor near 1 that varies from cell to cell. It depends only on `pos`, so it never flickers.
fn texture(pos: Pos) -> f32 {
    let hash = (pos.x as u32).wrapping_mul(0x9e37_79b1) ^ (pos.y as u32).wrapping_mul(0x85eb_ca6b);
    let noise = (hash ^ hash >> 15).wrapping_mul(0x2c1b_3c6d) >> 24;
    TEXTURE[noise as usize % TEXTURE.len()]
}

fn scale_down_to(max: f32, color: Channels) -> Color {
    let [red, green, blue] = color.map(|value| (value * (max / peak(color)).min(1.0)) as u8);
    Color::Rgb(red, green, blue)
}

fn channels(Rgb(red, green, blue): Rgb) -> Channels {
    [red, green, blue].map(f32::from)
}

fn peak(color: Channels) -> f32 {
    color.into_iter().fold(0.0, f32::max)
}

//! Tests that in every theme text is readable, and colours with different meanings look different.

use oklab::{Oklab, linear_srgb_to_oklab};
use ratatui::style::Color;

use super::*;
use crate::ui::color_math::{self, Srgb, contrast};
use crate::ui::{
    Background, ColorDepth, FAINT, FLAME, GOOD, HARM, HERO_COLORS, NIGHT, Palette, TEXT, ThemeOverrides,
};

/// A matrix that simulates a kind of colour vision.
type Vision = [[f32; 3]; 3];

const NORMAL: Vision = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// Simulates green-blindness. The colour blindness matrices are from Machado, Oliveira and Fernandes (2009).
const DEUTERANOPIA: Vision = [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]];
const PROTANOPIA: Vision = [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]];
/// How far apart two colours must be in the Oklab colour space, where about 0.02 is just noticeable.
const MIN_DISTANCE: f32 = 0.08;

fn themes(colors: &[ColorDepth], palettes: &[Palette]) -> Vec<Theme> {
    let mut themes = Vec::new();
    for background in [Background::Dark, Background::Light].map(Some) {
        for (&colors, &palette) in
            colors.iter().flat_map(|colors| palettes.iter().map(move |palette| (colors, palette)))
        {
            let overrides = ThemeOverrides { colors: Some(colors), ascii: Some(false), background, palette };
            themes.push(Theme::detect(|_| None).with_overrides(overrides));
        }
    }
    themes
}

fn xterm_rgb(color: Color) -> Srgb {
    match color {
        Color::Indexed(grey @ 232..) => [8 + 10 * (grey - 232); 3],
        Color::Indexed(cube) => {
            [36, 6, 1].map(|unit| [0, 95, 135, 175, 215, 255][usize::from((cube - 16) / unit % 6)])
        }
        Color::Black => [0, 0, 0],
        Color::Red => [205, 0, 0],
        Color::Green => [0, 205, 0],
        Color::Yellow => [205, 205, 0],
        Color::Blue => [0, 0, 238],
        Color::Magenta => [205, 0, 205],
        Color::Cyan => [0, 205, 205],
        Color::Gray => [229, 229, 229],
        Color::DarkGray => [127, 127, 127],
        Color::LightRed => [255, 0, 0],
        Color::LightGreen => [0, 255, 0],
        Color::LightYellow => [255, 255, 0],
        Color::LightBlue => [92, 92, 255],
        Color::LightMagenta => [255, 0, 255],
        Color::LightCyan => [0, 255, 255],
        Color::White => [255, 255, 255],
        other => color_math::to_srgb(other).unwrap(),
    }
}

fn themed(theme: Theme, fg: Color, bg: Color) -> (Srgb, Srgb) {
    let mut picture = Buffer::with_lines(["a"]);
    picture.content[0].set_fg(fg).set_bg(bg);
    theme.apply(&mut picture, &mut Default::default());
    (xterm_rgb(picture.content[0].fg), xterm_rgb(picture.content[0].bg))
}

/// The smallest Oklab distance between any two of the harm, good and hero colours, as seen with `vision`.
fn min_distance(theme: Theme, vision: Vision) -> f32 {
    let simulate = |color| -> Oklab {
        let light = color_math::linear(themed(theme, color, NIGHT).0);
        linear_srgb_to_oklab(
            vision.map(|row| (0..3).map(|i| row[i] * light[i]).sum::<f32>().clamp(0.0, 1.0)).into(),
        )
    };
    let colors: Vec<_> = [HARM, GOOD].into_iter().chain(HERO_COLORS).map(simulate).collect();
    let pairs =
        colors.iter().enumerate().flat_map(|(i, one)| colors[..i].iter().map(move |other| (one, other)));
    pairs
        .map(|(one, other)| (one.l - other.l).hypot(one.a - other.a).hypot(one.b - other.b))
        .fold(1.0, f32::min)
}

#[test]
fn the_colour_blind_palette_keeps_harm_good_and_eight_heroes_apart() {
    for theme in themes(&[ColorDepth::True, ColorDepth::Indexed], &[Palette::ColorBlind]) {
        for vision in [NORMAL, DEUTERANOPIA, PROTANOPIA] {
            assert!(
                min_distance(theme, vision) >= MIN_DISTANCE,
                "{theme:?}, {vision:?}: {}",
                min_distance(theme, vision)
            );
        }
    }
    assert!(min_distance(themes(&[ColorDepth::True], &[Palette::Standard])[0], DEUTERANOPIA) < MIN_DISTANCE);
}

#[test]
fn with_16_colours_the_colour_blind_palette_has_no_green() {
    for theme in themes(&[ColorDepth::Sixteen], &[Palette::ColorBlind]) {
        let ([.., good_blue], [.., harm_blue]) = (themed(theme, GOOD, NIGHT).0, themed(theme, HARM, NIGHT).0);
        assert!(good_blue > 200 && harm_blue == 0, "{theme:?}");
    }
}

#[test]
fn text_and_highlights_can_be_read_in_every_theme() {
    let palettes = [Palette::Standard, Palette::ColorBlind];
    for theme in themes(&[ColorDepth::True, ColorDepth::Indexed, ColorDepth::Sixteen], &palettes) {
        // Accept less contrast with 16 colours, because xterm's built-in red and grey cannot reach 4.5.
        let min = if theme.colors == ColorDepth::Sixteen { 3.5 } else { 4.5 };
        for color in [TEXT, FAINT, FLAME, HARM, GOOD].into_iter().chain(HERO_COLORS) {
            for (fg, bg) in [themed(theme, color, NIGHT), themed(theme, NIGHT, color)] {
                assert!(contrast(fg, bg) >= min, "{theme:?}, {color}: {fg:?} on {bg:?}");
            }
        }
    }
}

#[test]
fn on_every_screen_what_was_drawn_readable_stays_so() {
    let themes = themes(
        &[ColorDepth::True, ColorDepth::Indexed, ColorDepth::Sixteen],
        &[Palette::Standard, Palette::ColorBlind],
    );
    for (name, client) in every_screen(TRUE_COLOUR, &room()) {
        let drawn = client.render(80, 24);
        for theme in &themes {
            let mut converted = drawn.clone();
            theme.apply(&mut converted, &mut Default::default());
            for (before, after) in
                drawn.content.iter().zip(&converted.content).filter(|(cell, _)| cell.symbol() != " ")
            {
                let [was, is] = [before, after].map(|cell| contrast(xterm_rgb(cell.fg), xterm_rgb(cell.bg)));
                assert!(is >= (was * 0.85).min(3.5), "{name}, {theme:?}: {before:?} became {after:?}");
            }
        }
    }
}

#[test]
fn the_light_background_is_nearly_white() {
    for theme in
        &themes(&[ColorDepth::True, ColorDepth::Indexed, ColorDepth::Sixteen], &[Palette::Standard])[3..]
    {
        assert!(themed(*theme, TEXT, NIGHT).1.iter().all(|&value| value > 235), "{theme:?}");
    }
}

#[test]
fn each_unicode_symbol_has_an_ascii_fallback() {
    let mut picture = Buffer::with_lines(["↖↗↘↙▀▄█▌▐▁▂▃▅▆▇▲▼◂▸◀▶‖━▒▓•∙✦†★–≈"]);
    Theme::detect(|_| None)
        .with_overrides(ThemeOverrides { ascii: Some(true), ..ThemeOverrides::default() })
        .apply(&mut picture, &mut Default::default());
    assert_eq!(text_of(&picture), "\\/\\/###||_-=###^v<><>|=%#*.*+*-~\n");
}

//! Whatever the theme, text can be read and colours that mean different things look different.

use oklab::{Oklab, linear_srgb_to_oklab};
use ratatui::style::Color;

use super::*;
use crate::ui::color_math::{self, Shade, contrast};
use crate::ui::{
    Background, ColorDepth, FAINT, FLAME, GOOD, HARM, HERO_COLORS, NIGHT, Palette, TEXT, ThemeOverrides,
};

type Eyes = [[f32; 3]; 3];

const USUAL: Eyes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// Machado, Oliveira and Fernandes's model, at its most severe.
const DEUTERANOPIA: Eyes = [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]];
const PROTANOPIA: Eyes = [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]];
/// In Oklab, where about 0.02 can just be noticed.
const APART: f32 = 0.08;

fn themes(colors: &[ColorDepth], palettes: &[Palette]) -> Vec<Theme> {
    let mut themes = Vec::new();
    for ground in [Background::Dark, Background::Light].map(Some) {
        for (&colors, &palette) in
            colors.iter().flat_map(|colors| palettes.iter().map(move |it| (colors, it)))
        {
            let wishes =
                ThemeOverrides { colors: Some(colors), ascii: Some(false), background: ground, palette };
            themes.push(Theme::detect(|_| None).with_overrides(wishes));
        }
    }
    themes
}

/// In xterm's own palette.
fn seen(color: Color) -> Shade {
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
        other => color_math::of(other).unwrap(),
    }
}

fn shown(theme: Theme, fore: Color, back: Color) -> (Shade, Shade) {
    let mut picture = Buffer::with_lines(["a"]);
    picture.content[0].set_fg(fore).set_bg(back);
    theme.apply(&mut picture, &mut Default::default());
    (seen(picture.content[0].fg), seen(picture.content[0].bg))
}

/// The least distance between any two of harm, good and the heroes.
fn nearest_pair(theme: Theme, eyes: Eyes) -> f32 {
    let through = |color| -> Oklab {
        let light = color_math::linear(shown(theme, color, NIGHT).0);
        linear_srgb_to_oklab(
            eyes.map(|row| (0..3).map(|i| row[i] * light[i]).sum::<f32>().clamp(0.0, 1.0)).into(),
        )
    };
    let colors: Vec<_> = [HARM, GOOD].into_iter().chain(HERO_COLORS).map(through).collect();
    let pairs =
        colors.iter().enumerate().flat_map(|(nth, one)| colors[..nth].iter().map(move |other| (one, other)));
    pairs
        .map(|(one, other)| (one.l - other.l).hypot(one.a - other.a).hypot(one.b - other.b))
        .fold(1.0, f32::min)
}

#[test]
fn the_colour_blind_palette_keeps_harm_good_and_eight_heroes_apart() {
    for theme in themes(&[ColorDepth::True, ColorDepth::Indexed], &[Palette::ColorBlind]) {
        for eyes in [USUAL, DEUTERANOPIA, PROTANOPIA] {
            assert!(nearest_pair(theme, eyes) >= APART, "{theme:?}, {eyes:?}: {}", nearest_pair(theme, eyes));
        }
    }
    assert!(nearest_pair(themes(&[ColorDepth::True], &[Palette::Standard])[0], DEUTERANOPIA) < APART);
}

#[test]
fn with_16_colours_the_colour_blind_palette_has_no_green() {
    for theme in themes(&[ColorDepth::Sixteen], &[Palette::ColorBlind]) {
        let ([.., good_blue], [.., harm_blue]) = (shown(theme, GOOD, NIGHT).0, shown(theme, HARM, NIGHT).0);
        assert!(good_blue > 200 && harm_blue == 0, "{theme:?}");
    }
}

#[test]
fn text_and_highlights_can_be_read_in_every_theme() {
    let palettes = [Palette::Standard, Palette::ColorBlind];
    for theme in themes(&[ColorDepth::True, ColorDepth::Indexed, ColorDepth::Sixteen], &palettes) {
        // The 16 are the terminal's own, and its red and its grey fall short of more.
        let least = if theme.colors == ColorDepth::Sixteen { 3.5 } else { 4.5 };
        for color in [TEXT, FAINT, FLAME, HARM, GOOD].into_iter().chain(HERO_COLORS) {
            for (fore, back) in [shown(theme, color, NIGHT), shown(theme, NIGHT, color)] {
                assert!(contrast(fore, back) >= least, "{theme:?}, {color}: {fore:?} on {back:?}");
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
            let mut finished = drawn.clone();
            theme.apply(&mut finished, &mut Default::default());
            for (before, after) in
                drawn.content.iter().zip(&finished.content).filter(|(cell, _)| cell.symbol() != " ")
            {
                let [was, is] = [before, after].map(|cell| contrast(seen(cell.fg), seen(cell.bg)));
                assert!(is >= (was * 0.85).min(3.5), "{name}, {theme:?}: {before:?} became {after:?}");
            }
        }
    }
}

#[test]
fn a_light_ground_is_light() {
    for theme in
        &themes(&[ColorDepth::True, ColorDepth::Indexed, ColorDepth::Sixteen], &[Palette::Standard])[3..]
    {
        assert!(shown(*theme, TEXT, NIGHT).1.iter().all(|&value| value > 235), "{theme:?}");
    }
}

#[test]
fn each_sign_has_a_stand_in() {
    let mut picture = Buffer::with_lines(["↖↗↘↙▀▄█▌▐▁▂▃▅▆▇▲▼◂▸◀▶‖━▒▓•∙✦†★–≈"]);
    Theme::detect(|_| None)
        .with_overrides(ThemeOverrides { ascii: Some(true), ..ThemeOverrides::default() })
        .apply(&mut picture, &mut Default::default());
    assert_eq!(text_of(&picture), "\\/\\/###||_-=###^v<><>|=%#*.*+*-~\n");
}

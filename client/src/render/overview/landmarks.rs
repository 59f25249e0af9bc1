use ratatui::prelude::*;

use super::layout::OverviewLayout;
use crate::map_scene::MapScene;
use crate::map_scene::overview::{Category, Icon, Landmark};
use crate::render::{hero_glyph, hero_glyph_color};
use crate::ui::{self, FAINT, HARM, NIGHT, Theme};

const MAX_GLYPHS_PER_LABEL: usize = 4;

type Marker<'a> = (Landmark<'a>, char, Color);

pub(super) fn draw(
    scene: &MapScene<'_>,
    theme: Theme,
    layout: &OverviewLayout,
    buffer: &mut Buffer,
    key_row: Rect,
) {
    let markers = scene.landmarks().into_iter().filter_map(|landmark| {
        let (glyph, color) = match landmark.icon {
            Icon::Hero(hero) => (hero_glyph(hero, scene.me.id, theme), hero_glyph_color(hero)),
            Icon::Kind(kind) => scene.look(kind).map(|look| (theme.glyph(look), ui::color(look.color)))?,
            Icon::Ping { seat } => ('*', ui::hero_color(seat)),
        };
        let color = if landmark.category == Category::Foe { HARM } else { color };
        Some((landmark, glyph, color))
    });
    let markers: Vec<_> = markers.collect();
    markers.iter().rev().for_each(|marker| draw_marker(theme, layout, buffer, marker));
    key(&markers, key_row.width).centered().render(key_row, buffer);
}

fn draw_marker(theme: Theme, layout: &OverviewLayout, buffer: &mut Buffer, marker: &Marker<'_>) {
    let &(Landmark { category, pos, .. }, glyph, color) = marker;
    let Some(point) = layout.to_screen(pos) else { return };
    // On a colourless map of half-block characters, a reverse-video landmark would blend in, so avoid that.
    let can_reverse = theme.has_color() || theme.ascii || layout.is_full_size();
    let (fg, bg) = match category {
        Category::Me | Category::Stairs | Category::Ping if can_reverse => (NIGHT, color),
        _ if layout.is_full_size() && buffer[point].fg != NIGHT => (color, buffer[point].bg),
        _ => (color, NIGHT),
    };
    let braces = [(point.x.checked_sub(1), '{'), (point.x.checked_add(1), '}')];
    for (x, glyph) in
        braces.into_iter().filter(|_| category == Category::Ping).chain([(Some(point.x), glyph)])
    {
        if let Some(point) = x.map(|x| Position { x, ..point }).filter(|&point| layout.area.contains(point)) {
            buffer[point].set_char(glyph).set_fg(fg).set_bg(bg).modifier = Modifier::BOLD;
        }
    }
}

fn key(markers: &[Marker<'_>], width: u16) -> Line<'static> {
    let mut entries: Vec<(&str, Vec<&Marker<'_>>)> = Vec::new();
    for marker @ (landmark, glyph, color) in markers {
        let looks_same = |(_, other_glyph, other_color): &&Marker<'_>| {
            other_glyph == glyph && (landmark.category != Category::Friend || other_color == color)
        };
        match entries.iter_mut().find(|(label, _)| *label == landmark.label) {
            Some((_, listed)) if listed.len() == MAX_GLYPHS_PER_LABEL || listed.iter().any(looks_same) => {}
            Some((_, listed)) => listed.push(marker),
            None => entries.push((landmark.label, vec![marker])),
        }
    }
    let mut key = Line::default();
    for (label, listed) in entries {
        let glyphs = listed.into_iter().map(|(landmark, glyph, color)| match landmark.category {
            Category::Ping => "{}".fg(*color).bold(),
            _ => glyph.to_string().fg(*color).bold(),
        });
        let entry: Line<'_> = glyphs.chain([format!(" {}  ", ui::clip(label, 12)).fg(FAINT)]).collect();
        if key.width() + entry.width() <= usize::from(width) + 2 {
            key.extend(entry);
        }
    }
    key
}

//! Draws the whole explored floor: at full size if it fits, or else shrunk, with `▀` and `▄` characters.

mod landmarks;
mod layout;

use layout::OverviewLayout;
use protocol::Pos;
use ratatui::buffer::Cell;
use ratatui::prelude::*;
use ratatui::widgets::Clear;

use super::map::draw_terrain;
use crate::map_scene::MapScene;
use crate::map_scene::overview::Terrain;
use crate::ui::{NIGHT, TEXT, Theme};

/// Returns the map cell that each screen position selects when clicked.
pub(crate) fn draw(
    scene: &MapScene<'_>,
    theme: Theme,
    buffer: &mut Buffer,
    area: Rect,
) -> Vec<(Position, Pos)> {
    let [map_area, key_row] = Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(area);
    Clear.render(area, buffer);
    buffer.set_style(area, (TEXT, NIGHT));
    let mut targets = Vec::new();
    let Some(layout) = OverviewLayout::new(scene, map_area) else { return targets };
    let terrain =
        |cells: Vec<Pos>| cells.iter().map(|&pos| scene.terrain(pos)).max().unwrap_or(Terrain::Unknown);
    for point in layout.area.positions() {
        let halves = layout.halves(point);
        targets.extend(scene.best_destination(&halves.concat()).map(|pos| (point, pos)));
        match halves[0].first() {
            Some(&pos) if layout.is_full_size() => _ = draw_terrain(scene, theme, &mut buffer[point], pos),
            _ => draw_half_blocks(theme, &mut buffer[point], halves.map(terrain)),
        }
    }
    landmarks::draw(scene, theme, &layout, buffer, key_row);
    targets
}

/// Draws two map cells as one character. Open ground gets the filled half, so that it shows without colour.
fn draw_half_blocks(theme: Theme, cell: &mut Cell, [upper, lower]: [Terrain; 2]) {
    let (fg, bg) = (upper.max(lower), upper.min(lower));
    let (both, top, bottom, wall) =
        if theme.ascii { (':', '\'', '.', '#') } else { ('█', '▀', '▄', '░') };
    let is_plain = theme.ascii || !theme.has_color();
    let glyph = match fg {
        Terrain::Unknown => return,
        Terrain::Wall if is_plain => wall,
        Terrain::Harmful if is_plain => '^',
        _ if fg == bg || bg > Terrain::Wall => both,
        _ if fg == upper => top,
        _ => bottom,
    };
    cell.set_char(glyph).set_fg(color(fg, is_plain));
    if !is_plain && glyph != both {
        cell.set_bg(color(bg, false));
    }
}

/// `for_thin_glyph` gives a brighter colour, since a glyph such as `#` looks dimmer than a solid block.
fn color(terrain: Terrain, for_thin_glyph: bool) -> Color {
    match terrain {
        Terrain::Unknown => NIGHT,
        Terrain::Wall if for_thin_glyph => Color::Rgb(72, 74, 96),
        Terrain::Wall => Color::Rgb(36, 36, 50),
        Terrain::Remembered if for_thin_glyph => Color::Rgb(140, 146, 180),
        Terrain::Remembered => Color::Rgb(84, 88, 120),
        Terrain::InSight => Color::Rgb(190, 138, 76),
        Terrain::Harmful => Color::Rgb(150, 48, 56),
    }
}

use protocol::{Pos, Team, TileFacts};
use ratatui::buffer::Cell;
use ratatui::prelude::*;

use super::map_canvas::Canvas;
use super::viewport::{MapArea, Viewport};
use super::{animations, edge_labels, hero_glyph, hero_glyph_color, highlights, intentions, lighting};
use crate::map_scene::MapScene;
use crate::map_scene::entities::{Emphasis, Figure, MapEntity};
use crate::ui::{ELITE, NIGHT, Theme};

const ALLY_BG: Color = Color::Rgb(16, 72, 32);
const NEUTRAL_BG: Color = Color::Rgb(28, 48, 96);
const BEARER_BG: Color = Color::Rgb(255, 130, 20);

/// Draws the map. The returned viewport ignores screen shake, so that clicks hit the intended cell.
pub(crate) fn draw(scene: &MapScene<'_>, theme: Theme, frame: &mut Frame<'_>, area: MapArea) -> Viewport {
    let steady = Viewport::new(scene, area);
    let viewport = steady.shifted(animations::shake_offset(scene));
    if let Some(point) = scene.highlights.cursor.and_then(|cursor| viewport.to_screen(cursor.at)) {
        frame.set_cursor_position(point);
    }
    let mut canvas = Canvas { scene, theme, buffer: frame.buffer_mut(), viewport };
    for point in viewport.cell_starts() {
        draw_terrain(scene, theme, &mut canvas.buffer[point], viewport.to_map(point));
    }
    highlights::draw_shields(&mut canvas);
    intentions::draw(&mut canvas);
    scene.entities.iter().for_each(|entity| draw_entity(&mut canvas, entity));
    animations::draw(&mut canvas);
    edge_labels::draw(&mut canvas);
    highlights::draw(&mut canvas);
    canvas.viewport = steady;
    highlights::draw_route(&mut canvas);
    if viewport.cell_width > 1 {
        fill_second_columns(&mut Canvas { viewport, ..canvas });
    }
    steady
}

/// Gives the second column of each square cell the colours of the first, unless text has been written there.
/// A wall repeats its glyph, so that it looks solid.
fn fill_second_columns(Canvas { scene, theme, buffer, viewport }: &mut Canvas<'_>) {
    for point in viewport.cell_starts() {
        let (first, ground) = (buffer[point].clone(), scene.ground(viewport.to_map(point)));
        let is_wall = |tile: &TileFacts| !(tile.walkable || tile.transparent || tile.usable);
        let wall =
            ground.filter(|look| look.tile.as_ref().is_some_and(is_wall)).map(|look| theme.glyph(look));
        let second = &mut buffer[(point.x + 1, point.y)];
        if second.symbol() == " " {
            let glyph = wall.filter(|&glyph| first.symbol().starts_with(glyph) && !glyph.is_alphanumeric());
            second.set_char(glyph.unwrap_or(' ')).set_fg(first.fg).set_bg(first.bg);
        }
    }
}

pub(super) fn draw_terrain(scene: &MapScene<'_>, theme: Theme, cell: &mut Cell, pos: Pos) -> Option<()> {
    let look = scene.ground(pos)?;
    let tile = look.tile.as_ref()?;
    let (fg, bg) = match scene.is_in_sight(pos) {
        true => lighting::lit_colors(scene.light.at(pos), pos, look, tile),
        false => lighting::remembered_colors(pos, tile),
    };
    cell.set_char(theme.glyph(look)).set_fg(fg).set_bg(bg);
    Some(())
}

fn draw_entity(canvas: &mut Canvas<'_>, entity: &MapEntity<'_>) {
    let Canvas { scene, theme, .. } = *canvas;
    let Some(cell) = canvas.cell(entity.pos) else { return };
    let (kind, team, is_used) = match entity.figure {
        Figure::Prop { kind, is_used_by_me } => (kind, None, is_used_by_me),
        Figure::Item(kind) => (kind, None, false),
        Figure::Monster(kind, team) => (kind, Some(team), false),
        Figure::Hero(hero, ref emphasis) => {
            let color = hero_glyph_color(hero);
            cell.set_char(hero_glyph(hero, scene.me.id, theme)).set_fg(color).modifier = Modifier::BOLD;
            match emphasis {
                Some(Emphasis::FireBearer) => cell.set_style((NIGHT, BEARER_BG, Modifier::UNDERLINED)),
                Some(Emphasis::MeAmongOthers) => cell.set_style((NIGHT, color)),
                None => cell,
            };
            return;
        }
    };
    let Some(look) = scene.look(kind) else { return };
    let brightness = if scene.is_in_sight(entity.pos) && !is_used { 1.0 } else { 0.62 };
    cell.set_char(theme.glyph(look)).set_fg(lighting::scaled(look.color, brightness));
    cell.modifier.set(Modifier::BOLD, team.is_some());
    if let Some(team) = team.filter(|&team| team != Team::Foe) {
        cell.set_bg(if team == Team::Ally { ALLY_BG } else { NEUTRAL_BG }).modifier |= Modifier::UNDERLINED;
    } else if entity.is_elite {
        cell.set_style(ELITE);
    }
}

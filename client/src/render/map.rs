use protocol::{Pos, Team};
use ratatui::buffer::Cell;
use ratatui::prelude::*;
use ratatui::widgets::{Clear, Paragraph};

use super::map_canvas::Canvas;
use super::viewport::Viewport;
use super::{animations, friend_arrows, hero_glyph, hero_glyph_color, highlights, intentions, lighting};
use crate::map_scene::MapScene;
use crate::map_scene::entities::{Emphasis, Figure, MapEntity};
use crate::ui::{ELITE, NIGHT, TEXT, Theme};

const ALLY_BG: Color = Color::Rgb(16, 72, 32);
const NEUTRAL_BG: Color = Color::Rgb(28, 48, 96);
const BEARER_BG: Color = Color::Rgb(255, 130, 20);
const BOSS_PANEL_ROWS: u16 = 4;

/// Draws the map. The returned viewport ignores screen shake, so that clicks hit the intended cell.
pub(crate) fn draw(
    scene: &MapScene<'_>,
    theme: Theme,
    boss_panel: Option<Vec<Line<'_>>>,
    frame: &mut Frame<'_>,
    area: Rect,
) -> Viewport {
    let (panel_area, map_area) = split_off_boss_panel(scene, area);
    let steady = Viewport::new(scene, map_area);
    let viewport = steady.shifted(animations::shake_offset(scene));
    if let Some(point) = scene.highlights.cursor.and_then(|cursor| viewport.to_screen(cursor.at)) {
        frame.set_cursor_position(point);
    }
    let mut canvas = Canvas { scene, theme, buffer: frame.buffer_mut(), viewport };
    for point in map_area.positions() {
        draw_terrain(scene, theme, &mut canvas.buffer[point], viewport.to_map(point));
    }
    highlights::draw_shields(&mut canvas);
    intentions::draw(&mut canvas);
    scene.entities.iter().for_each(|entity| draw_entity(&mut canvas, entity));
    animations::draw(&mut canvas);
    let mut uncovered = map_area;
    if let Some(lines) = boss_panel {
        Clear.render(panel_area, canvas.buffer);
        Paragraph::new(lines).style((TEXT, NIGHT)).render(panel_area, canvas.buffer);
        uncovered = map_area.intersection(Rect { y: panel_area.bottom(), ..area });
    }
    friend_arrows::draw(&mut canvas, uncovered);
    highlights::draw(&mut canvas);
    highlights::draw_route(&mut Canvas { viewport: steady, ..canvas });
    steady
}

/// Returns the areas of the boss panel and the map. In a short window, the panel covers one row of the map.
fn split_off_boss_panel(scene: &MapScene<'_>, area: Rect) -> (Rect, Rect) {
    let spare_rows = i32::from(area.height) - i32::from(scene.size().height());
    if scene.is_arena() && spare_rows >= BOSS_PANEL_ROWS.into() {
        let below = Rect { y: area.y + BOSS_PANEL_ROWS, height: area.height - BOSS_PANEL_ROWS, ..area };
        (Rect { height: BOSS_PANEL_ROWS, ..area }, below)
    } else {
        (Rect { height: 1, ..area }, area)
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

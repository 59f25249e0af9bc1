//! The map, through a camera that follows the player's hero.

use protocol::{Entity, Hero, HeroState, Pos, Role, Team};
use ratatui::Frame;
use ratatui::buffer::Cell;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};
use ratatui::widgets::{Clear, Paragraph, Widget};

use super::brush::Brush;
use super::camera::Camera;
use super::light::{self, Lighting};
use super::{Scene, arrows, effects, highlights, roster};
use crate::ui::{self, HARM, NIGHT};

const ALLY: Color = Color::Rgb(16, 72, 32);
const STRANGER: Color = Color::Rgb(28, 48, 96);
const FIRE: Color = Color::Rgb(255, 130, 20);
/// A boss's health, and three rows on how to beat it.
const BOSS_ROWS: u16 = 4;

/// Returns the camera as it is at rest, so that a click during a shake lands where it was meant to.
pub(super) fn draw(scene: Scene<'_>, frame: &mut Frame<'_>, whole: Rect) -> Camera {
    let (top, area) = set_aside_for_the_boss(scene, whole);
    let steady = Camera::new(scene, area);
    let (camera, lighting, buffer) =
        (steady.jolted(effects::jolt(scene)), Lighting::new(scene), frame.buffer_mut());
    for place in area.positions() {
        draw_ground(scene, &lighting, &mut buffer[place], camera.cell_at(place));
    }
    let mut entities: Vec<&Entity> = scene.view.entities.iter().collect();
    entities.sort_by_key(|entity| layer(entity));
    for entity in entities {
        if let Some((pos, place)) = entity.pos().and_then(|pos| Some((pos, camera.place_of(pos)?))) {
            draw_entity(scene, &mut buffer[place], entity, pos);
        }
    }
    let mut brush = Brush { scene, buffer, camera };
    effects::draw(&mut brush);
    let mut uncovered = area;
    if let Some(bar) = roster::boss_bar(scene, area.width) {
        Clear.render(top, brush.buffer);
        brush.buffer.set_style(top, (ui::TEXT, NIGHT));
        let lines: Vec<_> = [bar].into_iter().chain(roster::boss_advice(scene, top.width)).collect();
        Paragraph::new(lines).render(top, brush.buffer);
        uncovered = area.intersection(Rect { y: top.bottom(), ..whole });
    }
    arrows::draw(&mut brush, uncovered);
    highlights::draw(&mut brush);
    if let Some(place) = scene.cursor().and_then(|cursor| camera.place_of(cursor.at)) {
        frame.set_cursor_position(place);
    }
    steady
}

fn layer(entity: &Entity) -> u8 {
    match entity {
        Entity::Prop(_) => 0,
        Entity::Item(_) => 1,
        _ => 2,
    }
}

/// The rows for a boss, and those for the map. Without room for its advice, its bar lies over the map.
fn set_aside_for_the_boss(scene: Scene<'_>, whole: Rect) -> (Rect, Rect) {
    let spare = i32::from(whole.height) - i32::from(scene.view.size().height());
    if scene.view.party.role == Role::Arena && spare >= BOSS_ROWS.into() {
        let below = Rect { y: whole.y + BOSS_ROWS, height: whole.height - BOSS_ROWS, ..whole };
        (Rect { height: BOSS_ROWS, ..whole }, below)
    } else {
        (Rect { height: 1, ..whole }, whole)
    }
}

/// A tile, or the cloud over it.
pub(super) fn draw_ground(scene: Scene<'_>, lighting: &Lighting, cell: &mut Cell, pos: Pos) {
    let view = scene.view;
    let cloud = view.hazards.cloud_at(pos).and_then(|kind| view.look(kind));
    let mut looks = cloud.into_iter().chain(view.tile_look(pos));
    let Some((look, tile)) = looks.find_map(|look| Some((look, look.tile.as_ref()?))) else { return };
    let (fore, back) =
        if view.shown.contains(pos) { lighting.lit(pos, look, tile) } else { light::remembered(pos, tile) };
    cell.set_char(scene.theme.glyph(look)).set_fg(fore).set_bg(back);
}

fn draw_entity(scene: Scene<'_>, cell: &mut Cell, entity: &Entity, pos: Pos) {
    if let Entity::Hero(hero) = entity {
        let color = if hero.state == HeroState::Down { HARM } else { ui::hero_color(hero.seat) };
        cell.set_char(hero_glyph(hero, scene)).set_fg(color).modifier = Modifier::BOLD;
        let people = || scene.view.monsters().any(|monster| monster.team != Team::Foe);
        if scene.view.party.bearer == Some(hero.id) {
            cell.set_fg(NIGHT).set_bg(FIRE).modifier |= Modifier::UNDERLINED;
        } else if hero.id == scene.me.id && (scene.view.heroes().count() > 1 || people()) {
            cell.set_fg(NIGHT).set_bg(color);
        }
    } else if let Some(look) = entity.look().and_then(|kind| scene.view.look(kind)) {
        // Stairs and danger matter more than what has died on them.
        let matters = || scene.view.is_harmful(pos) || scene.view.tile(pos).is_some_and(|tile| tile.stairs);
        if matches!(entity, Entity::Prop(prop) if prop.used_by.is_none()) && matters() {
            return;
        }
        let spent = match entity {
            Entity::Prop(prop) => prop.used_by.as_ref().is_some_and(|heroes| heroes.contains(&scene.me.id)),
            _ => false,
        };
        let brightness = if scene.view.shown.contains(pos) && !spent { 1.0 } else { 0.62 };
        cell.set_char(scene.theme.glyph(look)).set_fg(light::shade(look.color, brightness));
        cell.modifier.set(Modifier::BOLD, matches!(entity, Entity::Monster(_)));
        if let Some(friendly) = entity.as_monster().filter(|monster| monster.team != Team::Foe) {
            cell.set_bg(if friendly.team == Team::Ally { ALLY } else { STRANGER });
            cell.modifier |= Modifier::UNDERLINED;
        }
    }
}

/// Without colour, friends are told apart by number.
pub(super) fn hero_glyph(hero: &Hero, scene: Scene<'_>) -> char {
    match hero.state {
        HeroState::Down => '&',
        _ if scene.theme.has_color() || hero.id == scene.me.id => '@',
        _ => char::from_digit(u32::from(hero.seat) + 1, 10).unwrap_or('@'),
    }
}

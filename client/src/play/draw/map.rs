//! The map, through a camera that follows the player's hero.

use protocol::{Entity, Hero, HeroState, Look, Pos, Rgb};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthChar;

use super::Scene;
use crate::Theme;
use crate::ui::{self, HARM, NIGHT};

/// How bright the edge of the torchlight is, in percent.
const DIMMEST: u64 = 62;

pub(super) fn draw(scene: Scene<'_>, buffer: &mut Buffer, area: Rect) {
    let size = scene.view.size();
    let corner = Pos::new(
        camera(scene.me.x, size.width(), area.width),
        camera(scene.me.y, size.height(), area.height),
    );
    for place in area.positions() {
        draw_tile(
            scene,
            &mut buffer[place],
            corner.offset((place.x - area.x) as i16, (place.y - area.y) as i16),
        );
    }
    let mut entities: Vec<&Entity> = scene.view.entities.iter().collect();
    entities.sort_by_key(|entity| layer(entity));
    for entity in entities {
        let Some(pos) = entity.pos() else { continue };
        let offset = |at: i16, corner: i16, room: u16| {
            u16::try_from(i32::from(at) - i32::from(corner)).ok().filter(|&n| n < room)
        };
        if let (Some(x), Some(y)) =
            (offset(pos.x, corner.x, area.width), offset(pos.y, corner.y, area.height))
        {
            draw_entity(scene, &mut buffer[(area.x + x, area.y + y)], entity, pos);
        }
    }
}

/// The first cell in view along one axis: centred on the hero, but never past the floor's edge.
fn camera(focus: i16, floor: i16, room: u16) -> i16 {
    let room = room.min(i16::MAX as u16) as i16;
    if floor <= room { (floor - room) / 2 } else { focus.saturating_sub(room / 2).clamp(0, floor - room) }
}

fn layer(entity: &Entity) -> u8 {
    match entity {
        Entity::Prop(_) => 0,
        Entity::Item(_) => 1,
        _ => 2,
    }
}

fn draw_tile(scene: Scene<'_>, cell: &mut Cell, pos: Pos) {
    let Some(look) = scene.view.tile_look(pos) else { return };
    let Some(tile) = &look.tile else { return };
    cell.set_char(glyph(look, scene.theme));
    if scene.view.shown.contains(pos) {
        let light = light(scene, pos);
        cell.set_fg(shade(look.color, light)).set_bg(shade(tile.background, light * light / 100));
    } else {
        cell.set_fg(shade(tile.remembered, 100));
    }
}

fn draw_entity(scene: Scene<'_>, cell: &mut Cell, entity: &Entity, pos: Pos) {
    if let Entity::Hero(hero) = entity {
        let color = if hero.state == HeroState::Down { HARM } else { ui::hero_color(hero.seat) };
        cell.set_char(hero_glyph(hero, scene)).set_fg(color).modifier = Modifier::BOLD;
        if hero.id == scene.me.id && scene.view.heroes().count() > 1 {
            cell.set_fg(NIGHT).set_bg(color);
        }
    } else if let Some(look) = entity.look().and_then(|kind| scene.view.look(kind)) {
        // Stairs matter more than what has died on them.
        if matches!(entity, Entity::Prop(_)) && scene.view.tile(pos).is_some_and(|tile| tile.stairs) {
            return;
        }
        let light = if scene.view.shown.contains(pos) { 100 } else { DIMMEST };
        cell.set_char(glyph(look, scene.theme)).set_fg(shade(look.color, light));
        cell.modifier.set(Modifier::BOLD, matches!(entity, Entity::Monster(_)));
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

pub(super) fn glyph(look: &Look, theme: Theme) -> char {
    let wanted = if theme.ascii { look.ascii.unwrap_or(look.glyph) } else { look.glyph };
    if wanted.width() == Some(1) { wanted } else { '?' }
}

/// In percent, from the nearest torch.
fn light(scene: Scene<'_>, pos: Pos) -> u64 {
    let torches = scene.view.heroes().filter(|hero| hero.state != HeroState::Away);
    let distance = torches.map(|hero| hero.pos().distance_squared(pos)).min().unwrap_or(0);
    (115_u64.saturating_sub((distance * 28).isqrt())).max(DIMMEST)
}

pub(super) fn shade(Rgb(red, green, blue): Rgb, percent: u64) -> Color {
    let scale = |value: u8| (u64::from(value) * percent / 100).min(255) as u8;
    Color::Rgb(scale(red), scale(green), scale(blue))
}

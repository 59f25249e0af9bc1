//! Shots, blasts, blows and deaths, drawn over the map. None replaces the sign of someone who is there.

use protocol::{Entity, Id, Kind, Pos, Rgb};
use ratatui::style::{Color, Modifier};

use super::Scene;
use super::brush::{Brush, WHITE};
use super::light::at_level;
use crate::screens::game::signals;
use crate::screens::game::signals::{Effect, Missile, Phase, Side, Toll};
use crate::ui::{FLAME, GOOD, HARM, NIGHT};

const WARD: Color = Color::Rgb(190, 235, 255);
const WARD_GROUND: Color = Color::Rgb(30, 74, 116);
const BLOOD: Color = Color::Rgb(110, 12, 16);
const BONE: Color = Color::Rgb(225, 215, 195);
/// The share of a blow's effect that is its flash.
const FLASH: f32 = 0.22;
/// Times that a strobe turns on or off: under three flashes a second, as advised for photosensitive people.
const BLINKS: f32 = 7.0;
/// Sideways only, because a row is twice as far as a column.
const JOLTS: [i16; 6] = [1, -1, 1, -1, 0, 1];

pub(super) fn draw(brush: &mut Brush<'_>) {
    let scene = brush.scene;
    let warded = scene.view.entities.iter().filter(|entity| signals::is_invulnerable(scene.view, entity));
    warded.filter_map(Entity::pos).for_each(|pos| ward(brush, pos));
    for (effect, phase) in playing(scene) {
        match *effect {
            Effect::Flight { ref missile, color, from, ref path } => {
                flight(brush, missile, color, (from, path), phase)
            }
            Effect::Blast { color, centre, ref cells } => blast(brush, color, centre, cells, phase),
            Effect::Change { actor, at, side, toll } => {
                let here = pos_of(scene, actor);
                here.into_iter().for_each(|pos| flash(brush, pos, side, toll, phase));
                number(brush, here.unwrap_or(at), side, toll, phase);
            }
            Effect::Death { at, ref look } => death(brush, at, look, phase),
            Effect::Strobe(actor) => strobe(brush, actor, phase),
            Effect::Shake => {}
        }
    }
}

/// How many columns the map is knocked aside just now.
pub(super) fn jolt(scene: Scene<'_>) -> i16 {
    let jolt = playing(scene).find_map(|playing| match playing {
        (Effect::Shake, Phase::Moving(progress)) => JOLTS.get((progress * JOLTS.len() as f32) as usize),
        _ => None,
    });
    jolt.copied().unwrap_or(0)
}

fn playing(scene: Scene<'_>) -> impl Iterator<Item = (&Effect, Phase)> {
    scene.play.signals.effects(scene.play.settings.reduced_motion, scene.now)
}

fn pos_of(scene: Scene<'_>, actor: Id) -> Option<Pos> {
    scene.view.entity(actor)?.pos()
}

/// The missile with a short, fading tail; or, held still, its whole path.
fn flight(brush: &mut Brush<'_>, missile: &Missile, color: Rgb, (from, path): (Pos, &[Pos]), phase: Phase) {
    let Scene { view, theme, .. } = brush.scene;
    let streak = streak(from, path.last().copied().unwrap_or(from));
    let sign = match missile {
        Missile::Shot => streak,
        Missile::Bolt => '*',
        Missile::Thrown(kind) => view.look(kind).map_or('*', |look| theme.glyph(look)),
    };
    let (head, length) = match phase {
        Phase::Due => return,
        Phase::Moving(progress) => ((progress * path.len() as f32) as usize, 3),
        Phase::Still => (path.len().saturating_sub(2), path.len()),
    };
    for (behind, &pos) in path.iter().take(head + 1).rev().take(length).enumerate() {
        if !view.shown.contains(pos) || !brush.is_bare(pos) {
            continue;
        }
        let (sign, level) = if behind == 0 { (sign, 255.0) } else { (streak, 130.0 + 70.0 / behind as f32) };
        brush.fill(pos, None, (WHITE, at_level(color, 30.0 + 60.0 / (behind + 1) as f32)));
        brush.sign(pos, sign, at_level(color, level));
    }
}

fn streak(from: Pos, to: Pos) -> char {
    let (across, down) = (i32::from(to.x) - i32::from(from.x), i32::from(to.y) - i32::from(from.y));
    match (across.abs(), down.abs()) {
        (x, y) if x > 2 * y => '-',
        (x, y) if y > 2 * x => '|',
        _ if (across > 0) == (down > 0) => '\\',
        _ => '/',
    }
}

fn blast(brush: &mut Brush<'_>, color: Rgb, centre: Pos, cells: &[Pos], phase: Phase) {
    let distance = |pos: Pos| (pos.distance_squared(centre) as f32).sqrt();
    let radius = cells.iter().map(|&pos| distance(pos)).fold(1.0, f32::max);
    for &pos in cells {
        // Each cell cools from 1 to 0, and the outer ones begin later.
        let heat = match phase {
            Phase::Due => return,
            Phase::Moving(progress) => (1.0 - progress * 1.5 + 0.5 * distance(pos) / radius).min(1.0),
            Phase::Still => 0.7,
        };
        if heat > 0.5 {
            brush.fill(pos, Some('*'), (NIGHT, at_level(color, 60.0 + 195.0 * heat)));
        } else if heat > 0.0 && brush.is_bare(pos) {
            brush.fill(pos, Some('·'), (at_level(color, 255.0), at_level(color, 40.0 + 160.0 * heat)));
        }
    }
}

fn flash(brush: &mut Brush<'_>, pos: Pos, side: Side, toll: Toll, phase: Phase) {
    if phase == Phase::Still || matches!(phase, Phase::Moving(..FLASH)) {
        let color = match side {
            _ if toll.lost == 0 => GOOD,
            Side::Party => HARM,
            Side::Dungeon => WHITE,
        };
        light_up(brush, pos, color);
    }
}

/// Without colour all bright grounds look alike, so a cell that has one goes dark instead.
fn light_up(brush: &mut Brush<'_>, pos: Pos, color: Color) {
    let plain = !brush.scene.theme.has_color();
    let Some(cell) = brush.cell(pos) else { return };
    let (fore, back) = if plain && cell.fg == NIGHT { (color, NIGHT) } else { (NIGHT, color) };
    cell.set_fg(fore).set_bg(back);
}

/// Health lost or regained, which starts beside the actor where there is room, and drifts off.
fn number(brush: &mut Brush<'_>, at: Pos, side: Side, toll: Toll, phase: Phase) {
    if phase == Phase::Due {
        return;
    }
    let (text, color) = match toll {
        Toll { lost: 0, regained, .. } => (format!("+{regained}"), GOOD),
        Toll { lost, heavy: true, .. } => (format!("-{lost}!"), HARM),
        Toll { lost, .. } => (format!("-{lost}"), if side == Side::Party { HARM } else { FLAME }),
    };
    let width = text.len() as i16;
    // Two fighters side by side have their numbers over and under them, so that the two never run together.
    let away = if side == Side::Party { 1 } else { -1 };
    let free = |start: &Pos| (0..width).all(|dx| brush.is_bare(start.offset(dx, 0)));
    let starts = [(-1, away), (-width, 0), (1, 0), (-1, -away)].map(|(dx, dy)| at.offset(dx, dy));
    let Some(start) = starts.into_iter().find(free) else { return };
    let drifted = matches!(phase, Phase::Moving(0.55..)).then(|| start.offset(0, start.y.cmp(&at.y) as i16));
    let start = drifted.filter(free).unwrap_or(start);
    for (sign, dx) in text.chars().zip(0..) {
        if let Some(cell) = brush.cell(start.offset(dx, 0)) {
            cell.set_char(sign).set_fg(color).set_bg(NIGHT).modifier = Modifier::BOLD;
        }
    }
}

/// It flares, bursts and leaves a cross, under which its corpse already lies.
fn death(brush: &mut Brush<'_>, at: Pos, kind: &Kind, phase: Phase) {
    let Scene { view, theme, .. } = brush.scene;
    let Some(look) = view.look(kind) else { return };
    let (glyph, color) = (theme.glyph(look), at_level(look.color, 255.0));
    if let Phase::Moving(progress @ 0.2..0.6) = phase {
        let shards = [(-1, -1, '\\'), (1, -1, '/'), (-1, 1, '/'), (1, 1, '\\')];
        for (pos, shard) in shards.map(|(dx, dy, shard)| (at.offset(dx, dy), shard)) {
            if brush.is_bare(pos) && view.tile(pos).is_some_and(|tile| tile.walkable) {
                brush.sign(pos, if progress < 0.4 { shard } else { '·' }, color);
            }
        }
    }
    let (sign, colors) = match phase {
        Phase::Due => (glyph, (color, NIGHT)),
        Phase::Moving(..0.2) => (glyph, (NIGHT, WHITE)),
        Phase::Moving(..0.5) => ('*', (color, BLOOD)),
        _ => ('†', (BONE, BLOOD)),
    };
    if view.actor_at(at).is_none() {
        brush.fill(at, None, colors);
        brush.sign(at, sign, colors.0);
    }
}

/// The steady sign of someone whom nothing can hurt.
fn ward(brush: &mut Brush<'_>, pos: Pos) {
    for (beside, sign) in [(pos.offset(-1, 0), '('), (pos.offset(1, 0), ')')] {
        if brush.is_bare(beside) {
            brush.fill(beside, None, (WARD, WARD_GROUND));
            brush.sign(beside, sign, WARD);
        }
    }
    if let Some(cell) = brush.cell(pos) {
        cell.modifier |= Modifier::ITALIC;
        if cell.fg != NIGHT {
            cell.set_bg(WARD_GROUND);
        }
    }
}

fn strobe(brush: &mut Brush<'_>, actor: Id, phase: Phase) {
    let view = brush.scene.view;
    let on = matches!(phase, Phase::Moving(progress) if ((progress * BLINKS) as u32).is_multiple_of(2));
    let warded = view.entity(actor).filter(|actor| on && signals::is_invulnerable(view, actor));
    warded.and_then(Entity::pos).into_iter().for_each(|pos| light_up(brush, pos, WARD));
}

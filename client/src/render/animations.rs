//! Draws animations, without ever replacing the glyph of a hero or monster.

use protocol::{Id, Kind, Pos, Rgb};
use ratatui::style::{Color, Modifier};

use super::lighting::with_peak;
use super::map_canvas::{Canvas, WHITE};
use crate::map_scene::MapScene;
use crate::map_scene::animations::{Animation, HealthChange, Missile, Phase, Side};
use crate::ui::{FLAME, GOOD, HARM, NIGHT};

const INVULNERABLE_FG: Color = Color::Rgb(190, 235, 255);
const INVULNERABLE_BG: Color = Color::Rgb(30, 74, 116);
const BLOOD: Color = Color::Rgb(110, 12, 16);
const BONE: Color = Color::Rgb(225, 215, 195);
/// A hit or healed actor flashes for this fraction of the animation.
const FLASH_END: f32 = 0.22;
/// How many on or off phases one blink animation has. Keep it under three flashes a second, which is safe
/// for photosensitive people.
const BLINK_TOGGLES: f32 = 7.0;
/// How many columns the map shifts at each stage of a screen shake. A shift of a row would look too large.
const SHAKE_OFFSETS: [i16; 6] = [1, -1, 1, -1, 0, 1];

pub(super) fn draw(canvas: &mut Canvas<'_>) {
    let scene = canvas.scene;
    for entity in scene.entities.iter().filter(|entity| entity.is_invulnerable) {
        draw_invulnerable(canvas, entity.pos);
    }
    for &(animation, phase) in &scene.animations {
        match *animation {
            Animation::Death { at, ref kind } => draw_death(canvas, at, kind, phase),
            _ if phase == Phase::Pending => {}
            Animation::Flight { ref missile, color, from, ref path } => {
                draw_flight(canvas, missile, color, from, path, phase)
            }
            Animation::Blast { color, centre, ref cells } => draw_blast(canvas, color, centre, cells, phase),
            Animation::Health { actor, at, side, change } => {
                let pos = scene.entity(actor).map(|actor| actor.pos);
                if let (Some(pos), Phase::Still | Phase::Running(..FLASH_END)) = (pos, phase) {
                    let hit_color = if side == Side::Party { HARM } else { WHITE };
                    flash(canvas, pos, if change.lost == 0 { GOOD } else { hit_color });
                }
                draw_health_number(canvas, pos.unwrap_or(at), side, change, phase);
            }
            Animation::Invulnerable(actor) => blink(canvas, actor, phase),
            Animation::Shake | Animation::Lunge { .. } => {}
        }
    }
}

pub(super) fn shake_offset(scene: &MapScene<'_>) -> i16 {
    let offset = scene.animations.iter().find_map(|animation| match animation {
        (Animation::Shake, Phase::Running(progress)) => {
            SHAKE_OFFSETS.get((progress * SHAKE_OFFSETS.len() as f32) as usize)
        }
        _ => None,
    });
    offset.copied().unwrap_or(0)
}

/// Draws the missile with a short, fading tail. With reduced motion, draws its whole path at once.
fn draw_flight(
    canvas: &mut Canvas<'_>,
    missile: &Missile,
    color: Rgb,
    from: Pos,
    path: &[Pos],
    phase: Phase,
) {
    let Canvas { scene, theme, .. } = *canvas;
    let tail_glyph = line_glyph(from, path.last().copied().unwrap_or(from));
    let head_glyph = match missile {
        Missile::Shot => tail_glyph,
        Missile::Bolt => '*',
        Missile::Thrown(kind) => scene.look(kind).map_or('*', |look| theme.glyph(look)),
    };
    let (head, length) = match phase {
        Phase::Running(progress) => ((progress * path.len() as f32) as usize, 3),
        _ => (path.len().saturating_sub(2), path.len()),
    };
    for (behind, &pos) in path.iter().take(head + 1).rev().take(length).enumerate() {
        if scene.is_in_sight(pos) && scene.is_clear(pos) {
            let (glyph, level) =
                if behind == 0 { (head_glyph, 255.0) } else { (tail_glyph, 130.0 + 70.0 / behind as f32) };
            let bg_level = 30.0 + 60.0 / (behind + 1) as f32;
            canvas.set(pos, glyph, with_peak(color, level), with_peak(color, bg_level));
        }
    }
}

fn line_glyph(from: Pos, to: Pos) -> char {
    let (dx, dy) = (i32::from(to.x) - i32::from(from.x), i32::from(to.y) - i32::from(from.y));
    match (dx.abs(), dy.abs()) {
        (x, y) if x > 2 * y => '-',
        (x, y) if y > 2 * x => '|',
        _ if (dx > 0) == (dy > 0) => '\\',
        _ => '/',
    }
}

fn draw_blast(canvas: &mut Canvas<'_>, color: Rgb, centre: Pos, cells: &[Pos], phase: Phase) {
    let distance = |pos: Pos| (pos.distance_squared(centre) as f32).sqrt();
    let radius = cells.iter().map(|&pos| distance(pos)).fold(1.0, f32::max);
    for &pos in cells {
        // A cell's brightness fades from 1 to 0. Outer cells start to fade later.
        let brightness = match phase {
            Phase::Running(progress) => (1.0 - progress * 1.5 + 0.5 * distance(pos) / radius).min(1.0),
            _ => 0.7,
        };
        if brightness > 0.5 {
            canvas.fill(pos, '*', NIGHT, with_peak(color, 60.0 + 195.0 * brightness));
        } else if brightness > 0.0 && canvas.scene.is_clear(pos) {
            canvas.fill(pos, '·', with_peak(color, 255.0), with_peak(color, 40.0 + 160.0 * brightness));
        }
    }
}

fn flash(canvas: &mut Canvas<'_>, pos: Pos, color: Color) {
    // Without colour, a cell that is already in reverse video can only flash by going dark.
    let is_reversed = !canvas.theme.has_color() && canvas.cell(pos).is_some_and(|cell| cell.fg == NIGHT);
    let (fg, bg) = if is_reversed { (color, NIGHT) } else { (NIGHT, color) };
    canvas.set_colors(pos, fg, bg);
}

/// The damage or healing number starts on free cells beside the actor, and drifts away.
fn draw_health_number(canvas: &mut Canvas<'_>, at: Pos, side: Side, change: HealthChange, phase: Phase) {
    let (text, color) = match change {
        HealthChange { lost: 0, regained, .. } => (format!("+{regained}"), GOOD),
        HealthChange { lost, is_heavy: true, .. } => (format!("-{lost}!"), HARM),
        HealthChange { lost, .. } => (format!("-{lost}"), if side == Side::Party { HARM } else { FLAME }),
    };
    let width = text.len().div_ceil(canvas.viewport.cell_width.into()) as i16;
    // The party's numbers go below and the foes' above, so that neighbours' numbers do not merge.
    let dy = if side == Side::Party { 1 } else { -1 };
    let is_free = |start: &Pos| (0..width).all(|dx| canvas.scene.is_clear(start.offset(dx, 0)));
    let starts = [(-1, dy), (-width, 0), (1, 0), (-1, -dy)].map(|(dx, dy)| at.offset(dx, dy));
    let Some(start) = starts.into_iter().find(is_free) else { return };
    let drifted = matches!(phase, Phase::Running(0.55..)).then(|| start.offset(0, start.y.cmp(&at.y) as i16));
    let start = drifted.filter(is_free).unwrap_or(start);
    canvas.write(start, &text, color, NIGHT);
}

/// The monster flashes, bursts into shards, and leaves a cross over its corpse.
fn draw_death(canvas: &mut Canvas<'_>, at: Pos, kind: &Kind, phase: Phase) {
    let Canvas { scene, theme, .. } = *canvas;
    let Some(look) = scene.look(kind) else { return };
    let color = with_peak(look.color, 255.0);
    if let Phase::Running(progress @ 0.2..0.6) = phase {
        for (dx, dy, shard) in [(-1, -1, '\\'), (1, -1, '/'), (-1, 1, '/'), (1, 1, '\\')] {
            let pos = at.offset(dx, dy);
            if scene.is_clear(pos) && scene.is_walkable(pos) {
                canvas.set_glyph(pos, if progress < 0.4 { shard } else { '·' }, color);
            }
        }
    }
    match phase {
        _ if scene.actor_at(at).is_some() => {}
        Phase::Pending => canvas.set(at, theme.glyph(look), color, NIGHT),
        Phase::Running(..0.2) => canvas.set(at, theme.glyph(look), NIGHT, WHITE),
        Phase::Running(..0.5) => canvas.set(at, '*', color, BLOOD),
        _ => canvas.set(at, '†', BONE, BLOOD),
    }
}

fn draw_invulnerable(canvas: &mut Canvas<'_>, pos: Pos) {
    canvas.bracket(pos, ['(', ')'], INVULNERABLE_FG, INVULNERABLE_BG);
    let Some(cell) = canvas.cell(pos) else { return };
    cell.modifier |= Modifier::ITALIC;
    if cell.fg != NIGHT {
        cell.set_bg(INVULNERABLE_BG);
    }
}

fn blink(canvas: &mut Canvas<'_>, actor: Id, phase: Phase) {
    let is_on =
        matches!(phase, Phase::Running(progress) if ((progress * BLINK_TOGGLES) as u32).is_multiple_of(2));
    if let Some(actor) = canvas.scene.entity(actor).filter(|actor| is_on && actor.is_invulnerable) {
        flash(canvas, actor.pos, INVULNERABLE_FG);
    }
}

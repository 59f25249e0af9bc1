//! The warm light of the party's torches, the glow of whatever else shines, and the cold of memory.

use protocol::{CellSet, Grid, HeroState, Kind, Look, Pos, Rgb, TileFacts, View, cast_sight, limits};
use ratatui::style::Color;

use super::Scene;
use crate::screens::game::describe;

/// Red, green and blue. As light, 1 shows a surface in its own colour.
type Channels = [f32; 3];

/// What reaches the edge of sight. Glyphs get more than the ground, so that all in sight can be read.
const GLOOM: Channels = [0.62, 0.58, 0.60];
const GLYPH_GLOOM: Channels = [0.76, 0.72, 0.72];
const TORCH: Channels = [0.95, 0.60, 0.16];
/// At this many cells, a torch has half of its strength.
const TORCH_REACH: f32 = 4.2;
const HEARTH_FIRE: (Rgb, u32) = (Rgb(255, 150, 40), 5);
/// Light shows in the air too, or black ground would stay black beside a fire.
const HAZE: f32 = 34.0;
/// How far stones differ from one another in brightness.
const GRAIN: f32 = 0.11;
const MEMORY: Channels = [0.36, 0.40, 0.66];
/// No ground is brighter, because a terminal with few colours shows anything brighter in reverse.
const BRIGHTEST_GROUND: f32 = 127.0;
/// With 256 colours, plain ground that is any brighter leaves the ramp of greys and turns blotchy.
const BRIGHTEST_STONE: f32 = 86.0;

pub(super) struct Lighting {
    torches: Grid<f32>,
    glow: Grid<Channels>,
}

impl Lighting {
    pub(super) fn new(Scene { view, .. }: Scene<'_>) -> Self {
        let mut lighting =
            Self { torches: Grid::filled(view.size(), 0.0), glow: Grid::filled(view.size(), [0.0; 3]) };
        for hero in view.heroes().filter(|hero| hero.state != HeroState::Away).take(limits::HEROES) {
            // The torch of someone who is down lies guttering on the ground.
            lighting.hold_torch(view, hero.pos(), if hero.state == HeroState::Down { 0.5 } else { 1.0 });
        }
        for (pos, kind) in things_in_sight(view) {
            if let Some(look) = view.look(kind).filter(|look| look.light > 0) {
                lighting.shine(view, pos, (look.color, look.light));
            }
        }
        if let Some(pos) = view.party.bearer.and_then(|bearer| view.entity(bearer)?.pos()) {
            lighting.shine(view, pos, HEARTH_FIRE);
        }
        lighting
    }

    fn hold_torch(&mut self, view: &View, source: Pos, flame: f32) {
        for (pos, distance) in reached(view, source, limits::SIGHT_RADIUS.unsigned_abs()) {
            let strength = flame / (1.0 + (distance / TORCH_REACH).powi(3));
            self.torches.set(pos, strength.max(self.torches.get(pos).unwrap_or_default()));
        }
    }

    fn shine(&mut self, view: &View, source: Pos, (color, radius): (Rgb, u32)) {
        let (color, radius) = (channels(color), radius.min(limits::SIGHT_RADIUS.unsigned_abs()));
        for (pos, distance) in reached(view, source, radius) {
            let strength = (1.0 - distance / (radius as f32 + 1.0)).max(0.0);
            let old = self.glow.get(pos).unwrap_or_default();
            // Squaring deepens the hue, which a pale glyph's colour would lose on dark ground.
            self.glow.set(pos, each(|i| old[i].max((color[i] / 255.0).powi(2) * strength)));
        }
    }

    /// The colours of the glyph and of the ground on a cell in sight.
    pub(super) fn lit(&self, pos: Pos, look: &Look, tile: &TileFacts) -> (Color, Color) {
        let (torch, glow) =
            (self.torches.get(pos).unwrap_or_default(), self.glow.get(pos).unwrap_or_default());
        // A glow takes the torch's place as well as adding to it, so that its colour is not washed out.
        let shed = each(|i| TORCH[i] * torch * (1.0 - peak(glow) / 2.0) + glow[i]);
        let (glyph, ground, grain) = (channels(look.color), channels(tile.background), grain(pos));
        let ground = each(|i| (ground[i] * (GLOOM[i] + shed[i] * 0.45) + HAZE * shed[i]) * grain);
        // What a player steers by keeps its own colour in any light.
        let telling = look.light > 0 || tile.harmful || tile.stairs || tile.usable;
        let glyph = if telling { glyph } else { each(|i| glyph[i] * (GLYPH_GLOOM[i] + shed[i] * 0.75)) };
        (at_most(255.0, glyph), at_most(if telling { BRIGHTEST_GROUND } else { BRIGHTEST_STONE }, ground))
    }
}

/// The colours of the glyph and of the ground on a cell out of sight.
pub(super) fn remembered(pos: Pos, tile: &TileFacts) -> (Color, Color) {
    let (ground, grain) = (channels(tile.background), grain(pos));
    let grey = ground.iter().sum::<f32>() / 3.0;
    let ground = each(|i| 4.0 + (grey * 0.7 + ground[i] * 0.3) * MEMORY[i] * grain);
    (shade(tile.remembered, 1.1), at_most(BRIGHTEST_GROUND, ground))
}

pub(super) fn shade(color: Rgb, brightness: f32) -> Color {
    at_most(255.0, channels(color).map(|value| value * brightness))
}

/// The same hue, with its strongest channel at `level`.
pub(super) fn at_level(color: Rgb, level: f32) -> Color {
    let color = channels(color).map(|value| value.max(1.0));
    at_most(255.0, color.map(|value| value * level / peak(color)))
}

/// Every kind that could be shedding light, and where.
fn things_in_sight(view: &View) -> impl Iterator<Item = (Pos, &Kind)> {
    let tiles = view.shown.iter().filter_map(|pos| Some((pos, view.tiles.kind_at(pos)?)));
    let clouds = view.hazards.clouds.iter().map(|(pos, kind)| (*pos, kind));
    let entities = view.entities.iter().filter_map(|entity| Some((entity.pos()?, entity)));
    let entities = entities.flat_map(|(pos, entity)| describe::kinds(entity).map(move |kind| (pos, kind)));
    let worn = view.items().filter(|item| item.worn);
    let worn = worn.filter_map(|item| Some((view.entity(item.holder?)?.pos()?, &item.look)));
    tiles.chain(clouds).chain(entities).chain(worn)
}

/// The cells that a light falls on, each with its distance. Walls cast shadows.
fn reached(view: &View, source: Pos, radius: u32) -> Vec<(Pos, f32)> {
    let mut lit = CellSet::new(view.size());
    if view.size().contains(source) {
        cast_sight(
            source,
            radius as i32,
            |pos| view.tile(pos).is_some_and(|tile| tile.transparent),
            &mut lit,
        );
    }
    lit.iter().map(|pos| (pos, (pos.distance_squared(source) as f32).sqrt())).collect()
}

/// About 1, and always the same for a cell, so that stone has a texture and nothing flickers.
fn grain(pos: Pos) -> f32 {
    let mixed = (pos.x as u32).wrapping_mul(0x9e37_79b1) ^ (pos.y as u32).wrapping_mul(0x85eb_ca6b);
    let noise = (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 24;
    1.0 + GRAIN * (noise as f32 / 127.5 - 1.0)
}

/// Too much light dims all channels alike, which keeps the hue.
fn at_most(limit: f32, color: Channels) -> Color {
    let [red, green, blue] = color.map(|value| (value * (limit / peak(color)).min(1.0)) as u8);
    Color::Rgb(red, green, blue)
}

fn channels(Rgb(red, green, blue): Rgb) -> Channels {
    [red, green, blue].map(f32::from)
}

fn each(channel: impl FnMut(usize) -> f32) -> Channels {
    std::array::from_fn(channel)
}

fn peak(color: Channels) -> f32 {
    color.into_iter().fold(0.0, f32::max)
}

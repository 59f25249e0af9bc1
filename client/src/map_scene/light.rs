use protocol::{CellSet, Grid, HeroState, Kind, Pos, Rgb, TileLooks, View, limits};

use super::SightCache;
use super::entities::kind_and_conditions;

const TORCH_HALF_STRENGTH_CELLS: f32 = 4.2;
const MAX_RADIUS: u32 = limits::SIGHT_RADIUS.unsigned_abs();
const BEARER_GLOW: Rgb = Rgb(255, 150, 40);
const BEARER_GLOW_RADIUS: u32 = 5;

/// Light strengths, each from 0 to [`Light::FULL`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Light {
    pub torch: u8,
    /// Red, green and blue light from everything but the heroes' torches.
    pub glow: [u8; 3],
}

impl Light {
    /// A page is sent each strength as one hex digit.
    pub(crate) const FULL: u8 = 15;
}

pub(crate) struct LightMap(Grid<Light>);

impl LightMap {
    pub(super) fn new(view: &View, tiles: &TileLooks<'_>, sights: &mut SightCache) -> Self {
        let mut map = Self(Grid::filled(view.size(), Light::default()));
        for hero in view.heroes().filter(|hero| hero.state != HeroState::Away).take(limits::HEROES) {
            let (at, brightness) = (hero.pos(), if hero.state == HeroState::Down { 0.5 } else { 1.0 });
            if view.size().contains(at) {
                map.add_torch(at, sights.sight_from(tiles, at, view.sight_radius()), brightness);
            }
        }
        let lamps =
            tiles.cells_where(|look, _| look.light > 0).into_iter().filter(|&pos| view.shown.contains(pos));
        let lamps = lamps.filter_map(|pos| Some((pos, tiles.at(pos)?)));
        let glows =
            lamps.chain(possible_sources(view).filter_map(|(pos, kind)| Some((pos, view.look(kind)?))));
        let glows = glows.map(|(pos, look)| (pos, look.color, look.light.min(MAX_RADIUS)));
        let bearer = view.party.bearer.and_then(|bearer| view.entity(bearer)?.pos());
        for (pos, color, radius) in glows.chain(bearer.map(|pos| (pos, BEARER_GLOW, BEARER_GLOW_RADIUS))) {
            if radius > 0 && view.size().contains(pos) {
                map.add_glow(pos, sights.sight_from(tiles, pos, radius.cast_signed()), color, radius);
            }
        }
        map
    }

    pub(crate) fn at(&self, pos: Pos) -> Light {
        self.0.get(pos).unwrap_or_default()
    }

    fn add_torch(&mut self, source: Pos, lit: &CellSet, brightness: f32) {
        lit.iter().for_each(|pos| {
            let strength = brightness / (1.0 + (distance(pos, source) / TORCH_HALF_STRENGTH_CELLS).powi(3));
            let old = self.at(pos);
            self.0.set(pos, Light { torch: old.torch.max(level(strength)), ..old });
        });
    }

    fn add_glow(&mut self, source: Pos, lit: &CellSet, Rgb(red, green, blue): Rgb, radius: u32) {
        // Square each channel to make the colour more vivid, because a pale glow looks grey on dark ground.
        let color = [red, green, blue].map(|channel| (f32::from(channel) / 255.0).powi(2));
        lit.iter().for_each(|pos| {
            let (old, strength) = (self.at(pos), 1.0 - distance(pos, source) / (radius as f32 + 1.0));
            self.0.set(
                pos,
                Light { glow: [0, 1, 2].map(|i| old.glow[i].max(level(color[i] * strength))), ..old },
            );
        });
    }
}

/// Everything but tiles that may give light.
fn possible_sources(view: &View) -> impl Iterator<Item = (Pos, &Kind)> {
    let clouds = view.hazards.clouds.iter().map(|(pos, kind)| (*pos, kind));
    let entities = view.entities.iter().filter_map(|entity| Some((entity.pos()?, entity)));
    let entities =
        entities.flat_map(|(pos, entity)| kind_and_conditions(entity).map(move |kind| (pos, kind)));
    let worn = view.items().filter(|item| item.worn);
    let worn = worn.filter_map(|item| Some((view.entity(item.holder?)?.pos()?, &item.look)));
    clouds.chain(entities).chain(worn)
}

fn distance(a: Pos, b: Pos) -> f32 {
    (a.distance_squared(b) as f32).sqrt()
}

fn level(strength: f32) -> u8 {
    (strength * f32::from(Light::FULL) + 0.5) as u8
}

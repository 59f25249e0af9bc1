use protocol::{CellSet, Grid, HeroState, Kind, Pos, Rgb, View, cast_sight, limits};

use super::entities::kind_and_conditions;

const TORCH_HALF_STRENGTH_CELLS: f32 = 4.2;
const MAX_RADIUS: u32 = limits::SIGHT_RADIUS.unsigned_abs();
const BEARER_GLOW: Rgb = Rgb(255, 150, 40);
const BEARER_GLOW_RADIUS: u32 = 5;

/// Light strengths, each from 0 to 1.
#[derive(Clone, Copy, Default)]
pub(crate) struct Light {
    pub torch: f32,
    /// Red, green and blue light from everything but the heroes' torches.
    pub glow: [f32; 3],
}

pub(crate) struct LightMap(Grid<Light>);

impl LightMap {
    pub(super) fn new(view: &View) -> Self {
        let mut map = Self(Grid::filled(view.size(), Light::default()));
        for hero in view.heroes().filter(|hero| hero.state != HeroState::Away).take(limits::HEROES) {
            map.add_torch(view, hero.pos(), if hero.state == HeroState::Down { 0.5 } else { 1.0 });
        }
        for (pos, kind) in possible_sources(view) {
            if let Some(look) = view.look(kind).filter(|look| look.light > 0) {
                map.add_glow(view, pos, look.color, look.light.min(MAX_RADIUS));
            }
        }
        if let Some(pos) = view.party.bearer.and_then(|bearer| view.entity(bearer)?.pos()) {
            map.add_glow(view, pos, BEARER_GLOW, BEARER_GLOW_RADIUS);
        }
        map
    }

    pub(crate) fn at(&self, pos: Pos) -> Light {
        self.0.get(pos).unwrap_or_default()
    }

    fn add_torch(&mut self, view: &View, source: Pos, brightness: f32) {
        for (pos, distance) in lit_cells(view, source, view.sight_radius().unsigned_abs()) {
            let (old, strength) =
                (self.at(pos), brightness / (1.0 + (distance / TORCH_HALF_STRENGTH_CELLS).powi(3)));
            self.0.set(pos, Light { torch: strength.max(old.torch), ..old });
        }
    }

    fn add_glow(&mut self, view: &View, source: Pos, Rgb(red, green, blue): Rgb, radius: u32) {
        // Square each channel to make the colour more vivid, because a pale glow looks grey on dark ground.
        let color = [red, green, blue].map(|channel| (f32::from(channel) / 255.0).powi(2));
        for (pos, distance) in lit_cells(view, source, radius) {
            let (old, strength) = (self.at(pos), (1.0 - distance / (radius as f32 + 1.0)).max(0.0));
            self.0.set(pos, Light { glow: [0, 1, 2].map(|i| old.glow[i].max(color[i] * strength)), ..old });
        }
    }
}

fn possible_sources(view: &View) -> impl Iterator<Item = (Pos, &Kind)> {
    let tiles = view.shown.iter().filter_map(|pos| Some((pos, view.tiles.kind_at(pos)?)));
    let clouds = view.hazards.clouds.iter().map(|(pos, kind)| (*pos, kind));
    let entities = view.entities.iter().filter_map(|entity| Some((entity.pos()?, entity)));
    let entities =
        entities.flat_map(|(pos, entity)| kind_and_conditions(entity).map(move |kind| (pos, kind)));
    let worn = view.items().filter(|item| item.worn);
    let worn = worn.filter_map(|item| Some((view.entity(item.holder?)?.pos()?, &item.look)));
    tiles.chain(clouds).chain(entities).chain(worn)
}

fn lit_cells(view: &View, source: Pos, radius: u32) -> Vec<(Pos, f32)> {
    let mut lit = CellSet::new(view.size());
    if view.size().contains(source) {
        let is_transparent = |pos| view.tile(pos).is_some_and(|tile| tile.transparent);
        cast_sight(source, radius as i32, is_transparent, &mut lit);
    }
    lit.iter().map(|pos| (pos, (pos.distance_squared(source) as f32).sqrt())).collect()
}

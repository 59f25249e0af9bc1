//! The torch's light, and the coloured glow of whatever else shines.

use protocol::{CellSet, Entity, Grid, HeroState, Kind, Pos, Rgb, View, cast_sight, limits};
use ratatui::style::Color;

/// How bright the edge of the torchlight is, in percent.
pub(super) const DIMMEST: u64 = 62;
const HEARTH_FIRE: (Rgb, u32) = (Rgb(255, 150, 40), 4);
/// The share of a glow's colour that the ground beneath it takes, in percent.
const TINT: u32 = 26;
/// No ground is brighter, because a terminal with few colours shows anything brighter in reverse.
const BRIGHTEST_GROUND: u8 = 127;

pub(super) struct Lighting<'a> {
    view: &'a View,
    glow: Grid<[u8; 3]>,
}

impl<'a> Lighting<'a> {
    pub(super) fn new(view: &'a View) -> Self {
        let mut lighting = Self { view, glow: Grid::filled(view.size(), [0; 3]) };
        let tiles = view.shown.iter().filter_map(|pos| Some((pos, view.tiles.kind_at(pos)?)));
        let clouds = view.hazards.clouds.iter().map(|(pos, kind)| (*pos, kind));
        let entities = view.entities.iter().filter_map(|entity| Some((entity.pos()?, entity)));
        let entities = entities.flat_map(|(pos, entity)| looks(entity).map(move |kind| (pos, kind)));
        let worn = view.items().filter(|item| item.worn);
        let worn = worn.filter_map(|item| Some((view.entity(item.holder?)?.pos()?, &item.look)));
        for (pos, kind) in tiles.chain(clouds).chain(entities).chain(worn) {
            if let Some(look) = view.look(kind).filter(|look| look.light > 0) {
                lighting.shine(pos, (look.color, look.light));
            }
        }
        if let Some(pos) = view.party.bearer.and_then(|bearer| view.entity(bearer)?.pos()) {
            lighting.shine(pos, HEARTH_FIRE);
        }
        lighting
    }

    fn shine(&mut self, source: Pos, (Rgb(red, green, blue), radius): (Rgb, u32)) {
        let (view, radius) = (self.view, radius.min(limits::SIGHT_RADIUS.unsigned_abs()));
        if !view.size().contains(source) {
            return;
        }
        let mut lit = CellSet::new(view.size());
        cast_sight(
            source,
            radius as i32,
            |pos| view.tile(pos).is_some_and(|tile| tile.transparent),
            &mut lit,
        );
        for pos in lit.iter() {
            let faded = (pos.distance_squared(source) * 10_000).isqrt() as u32 / (radius + 1);
            let strength = 100_u32.saturating_sub(faded);
            let (old, new) = (self.glow.get(pos).unwrap_or_default(), [red, green, blue]);
            self.glow.set(pos, [0, 1, 2].map(|i| old[i].max((u32::from(new[i]) * strength / 100) as u8)));
        }
    }

    /// The colours of the glyph and of the ground on a cell in sight.
    pub(super) fn colors(&self, pos: Pos, glyph: Rgb, Rgb(red, green, blue): Rgb) -> (Color, Color) {
        let glow = self.glow.get(pos).unwrap_or_default();
        let torch = self.torch(pos);
        let light = torch.max((DIMMEST + u64::from(glow.into_iter().max().unwrap_or(0)) / 4).min(100));
        let [red, green, blue] = [(red, glow[0]), (green, glow[1]), (blue, glow[2])].map(|(own, glow)| {
            let tint = (u32::from(glow) * TINT / 100) as u8;
            scale(own, light * light / 100).saturating_add(tint).min(BRIGHTEST_GROUND)
        });
        (shade(glyph, light), Color::Rgb(red, green, blue))
    }

    /// In percent, from the nearest hero.
    fn torch(&self, pos: Pos) -> u64 {
        let torches = self.view.heroes().filter(|hero| hero.state != HeroState::Away);
        let distance = torches.map(|hero| hero.pos().distance_squared(pos)).min().unwrap_or(0);
        (115_u64.saturating_sub((distance * 28).isqrt())).max(DIMMEST)
    }
}

/// Its own look, and those of its conditions.
fn looks(entity: &Entity) -> impl Iterator<Item = &Kind> {
    let conditions = match entity {
        Entity::Hero(hero) => &hero.conditions[..],
        Entity::Monster(monster) => &monster.conditions,
        _ => &[],
    };
    entity.look().into_iter().chain(conditions.iter().map(|on| &on.look))
}

pub(super) fn shade(Rgb(red, green, blue): Rgb, percent: u64) -> Color {
    Color::Rgb(scale(red, percent), scale(green, percent), scale(blue, percent))
}

fn scale(value: u8, percent: u64) -> u8 {
    (u64::from(value) * percent / 100).min(255) as u8
}

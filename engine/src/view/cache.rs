use protocol::{Entity, Team, View};

use super::entities::{hero_view, item_view, monster_view, prop_view};
use super::party_sheets_and_hazards::{hazards_view, party_view, sheet};
use super::route::route_view;
use crate::rules::{health, levelling, sight};
use crate::stable_hash::StableHasher;
use crate::world::{Game, Location};

/// Keeps one [`View`] up to date with a game. Items, hero sheets and the route are most of a view and
/// seldom change, so they are rebuilt only when a hash of their inputs changes.
pub struct ViewCache {
    view: View,
    items_hash: Option<u64>,
    sheets_hash: Option<u64>,
    route_hash: Option<u64>,
    /// Each hero's `(maximum hit points, maximum sparks)`. Recomputed whenever the hero sheets are.
    maxima: Vec<(u32, u32)>,
}

impl ViewCache {
    pub fn new(game: &Game) -> Self {
        let mut cache = Self {
            view: View::new(game.floor.known_tiles.clone()),
            items_hash: None,
            sheets_hash: None,
            route_hash: None,
            maxima: Vec::new(),
        };
        cache.update(game);
        cache
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn update(&mut self, game: &Game) {
        let (view, merchant_seen) = (&mut self.view, is_merchant_seen(game));
        (view.rev, view.status, view.depth) = (game.rev, game.status, game.floor.depth);
        view.tiles.clone_from(&game.floor.known_tiles);
        view.shown.clone_from(&game.sight.shown);
        view.legend.clone_from(&game.sight.legend);
        view.hazards = hazards_view(game);

        let route_hash = hash_route_inputs(game);
        if self.route_hash.replace(route_hash) != Some(route_hash) {
            view.route = route_view(game);
        }
        let items_hash = hash_item_inputs(game, merchant_seen);
        let sheets_hash = hash_sheet_inputs(game);
        let mut sheets = std::mem::take(&mut view.party.sheets);
        if self.sheets_hash.replace(sheets_hash) != Some(sheets_hash) {
            sheets = game.world.heroes.iter().map(|(id, hero)| sheet(game, id, hero)).collect();
            let maxima = |(id, _)| (health::max(game, id), levelling::max_sparks(game, id));
            self.maxima = game.world.heroes.iter().map(maxima).collect();
        }
        view.party = party_view(game);
        view.party.sheets = sheets;

        if self.items_hash.replace(items_hash) != Some(items_hash) {
            let world = &game.world;
            let to_view = |id| {
                if world.items.has(id) { item_view(game, id, merchant_seen) } else { prop_view(game, id) }
            };
            view.entities = world.spotted.iter().filter_map(|(id, _)| to_view(id)).collect();
        }
        let heroes = game.world.heroes.iter().zip(&self.maxima);
        let heroes = heroes.map(|((id, hero), &maxima)| hero_view(game, id, hero, maxima));
        let visible = sight::visible_monsters(game);
        let monsters =
            visible.filter_map(|(id, pos)| Some(monster_view(game, id, pos, game.world.monsters.get(id)?)));
        let actors: Vec<Entity> = heroes.chain(monsters).collect();
        view.entities.retain(|entity| match entity {
            Entity::Hero(_) | Entity::Monster(_) => actors.iter().any(|actor| actor.id() == entity.id()),
            _ => true,
        });
        for actor in actors {
            match view.entities.binary_search_by_key(&actor.id(), Entity::id) {
                Ok(slot) => view.entities[slot] = actor,
                Err(slot) => view.entities.insert(slot, actor),
            }
        }
    }
}

impl Game {
    pub fn view(&self) -> View {
        ViewCache::new(self).view
    }
}

fn is_merchant_seen(game: &Game) -> bool {
    let mut neutral = game.world.monsters.iter().filter(|(_, state)| state.team == Team::Neutral);
    neutral.any(|(id, _)| sight::is_seen(game, id) && game.breed(id).is_some_and(|breed| breed.buys))
}

/// The hash must include everything that `item_view` and `prop_view` read, except the constant kinds and
/// names.
fn hash_item_inputs(game: &Game, merchant_seen: bool) -> u64 {
    let (world, mut hasher) = (&game.world, StableHasher::default());
    let mut add = |numbers: [u32; 2]| numbers.into_iter().for_each(|number| hasher.add(number.into()));
    add([world.spotted.len() as u32, game.party.disguises.len() as u32 * 2 + u32::from(merchant_seen)]);
    for (id, location) in world.locations.iter() {
        add(match *location {
            Location::Ground(pos) => [id.0, (pos.x as u32) << 16 | pos.y as u32],
            Location::Pack(holder) => [id.0, !holder.0],
        });
    }
    for (_, item) in world.items.iter() {
        let tags = u32::from(item.price.is_some()) | u32::from(item.pick_from.is_some()) << 1;
        add([item.plus << 2 | tags, item.charges.unwrap_or(0)]);
    }
    for (id, hero) in world.heroes.iter() {
        add([id.0, hero.looted.len() as u32]);
        hero.worn.iter().for_each(|item| add([id.0, item.0]));
    }
    hasher.finish()
}

/// The hash must include everything that the hero sheets and `maxima` are computed from.
fn hash_sheet_inputs(game: &Game) -> u64 {
    let (world, mut hasher) = (&game.world, StableHasher::default());
    [
        game.party.level.into(),
        game.status as u64,
        game.floor.role as u64,
        game.party.gold.into(),
        game.party.route.challenge.into(),
    ]
    .into_iter()
    .for_each(|n| hasher.add(n));
    game.floor.mood.iter().for_each(|mood| hasher.add_text(mood.as_str()));
    for (id, hero) in world.heroes.iter() {
        let conditions = world.conditions_of(id).map(|condition| &condition.kind);
        conditions.chain([&hero.class]).for_each(|kind| hasher.add_text(kind.as_str()));
        let gear = hero.worn.iter().flat_map(|&item| [item.0, world.items.get(item).map_or(0, |it| it.plus)]);
        let (max_hp, choices) =
            (world.health.get(id).map_or(0, |it| it.max), hero.perks.len() << 8 | hero.offer.len());
        let own =
            [id.0, max_hp, hero.wounds, hero.has_acted.into(), choices as u32, hero.curses.len() as u32];
        own.into_iter().chain(gear).for_each(|n| hasher.add(n.into()));
    }
    hasher.finish()
}

/// The hash must include everything that `route_view` reads and that can change without a change of stage.
fn hash_route_inputs(game: &Game) -> u64 {
    let (route, mut hasher) = (&game.party.route, StableHasher::default());
    let ids = game.floor.stage.iter().chain(&route.length).chain(route.votes.values());
    ids.for_each(|id| hasher.add_text(id.as_str()));
    route.votes.keys().for_each(|hero| hasher.add(hero.0.into()));
    hasher.finish()
}

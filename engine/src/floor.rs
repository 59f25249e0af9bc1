//! The floor that the party is on, and how its monsters and loot come to be there.

use std::sync::Arc;

use protocol::{Id, Kind, Pos, TileMap};
use serde::{Deserialize, Serialize};

use crate::Game;
use crate::terrain::Terrain;
use crate::world::{Health, Item, Location, Mind};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Floor {
    pub depth: u32,
    pub name: Arc<str>,
    pub terrain: Terrain,
    /// The terrain as the party last saw it.
    pub memory: TileMap,
    /// Where heroes arrive. Never empty.
    pub starts: Vec<Pos>,
    /// What was rolled with the floor and has not yet appeared.
    pub reserves: Vec<Spawn>,
}

/// Something that appears when the party first has `party_size` heroes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Spawn {
    pub pos: Pos,
    pub kind: Kind,
    pub party_size: usize,
    pub awake: bool,
    pub hp: Option<u32>,
}

impl Spawn {
    pub(crate) fn new(kind: Kind, pos: Pos) -> Self {
        Self { pos, kind, party_size: 0, awake: false, hp: None }
    }
}

impl Floor {
    pub(crate) fn new(
        depth: u32,
        name: Arc<str>,
        terrain: Terrain,
        starts: Vec<Pos>,
        spawns: Vec<Spawn>,
    ) -> Self {
        Self { depth, name, memory: TileMap::new(terrain.size()), terrain, starts, reserves: spawns }
    }
}

/// Brings in the reserves that the party's size calls for, out of its sight.
pub(crate) fn call_up_reserves(game: &mut Game) {
    let party_size = game.world.heroes.len();
    let due: Vec<Spawn> =
        game.floor.reserves.extract_if(.., |spawn| spawn.party_size <= party_size).collect();
    for mut due in due {
        let hidden = |&pos: &Pos| is_free(game, pos) && !game.sight.shows(pos);
        let Some(pos) = game.floor.terrain.walk_from(due.pos).find(hidden) else { continue };
        due.pos = pos;
        spawn(game, &due);
    }
}

pub(crate) fn spawn(game: &mut Game, spawn: &Spawn) -> Id {
    let name = game.content.looks.get(&spawn.kind).map(|look| look.name.clone()).unwrap_or_default();
    let world = &mut game.world;
    let id = world.spawn(name);
    world.kinds.set(id, spawn.kind.clone());
    if let Some(breed) = game.content.breeds.get(&spawn.kind) {
        world.places.set(id, spawn.pos);
        world.health.set(id, Health::full(spawn.hp.unwrap_or(breed.hp)));
        world.energy.set(id, 0);
        world.minds.set(id, Mind { awake: spawn.awake, ..Mind::default() });
    } else {
        world.locations.set(id, Location::Ground(spawn.pos));
    }
    if game.content.items.contains_key(&spawn.kind) {
        world.items.set(id, Item::default());
    }
    id
}

/// Whether an actor could be put there.
pub(crate) fn is_free(game: &Game, pos: Pos) -> bool {
    game.floor.terrain.walkable(pos) && game.world.places.occupant(pos).is_none()
}

pub(crate) fn change_tile(game: &mut Game, pos: Pos, kind: &Kind) {
    let was_transparent = game.floor.terrain.tile(pos).transparent;
    game.floor.terrain.set(pos, kind.as_str(), &game.content);
    game.sight.tile_changed(pos, was_transparent != game.floor.terrain.tile(pos).transparent);
}

/// Puts an actor on a free cell. Every way of getting somewhere ends here, so that a cell does the
/// same to whoever walks, is pushed or appears there.
pub(crate) fn enter(game: &mut Game, actor: Id, pos: Pos) {
    game.world.places.set(actor, pos);
    if let Some(trodden) = game.floor.terrain.tile(pos).trodden.clone() {
        change_tile(game, pos, &trodden);
    }
}

pub(crate) fn swap(game: &mut Game, a: Id, b: Id) {
    if let (Some(from_a), Some(from_b)) = (game.world.places.remove(a), game.world.places.remove(b)) {
        enter(game, a, from_b);
        enter(game, b, from_a);
    }
}

//! The floor that the party is on, and how its monsters and loot come to be there.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use protocol::{Id, Kind, Pos, Role, Team, TileMap};
use serde::{Deserialize, Serialize};

use super::{Boss, Game, Health, Item, Location, Mind, Terrain};
use crate::content::Content;
use crate::mapgen::ascii_map::Sketch;
use crate::rules::ground::clouds::Cloud;
use crate::rules::{ground, loot, scaling};
use crate::size_limits;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Floor {
    /// None in a scenario.
    pub stage: Option<Kind>,
    pub role: Role,
    pub depth: u32,
    pub name: Arc<str>,
    pub terrain: Terrain,
    pub clouds: BTreeMap<Pos, Cloud>,
    /// For how many rounds each mechanism that counts them has been as it is.
    #[serde(default)]
    pub ages: BTreeMap<Pos, u32>,
    /// What each seat's removed heroes had their share of, so that joining again mints nothing.
    #[serde(default)]
    pub shares: BTreeMap<u8, BTreeSet<Id>>,
    /// The terrain as the party last saw it.
    pub memory: TileMap,
    /// Where heroes arrive. Never empty.
    pub starts: Vec<Pos>,
    /// What was rolled with the floor and has not yet appeared.
    pub reserves: Vec<Spawn>,
    /// Rounds of the fire's bearer, which time the pursuit.
    pub pursuit: u32,
    /// How many heroes after the first its monsters are matched to.
    #[serde(default)]
    pub friends: u32,
    /// How many heroes after the first have brought monsters of their own to it.
    #[serde(default)]
    pub throng: u32,
}

/// Something that appears when the party first has `party_size` heroes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Spawn {
    pub pos: Pos,
    pub kind: Kind,
    pub party_size: usize,
    pub awake: bool,
    pub hp: Option<u32>,
    /// In place of the breed's own.
    pub team: Option<Team>,
    pub plus: u32,
    pub for_sale: bool,
}

impl Spawn {
    pub(crate) fn new(kind: Kind, pos: Pos) -> Self {
        Self { pos, kind, ..Self::default() }
    }

    pub(crate) fn is_foe(&self, content: &Content) -> bool {
        content.breeds.get(&self.kind).is_some_and(|breed| self.team.unwrap_or(breed.team) == Team::Foe)
    }
}

impl Floor {
    pub(crate) fn new(depth: u32, name: Arc<str>, Sketch { terrain, starts, spawns }: Sketch) -> Self {
        let (memory, clouds) = (TileMap::new(terrain.size()), BTreeMap::new());
        Self {
            stage: None,
            role: Role::Floor,
            depth,
            name,
            terrain,
            clouds,
            ages: BTreeMap::new(),
            shares: BTreeMap::new(),
            memory,
            starts,
            reserves: spawns,
            pursuit: 0,
            friends: 0,
            throng: 0,
        }
    }
}

/// Brings in the reserves that the party's size calls for: where they were rolled if no one has
/// arrived yet, and else out of sight.
pub(crate) fn call_up_reserves(game: &mut Game) {
    let (heroes, crowd, content) = (game.world.heroes.len(), scaling::crowd(game), &game.content);
    let is_due = |spawn: &mut Spawn| spawn.party_size <= if spawn.is_foe(content) { crowd } else { heroes };
    let due: Vec<Spawn> = game.floor.reserves.extract_if(.., is_due).collect();
    game.floor.throng = game.floor.throng.max(crowd as u32 - 1);
    for mut due in due {
        let is_monster = game.content.breeds.contains_key(&due.kind);
        let fits = |&pos: &Pos| !game.sight.shows(pos) && (!is_monster || ground::is_free(game, pos));
        let nearby = ground::safe_cells_near(game, due.pos).take_while(|_| !game.budget.is_spent());
        let pos = [due.pos].into_iter().chain(nearby).find(fits);
        let Some(pos) = pos.filter(|_| size_limits::has_room_for_a_thing(game)) else { continue };
        due.pos = pos;
        due.awake |= game.floor.role == Role::Flight;
        spawn(game, &due);
    }
}

pub(crate) fn spawn(game: &mut Game, spawn: &Spawn) -> Id {
    let name = game.content.looks.get(&spawn.kind).map(|look| look.name.clone()).unwrap_or_default();
    let breed = game.content.breeds.get(&spawn.kind);
    let team = spawn.team.or(breed.map(|breed| breed.team)).unwrap_or_default();
    let hp = breed.map(|breed| spawn.hp.unwrap_or(scaling::health(game, breed.hp, team)));
    let world = &mut game.world;
    let id = world.spawn(name);
    world.kinds.set(id, spawn.kind.clone());
    if let Some((breed, hp)) = breed.zip(hp) {
        world.places.set(id, spawn.pos);
        world.health.set(id, Health::full(hp));
        world.energy.set(id, 0);
        world.minds.set(id, Mind { awake: spawn.awake || team != Team::Foe, team, ..Mind::default() });
        if !breed.phases.is_empty() {
            world.bosses.set(id, Boss { phase: None });
        }
    } else {
        world.locations.set(id, Location::Ground(spawn.pos));
    }
    if let Some(item) = game.content.items.get(&spawn.kind) {
        let plus = if loot::is_enchantable(item.group) { spawn.plus } else { 0 };
        let price = spawn.for_sale.then_some(loot::price(item, plus, item.charges));
        world.items.set(id, Item { plus, charges: item.charges, price, ..Item::default() });
    }
    id
}

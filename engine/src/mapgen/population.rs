//! Places a floor's monsters and items. They are rolled for every party size at once, so that the floor does
//! not depend on who joins.

use std::collections::VecDeque;

use protocol::{CellSet, Kind, Pos, Team, limits};

use super::Rect;
use super::blueprint::SIZE;
use super::decks::Hand;
use super::spawn_roller::{Random, SpawnRoller};
use super::start_and_stairs::{Layout, SAFE_RADIUS};
use super::vaults::{VaultSite, free_plots};
use crate::content::{Breed, FloorMood, Ref};
use crate::percent;
use crate::world::Spawn;

const AWAKE_PERCENT: u32 = 10;
/// A neutral character is placed near the start, so that the party meets them. This is roughly how many of
/// the nearest cells are candidates.
const MAX_PERSON_OFFSET: u32 = 150;
const ESCORT_RADIUS: u32 = 3;
/// A monster that had to go further than this to find its `ground` is not part of the band.
const BAND_RADIUS: u32 = 8;
/// Provisions lie this many steps from the start, so that arriving heroes do not hide them.
const PROVISION_DISTANCE: u32 = 2;

pub(super) fn populate(
    layout: &Layout,
    hand: &Hand,
    mood: Option<&FloorMood>,
    sites: &[VaultSite],
    roller: &mut SpawnRoller,
) -> Vec<Spawn> {
    let stage = hand.stop.stage;
    let crowding = mood.map_or(100, |mood| mood.population);
    let population = percent::rounded_up(hand.population, crowding);
    // A crowded floor needs fuller rooms, or it could run out of them.
    let per_room = percent::rounded_up(stage.per_room, crowding.max(100));
    let region = roller.habitat.region.and_then(|region| roller.content.regions.get(region));
    let mut floor = Populator::new(layout, sites, roller);
    floor.awake_percent = mood.and_then(|mood| mood.awake).or(hand.awake).unwrap_or(floor.awake_percent);
    stage.people.iter().for_each(|person| floor.add_person(person));
    let puzzle =
        |site: &VaultSite| floor.roller.content.vaults.get(&site.id).is_some_and(|vault| vault.puzzle);
    let locks: usize = sites.iter().filter(|site| !puzzle(site)).map(VaultSite::locks).sum();
    (0..locks).for_each(|_| floor.add_item(&"key".into(), 1));
    let shrines = floor.roller.rng.roll(stage.shrines);
    floor.repeat(shrines, |floor| floor.add_random(Random::Shrine, 1));
    hand.event.into_iter().for_each(|event| floor.add_item(event, 1));
    region
        .iter()
        .flat_map(|region| &region.bounty)
        .chain(&stage.finds)
        .for_each(|&what| floor.add_random(what, 1));
    let mut bands: Vec<&Kind> = stage.bands.iter().map(Ref::id).collect();
    floor.roller.rng.shuffle(&mut bands);
    let (mut bands, mut bands_placed) = (bands.into_iter().cycle(), 0);
    for party_size in 1..=limits::HEROES {
        let scaling = floor.roller.content.scaling(party_size);
        for band in bands.by_ref().take(scaling.bands.saturating_sub(bands_placed) as usize) {
            bands_placed += 1;
            if floor.roller.budget.try_spend(1) {
                floor.add_group(band, u32::MAX, party_size, false);
            }
        }
        floor.add_groups(percent::rounded_down(population, scaling.monsters), per_room, party_size);
        stage.provisions.iter().for_each(|item| floor.add_provision(item, party_size));
        floor.repeat(stage.loot, |floor| floor.add_random(Random::Item, party_size));
        let more_supplies =
            scaling.supplies.saturating_sub(floor.roller.content.scaling(party_size - 1).supplies);
        for (item, &count) in &stage.supplies {
            let count =
                if party_size == 1 { floor.roller.rng.roll(count) } else { count.0.min(1) * more_supplies };
            floor.repeat(count, |floor| floor.add_item(item, party_size));
        }
    }
    floor.spawns
}

struct Populator<'a, 'c> {
    layout: &'a Layout,
    roller: &'a mut SpawnRoller<'c>,
    free: CellSet,
    rooms: Vec<Room>,
    spawns: Vec<Spawn>,
    monsters: u32,
    /// The chance that a band is awake from the start.
    awake_percent: u32,
    /// The number and the position of each band. Monsters added for a larger party join these bands in turn.
    lairs: VecDeque<(u32, Pos)>,
}

struct Room {
    /// Shuffled, so that the first free cell is a random one.
    cells: Vec<Pos>,
    monsters: u32,
}

impl<'a, 'c> Populator<'a, 'c> {
    fn new(layout: &'a Layout, sites: &[VaultSite], roller: &'a mut SpawnRoller<'c>) -> Self {
        let rooms = free_plots(sites).map(|plot| {
            let mut cells: Vec<Pos> =
                plot.bounds().cells().filter(|&pos| layout.placeable.contains(pos)).collect();
            roller.rng.shuffle(&mut cells);
            Room { cells, monsters: 0 }
        });
        let rooms = rooms.collect();
        let spawns: Vec<Spawn> = sites.iter().flat_map(|site| &site.spawns).cloned().collect();
        let vault_monsters =
            spawns.iter().filter(|spawn| spawn.party_size <= 1 && spawn.is_foe(roller.content)).count();
        Self {
            layout,
            roller,
            free: layout.placeable.clone(),
            rooms,
            spawns,
            monsters: vault_monsters as u32,
            awake_percent: AWAKE_PERCENT,
            lairs: VecDeque::new(),
        }
    }

    fn repeat(&mut self, times: u32, action: impl Fn(&mut Self)) {
        for _ in 0..times {
            if !self.roller.budget.try_spend(1) {
                return;
            }
            action(self);
        }
    }

    fn add(&mut self, spawn: Spawn) {
        self.free.remove(spawn.pos);
        self.spawns.push(spawn);
    }

    /// Places a neutral character with eight free cells around them, so that they block no path.
    fn add_person(&mut self, person: &Kind) {
        let (layout, free) = (self.layout, &self.free);
        let walk = layout.terrain.flood(layout.start, |pos| layout.open.contains(pos));
        let skipped = self.roller.rng.below(MAX_PERSON_OFFSET) as usize;
        let cell =
            walk.skip(skipped).find(|&pos| Rect::around(pos, 1).cells().all(|cell| free.contains(cell)));
        cell.into_iter().for_each(|pos| self.add(Spawn::new(person.clone(), pos)));
    }

    fn free_cell(&mut self) -> Option<Pos> {
        let first = self.roller.rng.below(self.rooms.len() as u32) as usize;
        let rooms = self.rooms[first..].iter().chain(&self.rooms[..first]);
        let mut cells = rooms.flat_map(|room| &room.cells).copied().enumerate();
        let found = cells.find(|&(_, pos)| self.free.contains(pos));
        self.roller.budget.spend_on_scan(found.map_or(SIZE.area(), |(passed, _)| passed));
        found.map(|(_, pos)| pos)
    }

    fn add_item(&mut self, item: &Kind, party_size: usize) {
        if let Some(pos) = self.free_cell() {
            self.add(Spawn { party_size, ..Spawn::new(item.clone(), pos) });
        }
    }

    fn add_provision(&mut self, item: &Kind, party_size: usize) {
        let layout = self.layout;
        let near = layout.terrain.flood(layout.start, |pos| layout.open.contains(pos));
        let is_taken = |pos: &Pos| self.spawns.iter().any(|spawn| spawn.pos == *pos);
        self.roller.budget.spend(self.spawns.len());
        let cell =
            near.filter(|pos| pos.steps_to(layout.start) >= PROVISION_DISTANCE).find(|pos| !is_taken(pos));
        if let Some(pos) = cell.filter(|_| !self.roller.budget.is_spent()) {
            self.add(Spawn { party_size, ..Spawn::new(item.clone(), pos) });
        }
    }

    fn add_random(&mut self, what: Random, party_size: usize) {
        if let Some(spawn) = self.free_cell().and_then(|pos| self.roller.roll(what, pos)) {
            self.add(Spawn { party_size, ..spawn });
        }
    }

    fn add_groups(&mut self, wanted: u32, max_per_room: u32, party_size: usize) {
        let from_behind = self.roller.content.scaling(party_size).from_behind;
        while self.monsters < wanted
            && let Some(leader) = self.roller.breed(Team::Foe)
        {
            let from_behind = party_size > 1 && self.roller.rng.chance(from_behind);
            if self.add_group(leader, max_per_room, party_size, from_behind).is_none() {
                return;
            }
        }
    }

    fn add_group(
        &mut self,
        leader: &Kind,
        max_per_room: u32,
        party_size: usize,
        from_behind: bool,
    ) -> Option<()> {
        let (layout, content) = (self.layout, self.roller.content);
        let breed = content.breeds.get(leader)?;
        let Breed { escort, ground, .. } = &**breed;
        let (room, (band, lair)) = match party_size {
            1 => {
                let (room, lair) = self.new_lair(ground.as_deref(), max_per_room)?;
                (Some(room), (Some(self.lairs.len() as u32), lair))
            }
            _ => (None, self.beside_a_lair(ground.as_deref())?),
        };
        let from_behind = from_behind && band.is_some() && !breed.stays_put();
        let near = layout
            .terrain
            .flood(lair, |pos| layout.open.contains(pos) && pos.steps_to(lair) <= ESCORT_RADIUS);
        let awake = self.roller.rng.chance(self.awake_percent) && party_size == 1;
        let kinds = [leader].into_iter().chain(escort.iter().map(Ref::id));
        let group = kinds.zip(near.filter(|&pos| self.can_hold_monster(pos)));
        let member = Spawn { party_size, awake, band, from_behind, ..Spawn::default() };
        let group: Vec<Spawn> =
            group.map(|(kind, pos)| Spawn { kind: kind.clone(), pos, ..member.clone() }).collect();
        if let Some(room) = room {
            self.rooms[room].monsters += group.len() as u32;
            self.lairs.push_back((self.lairs.len() as u32, lair));
        }
        self.monsters += group.len() as u32;
        group.into_iter().for_each(|spawn| self.add(spawn));
        Some(())
    }

    fn can_hold_monster(&self, pos: Pos) -> bool {
        self.free.contains(pos) && pos.steps_to(self.layout.start) > SAFE_RADIUS
    }

    /// Picks a place for a monster group, on a `ground` tile if possible. Returns the room's index and cell.
    fn new_lair(&mut self, ground: Option<&Kind>, max_per_room: u32) -> Option<(usize, Pos)> {
        let mut rooms: Vec<_> =
            self.rooms.iter().enumerate().filter(|(_, room)| room.monsters < max_per_room).collect();
        self.roller.rng.shuffle(&mut rooms);
        let cells = rooms.iter().flat_map(|&(nth, room)| room.cells.iter().map(move |&pos| (nth, pos)));
        let mut lairs = cells.filter(|&(_, pos)| self.can_hold_monster(pos));
        let at_home =
            ground.and_then(|tile| lairs.clone().find(|&(_, pos)| self.layout.terrain.kind(pos) == tile));
        at_home.or_else(|| lairs.next())
    }

    /// An existing band and a cell beside it, so that a larger party gets bigger fights, not more fights.
    fn beside_a_lair(&mut self, ground: Option<&Kind>) -> Option<(Option<u32>, Pos)> {
        let (layout, (band, lair)) = (self.layout, self.lairs.pop_front()?);
        self.lairs.push_back((band, lair));
        let near = || {
            self.roller
                .budget
                .spend_per_item(layout.terrain.flood(lair, |pos| layout.open.contains(pos)))
                .filter(|&pos| self.can_hold_monster(pos))
        };
        let at_home = ground.and_then(|tile| near().find(|&pos| layout.terrain.kind(pos) == tile));
        let cell = at_home.or_else(|| near().next())?;
        Some(((cell.steps_to(lair) <= BAND_RADIUS).then_some(band), cell))
    }
}

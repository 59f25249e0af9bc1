//! Rules for every generated floor. `TORCHBOUND_SEEDS` sets the number of seeds.

use std::collections::BTreeSet;

use protocol::{CellSet, Kind, limits};

use super::*;
use crate::content::Stage;
use crate::mapgen::ascii_map;
use crate::mapgen::spawn_roller::SpawnRoller;
use crate::mapgen::vaults::VaultSite;
use crate::world::FloorPlan;

/// On the first, a mine has no place for the start until it is dug again. On the second, a swarm fills every
/// room.
const HARD_SEEDS: [u32; 2] = [948, 3557];

pub(super) struct GeneratedFloor {
    pub label: String,
    pub stage: &'static Stage,
    /// The percentage of the stage's population that its mood leaves.
    crowding: u32,
    pub plan: FloorPlan,
    pub sites: Vec<VaultSite>,
}

impl GeneratedFloor {
    fn new(seed: &str, hand: &Hand<'static>) -> Self {
        let (plan, sites) = mapgen::make_plan(&CONTENT, seed, hand).unwrap();
        let mood = hand.mood.map(|mood| format!(", {mood}")).unwrap_or_default();
        let label = format!("{} of seed {seed}{mood}", hand.stop.id);
        let crowding = hand.mood.map_or(100, |mood| CONTENT.moods[mood].population);
        Self { label, stage: hand.stop.stage, crowding, plan, sites }
    }
}

/// The hands of every generated stage, in every region, by order.
fn hands(seed: &str) -> Vec<Hand<'static>> {
    let generated = CONTENT.stages.iter().filter(|(_, stage)| stage.map.is_none());
    let mut hands: Vec<Hand> = generated.map(|(id, _)| hand(&CONTENT, seed, id.as_str())).collect();
    hands.sort_by_key(|hand| hand.stop.stage.order);
    hands
}

pub(super) fn floors_of_run(seed: &str) -> impl Iterator<Item = GeneratedFloor> {
    hands(seed).into_iter().map(move |hand| GeneratedFloor::new(seed, &hand))
}

/// Every generated stage, with the moods handed round so that each seed has every mood, and the next seed has
/// it on another stage.
fn floors_under_every_mood(seed: u32) -> impl Iterator<Item = GeneratedFloor> {
    let drawn = CONTENT.moods.iter().filter(|(_, mood)| mood.found.weight > 0).map(|(id, _)| Some(id));
    let (moods, mut hands): (Vec<_>, _) = (drawn.chain([None]).collect(), hands(&seed.to_string()));
    let free: Vec<_> = hands.iter_mut().filter(|hand| hand.stop.stage.moods > 0).collect();
    assert!(free.len() >= moods.len());
    free.into_iter().zip(moods.iter().cycle().skip(seed as usize)).for_each(|(hand, &mood)| hand.mood = mood);
    hands.into_iter().map(move |hand| GeneratedFloor::new(&seed.to_string(), &hand))
}

fn seeds() -> u32 {
    std::env::var("TORCHBOUND_SEEDS").map_or(5, |count| count.parse().unwrap())
}

fn floors(seeds: u32) -> impl Iterator<Item = GeneratedFloor> {
    (0..seeds).flat_map(|seed| floors_of_run(&seed.to_string()).collect::<Vec<_>>())
}

impl GeneratedFloor {
    fn puzzles(&self) -> impl Iterator<Item = &VaultSite> {
        self.sites.iter().filter(|site| CONTENT.vaults[&site.id].puzzle)
    }

    fn is_in_puzzle(&self, pos: Pos) -> bool {
        self.puzzles().any(|site| site.bounds.contains(pos))
    }

    fn is_safe(&self, pos: Pos) -> bool {
        self.plan.terrain.walkable(pos) && !self.plan.terrain.tile(pos).harmful
    }

    fn is_lock(&self, pos: Pos) -> bool {
        self.plan.terrain.tile(pos).unlocks.is_some()
    }

    /// The cells reachable from the start through `open` cells. A neutral monster blocks the way past it.
    fn reachable_cells(&self, open: impl Fn(Pos) -> bool) -> CellSet {
        let (terrain, size) = (&self.plan.terrain, self.plan.terrain.size());
        let (mut people, mut reached) = (CellSet::new(size), CellSet::new(size));
        self.plan.spawns.iter().filter(|spawn| is_neutral(spawn)).for_each(|spawn| people.insert(spawn.pos));
        let walk = terrain.flood(self.plan.starts[0], |pos| !people.contains(pos) && open(pos));
        walk.for_each(|pos| reached.insert(pos));
        let met = people.iter().filter(|pos| pos.neighbours().any(|next| reached.contains(next)));
        met.collect::<Vec<_>>().into_iter().for_each(|pos| reached.insert(pos));
        reached
    }

    fn foes(&self, party_size: usize) -> impl Iterator<Item = &Spawn> {
        self.plan.spawns.iter().filter(move |spawn| spawn.party_size <= party_size && spawn.is_foe(&CONTENT))
    }
}

fn is_neutral(spawn: &Spawn) -> bool {
    CONTENT.breeds.get(&spawn.kind).is_some_and(|breed| breed.team == protocol::Team::Neutral)
}

/// Checks five properties in one test, because generating a floor is much slower than checking it.
#[test]
fn every_floor_can_be_finished_and_is_fair() {
    for floor in (0..seeds()).chain(HARD_SEEDS).flat_map(floors_under_every_mood) {
        stairs_keys_and_starts_are_reached_without_a_key_a_trap_a_chasm_or_a_vault(&floor);
        everything_outside_a_puzzle_is_reached_unharmed(&floor);
        a_vault_is_as_it_was_drawn_and_is_joined_at_its_digits(&floor);
        monsters_and_potions_suit_every_party_size(&floor);
        nearly_all_ground_has_room_for_two_abreast(&floor);
    }
}

fn stairs_keys_and_starts_are_reached_without_a_key_a_trap_a_chasm_or_a_vault(floor: &GeneratedFloor) {
    let GeneratedFloor { label, plan: FloorPlan { terrain, starts, spawns }, sites, .. } = floor;
    let reached = floor
        .reachable_cells(|pos| floor.is_safe(pos) && !sites.iter().any(|site| site.bounds.contains(pos)));
    assert_eq!(reached.iter().filter(|&pos| terrain.tile(pos).stairs).count(), 1, "{label}");
    assert!(starts.iter().all(|&pos| floor.is_safe(pos) && reached.contains(pos)), "{label}");
    let keys = spawns.iter().filter(|key| key.kind.as_str() == "key" && key.party_size <= 1);
    let locks = terrain.size().cells().filter(|&pos| floor.is_lock(pos) && !floor.is_in_puzzle(pos));
    assert_eq!(keys.filter(|key| reached.contains(key.pos)).count(), locks.count(), "{label}");
}

fn everything_outside_a_puzzle_is_reached_unharmed(floor: &GeneratedFloor) {
    let reached = floor.reachable_cells(|pos| {
        floor.is_safe(pos) || floor.is_lock(pos) || floor.plan.terrain.tile(pos).secret
    });
    let ground = floor.plan.terrain.size().cells().filter(|&pos| floor.is_safe(pos));
    let mut all = ground.chain(floor.plan.spawns.iter().map(|spawn| spawn.pos));
    let cut_off = all.find(|&pos| !reached.contains(pos) && !floor.is_in_puzzle(pos));
    assert_eq!(cut_off, None, "{}", mapgen_snapshots::picture(floor));
}

fn a_vault_is_as_it_was_drawn_and_is_joined_at_its_digits(floor: &GeneratedFloor) {
    let reached = floor.reachable_cells(|pos| floor.is_safe(pos));
    assert!((1..=3).contains(&floor.sites.len()) && floor.puzzles().count() <= 1, "{}", floor.label);
    assert!(floor.stage.landmarks.iter().all(|id| floor.sites.iter().any(|site| site.id == **id)));
    for site in &floor.sites {
        let vault = &CONTENT.vaults[&site.id];
        let mut drawings = vault.drawings().map(|map| {
            let roller = &mut SpawnRoller::with_fixed_seed(&CONTENT);
            let mut drawn = ascii_map::parse(map.get_ref(), &vault.legend, roller).unwrap();
            drawn.terrain.replace_tiles(&floor.stage.palette, &CONTENT);
            drawn
        });
        let is_stamped = |FloorPlan { terrain, .. }: &FloorPlan| {
            terrain
                .size()
                .cells()
                .all(|pos| terrain.kind(pos) == floor.plan.terrain.kind(site.floor_pos(pos)))
        };
        let drawn = drawings.find(is_stamped).unwrap_or_else(|| panic!("{} in {}", site.id, floor.label));
        assert!(
            drawn.starts.iter().all(|&pos| reached.contains(site.floor_pos(pos))),
            "{} in {}",
            site.id,
            floor.label
        );
    }
}

fn monsters_and_potions_suit_every_party_size(floor: &GeneratedFloor) {
    let (label, spawns) = (&floor.label, &floor.plan.spawns);
    let nearest = floor.foes(limits::HEROES).map(|foe| foe.pos.steps_to(floor.plan.starts[0])).min();
    assert!(nearest > Some(10), "{label}: {nearest:?}");
    let (alone, crowd) = (floor.foes(1).count(), floor.foes(limits::HEROES).count());
    let crowded = |monsters: u32| (monsters * floor.crowding).div_ceil(100);
    let wanted = (crowded(floor.stage.population) * CONTENT.scaling(limits::HEROES).monsters / 100) as usize;
    assert!(
        (crowded(15)..=crowded(18) + 2).contains(&(alone as u32)) && (wanted..=wanted + 10).contains(&crowd),
        "{label}: {alone} and {crowd}"
    );
    let cells: BTreeSet<Pos> = floor.foes(limits::HEROES).map(|foe| foe.pos).collect();
    assert_eq!(cells.len(), crowd, "{label}");
    for party_size in 1..=limits::HEROES {
        let is_potion = |spawn: &Spawn| spawn.kind.as_str() == "healing" && spawn.party_size <= party_size;
        let potions = spawns.iter().filter(|spawn| is_potion(spawn)).count() as u32;
        assert!(potions >= CONTENT.scaling(party_size).supplies, "{label}");
    }
}

fn nearly_all_ground_has_room_for_two_abreast(floor: &GeneratedFloor) {
    let terrain = &floor.plan.terrain;
    let ground: Vec<Pos> = terrain.size().cells().filter(|&pos| terrain.walkable(pos)).collect();
    let is_wide = |pos: &&Pos| {
        let is_square =
            |(dx, dy)| [(dx, 0), (0, dy), (dx, dy)].iter().all(|&(x, y)| terrain.walkable(pos.offset(x, y)));
        [(1, 1), (-1, -1), (1, -1), (-1, 1)].into_iter().any(is_square)
    };
    assert!(ground.iter().filter(is_wide).count() * 100 >= ground.len() * 75, "{}", floor.label);
}

#[test]
fn the_first_floor_has_only_orcs_and_trolls_four_to_one() {
    let firsts: Vec<GeneratedFloor> =
        (0..30).filter_map(|seed| floors_of_run(&seed.to_string()).next()).collect();
    let foes: Vec<&str> =
        firsts.iter().flat_map(|floor| floor.foes(1)).map(|foe| foe.kind.as_str()).collect();
    assert_eq!(BTreeSet::from_iter(foes.iter().copied()), BTreeSet::from(["orc", "troll"]));
    assert!((75..85).contains(&(foes.iter().filter(|&&kind| kind == "orc").count() * 100 / foes.len())));
}

#[test]
fn an_eel_starts_in_water() {
    let floors: Vec<GeneratedFloor> = floors_of_run("eels").collect();
    let is_loose = |floor: &GeneratedFloor, pos| !floor.sites.iter().any(|site| site.bounds.contains(pos));
    let beds = floors.iter().flat_map(|floor| {
        let eels =
            floor.foes(4).filter(move |foe| foe.kind.as_str() == "canal_eel" && is_loose(floor, foe.pos));
        eels.map(|eel| floor.plan.terrain.kind(eel.pos).as_str())
    });
    assert_eq!(BTreeSet::from_iter(beds), BTreeSet::from(["water"]));
}

#[test]
fn everything_with_a_spawn_weight_spawns_on_some_floor() {
    let content = &**CONTENT;
    let rarities = (content.breeds.iter().map(|(id, breed)| (id, &breed.found)))
        .chain(content.items.iter().map(|(id, item)| (id, &item.found)))
        .chain(content.props.iter().map(|(id, prop)| (id, &prop.found)))
        .chain(content.events.iter().map(|(id, event)| (id, &event.found)))
        .chain(content.elites.iter().map(|(id, elite)| (id, &elite.found)))
        .chain(content.vaults.iter().map(|(id, vault)| (id, &vault.found)));
    let mut missing: BTreeSet<&Kind> =
        rarities.filter(|(_, found)| found.weight > 0).map(|(id, _)| id).collect();
    let mut floors = floors(seeds().max(300));
    while let Some(floor) = floors.next().filter(|_| !missing.is_empty()) {
        let ids = floor
            .plan
            .spawns
            .iter()
            .flat_map(|spawn| spawn.elite.iter().chain([&spawn.kind]))
            .chain(floor.sites.iter().map(|site| &site.id));
        ids.for_each(|id| _ = missing.remove(id));
    }
    assert_eq!(missing, BTreeSet::new());
}

#[test]
fn a_floor_does_not_depend_on_what_happened_above_it() {
    let second_floor = |rounds| {
        let (mut play, [ada]) = TestGame::start(&Setup { seed: "same".into(), ..Setup::default() });
        (0..rounds).for_each(|_| _ = play.game.rng.below(6));
        play.put_on_stairs(ada);
        play.act(ada, Action::Descend);
        (play.view().tiles, play.game.floor.pending_spawns)
    };
    assert!(second_floor(0) == second_floor(50));
}

//! `TORCHBOUND_SEEDS` says how many runs' worth of floors to make.

use std::collections::BTreeSet;

use protocol::{CellSet, Kind, limits};

use super::*;
use crate::content::Stage;
use crate::mapgen;
use crate::mapgen::ascii_map;
use crate::mapgen::spawn_roller::Dice;
use crate::mapgen::vaults::Site;
use crate::world::Sketch;
use crate::world::Spawn;

pub(super) struct Made {
    pub label: String,
    pub stage: &'static Stage,
    pub sketch: Sketch,
    pub sites: Vec<Site>,
}

/// The floors of one run that are made rather than drawn.
pub(super) fn run(seed: &str) -> impl Iterator<Item = Made> {
    CONTENT.stages_in_order().into_iter().filter(|(_, stage)| stage.map.is_none()).map(move |(id, stage)| {
        let (sketch, sites) = mapgen::sketch(&CONTENT, seed, stage).unwrap();
        Made { label: format!("{id} of seed {seed}"), stage, sketch, sites }
    })
}

fn seeds() -> u32 {
    std::env::var("TORCHBOUND_SEEDS").map_or(5, |count| count.parse().unwrap())
}

fn floors(seeds: u32) -> impl Iterator<Item = Made> {
    (0..seeds).flat_map(|seed| run(&seed.to_string()).collect::<Vec<_>>())
}

impl Made {
    fn puzzles(&self) -> impl Iterator<Item = &Site> {
        self.sites.iter().filter(|site| CONTENT.vaults[&site.id].puzzle)
    }

    fn is_in_puzzle(&self, pos: Pos) -> bool {
        self.puzzles().any(|site| site.bounds.contains(pos))
    }

    fn is_safe(&self, pos: Pos) -> bool {
        self.sketch.terrain.walkable(pos) && !self.sketch.terrain.tile(pos).harmful
    }

    fn is_lock(&self, pos: Pos) -> bool {
        self.sketch.terrain.tile(pos).unlocks.is_some()
    }

    /// Where the party can go by way of `open` cells, without walking through a neutral.
    fn reach(&self, open: impl Fn(Pos) -> bool) -> CellSet {
        let (terrain, size) = (&self.sketch.terrain, self.sketch.terrain.size());
        let (mut people, mut reached) = (CellSet::new(size), CellSet::new(size));
        self.sketch
            .spawns
            .iter()
            .filter(|spawn| is_neutral(spawn))
            .for_each(|spawn| people.insert(spawn.pos));
        let walk = terrain.flood(self.sketch.starts[0], |pos| !people.contains(pos) && open(pos));
        walk.for_each(|pos| reached.insert(pos));
        let met = people.iter().filter(|pos| pos.neighbours().any(|next| reached.contains(next)));
        met.collect::<Vec<_>>().into_iter().for_each(|pos| reached.insert(pos));
        reached
    }

    fn foes(&self, party_size: usize) -> impl Iterator<Item = &Spawn> {
        self.sketch
            .spawns
            .iter()
            .filter(move |spawn| spawn.party_size <= party_size && spawn.is_foe(&CONTENT))
    }
}

fn is_neutral(spawn: &Spawn) -> bool {
    CONTENT.breeds.get(&spawn.kind).is_some_and(|breed| breed.team == protocol::Team::Neutral)
}

/// Making a floor costs more than checking it, so each is made once for all the rules.
#[test]
fn every_floor_can_be_finished_and_is_fair() {
    for made in floors(seeds()) {
        stairs_keys_and_starts_are_reached_without_a_key_a_trap_a_chasm_or_a_vault(&made);
        everything_outside_a_puzzle_is_reached_unharmed(&made);
        a_vault_is_as_it_was_drawn_and_is_joined_at_its_digits(&made);
        a_floor_is_peopled_fairly_for_any_party(&made);
        nearly_all_ground_has_room_for_two_abreast(&made);
    }
}

fn stairs_keys_and_starts_are_reached_without_a_key_a_trap_a_chasm_or_a_vault(made: &Made) {
    let Made { label, sketch: Sketch { terrain, starts, spawns }, sites, .. } = made;
    let reached = made.reach(|pos| made.is_safe(pos) && !sites.iter().any(|site| site.bounds.contains(pos)));
    assert_eq!(reached.iter().filter(|&pos| terrain.tile(pos).stairs).count(), 1, "{label}");
    assert!(starts.iter().all(|&pos| made.is_safe(pos) && reached.contains(pos)), "{label}");
    let keys = spawns.iter().filter(|key| key.kind.as_str() == "key" && key.party_size <= 1);
    let locks = terrain.size().cells().filter(|&pos| made.is_lock(pos) && !made.is_in_puzzle(pos));
    assert_eq!(keys.filter(|key| reached.contains(key.pos)).count(), locks.count(), "{label}");
}

fn everything_outside_a_puzzle_is_reached_unharmed(made: &Made) {
    let reached = made.reach(|pos| made.is_safe(pos) || made.is_lock(pos));
    let ground = made.sketch.terrain.size().cells().filter(|&pos| made.is_safe(pos));
    let mut all = ground.chain(made.sketch.spawns.iter().map(|spawn| spawn.pos));
    assert_eq!(all.find(|&pos| !reached.contains(pos) && !made.is_in_puzzle(pos)), None, "{}", made.label);
}

fn a_vault_is_as_it_was_drawn_and_is_joined_at_its_digits(made: &Made) {
    let reached = made.reach(|pos| made.is_safe(pos));
    assert!((1..=3).contains(&made.sites.len()) && made.puzzles().count() <= 1, "{}", made.label);
    assert!(made.stage.landmarks.iter().all(|id| made.sites.iter().any(|site| site.id == **id)));
    for site in &made.sites {
        let vault = &CONTENT.vaults[&site.id];
        let mut drawn =
            ascii_map::read(vault.map.get_ref(), &vault.legend, &mut Dice::fixed(&CONTENT)).unwrap();
        drawn.terrain.repaint(&made.stage.palette, &CONTENT);
        let is_same = |pos| drawn.terrain.kind(pos) == made.sketch.terrain.kind(site.place(pos));
        assert!(drawn.terrain.size().cells().all(is_same), "{} in {}", site.id, made.label);
        assert!(
            drawn.starts.iter().all(|&pos| reached.contains(site.place(pos))),
            "{} in {}",
            site.id,
            made.label
        );
    }
}

fn a_floor_is_peopled_fairly_for_any_party(made: &Made) {
    let (label, spawns) = (&made.label, &made.sketch.spawns);
    let nearest = made.foes(limits::HEROES).map(|foe| foe.pos.steps_to(made.sketch.starts[0])).min();
    assert!(nearest > Some(10), "{label}: {nearest:?}");
    let (alone, crowd) = (made.foes(1).count(), made.foes(limits::HEROES).count());
    assert!((15..=20).contains(&alone) && (120..=150).contains(&crowd), "{label}: {alone} and {crowd}");
    let cells: BTreeSet<Pos> = made.foes(limits::HEROES).map(|foe| foe.pos).collect();
    assert_eq!(cells.len(), crowd, "{label}");
    for party_size in 1..=limits::HEROES {
        let is_potion = |spawn: &Spawn| spawn.kind.as_str() == "healing" && spawn.party_size == party_size;
        assert!(spawns.iter().any(is_potion), "{label}");
    }
}

fn nearly_all_ground_has_room_for_two_abreast(made: &Made) {
    let terrain = &made.sketch.terrain;
    let ground: Vec<Pos> = terrain.size().cells().filter(|&pos| terrain.walkable(pos)).collect();
    let is_wide = |pos: &&Pos| {
        let is_square =
            |(dx, dy)| [(dx, 0), (0, dy), (dx, dy)].iter().all(|&(x, y)| terrain.walkable(pos.offset(x, y)));
        [(1, 1), (-1, -1), (1, -1), (-1, 1)].into_iter().any(is_square)
    };
    assert!(ground.iter().filter(is_wide).count() * 100 >= ground.len() * 75, "{}", made.label);
}

#[test]
fn the_first_floor_has_only_orcs_and_trolls_four_to_one() {
    let firsts: Vec<Made> = (0..30).filter_map(|seed| run(&seed.to_string()).next()).collect();
    let foes: Vec<&str> = firsts.iter().flat_map(|made| made.foes(1)).map(|foe| foe.kind.as_str()).collect();
    assert_eq!(BTreeSet::from_iter(foes.iter().copied()), BTreeSet::from(["orc", "troll"]));
    assert!((75..85).contains(&(foes.iter().filter(|&&kind| kind == "orc").count() * 100 / foes.len())));
}

#[test]
fn an_eel_starts_in_water() {
    let floors: Vec<Made> = run("eels").collect();
    let is_loose = |made: &Made, pos| !made.sites.iter().any(|site| site.bounds.contains(pos));
    let beds = floors.iter().flat_map(|made| {
        let eels =
            made.foes(4).filter(move |foe| foe.kind.as_str() == "canal_eel" && is_loose(made, foe.pos));
        eels.map(|eel| made.sketch.terrain.kind(eel.pos).as_str())
    });
    assert_eq!(BTreeSet::from_iter(beds), BTreeSet::from(["water"]));
}

#[test]
fn all_that_can_be_found_turns_up() {
    let content = &**CONTENT;
    let habitats = (content.breeds.iter().map(|(id, breed)| (id, breed.found)))
        .chain(content.items.iter().map(|(id, item)| (id, item.found)))
        .chain(content.props.iter().map(|(id, prop)| (id, prop.found)))
        .chain(content.vaults.iter().map(|(id, vault)| (id, vault.found)));
    let mut missing: BTreeSet<&Kind> =
        habitats.filter(|(_, found)| found.weight > 0).map(|(id, _)| id).collect();
    let mut floors = floors(seeds().max(300));
    while let Some(made) = floors.next().filter(|_| !missing.is_empty()) {
        let ids =
            made.sketch.spawns.iter().map(|spawn| &spawn.kind).chain(made.sites.iter().map(|site| &site.id));
        ids.for_each(|id| _ = missing.remove(id));
    }
    assert_eq!(missing, BTreeSet::new());
}

#[test]
fn a_run_has_no_vault_twice() {
    for seed in 0..3 {
        let ids: Vec<Kind> = run(&seed.to_string()).flat_map(|made| made.sites).map(|site| site.id).collect();
        assert_eq!(BTreeSet::from_iter(&ids).len(), ids.len(), "{seed}");
    }
}

#[test]
fn a_floor_does_not_depend_on_what_happened_above_it() {
    let second_floor = |rounds| {
        let (mut play, [ada]) = Play::start(&Setup { seed: "same".into(), ..Setup::default() });
        (0..rounds).for_each(|_| _ = play.game.rng.below(6));
        play.put_on_stairs(ada);
        play.act(ada, Action::Descend);
        (play.view().tiles, play.game.floor.reserves)
    };
    assert!(second_floor(0) == second_floor(50));
}

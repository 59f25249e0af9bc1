use std::collections::BTreeSet;

use super::*;
use crate::ai::BehaviourDef;
use crate::content::Breed;
use crate::turn_order_checker::TurnOrderChecker;

/// A map with every kind of tile that a behaviour might use.
const MIXED_TERRAIN: &str = r#"
    ::...."""..
    :1..."".A..
    ...Y...~~B.
    .......~~~."#;

/// The foes that spawn at random, plus the monsters that those foes summon.
fn ordinary_monsters() -> impl Iterator<Item = (&'static str, &'static Breed)> {
    let summoned = [
        "spiderling",
        "risen_husk",
        "frozen_footman",
        "cantors_usher",
        "comb_hornet",
        "molten_core",
        "star_cinder",
    ];
    let all = CONTENT.breeds.iter().map(|(kind, breed)| (kind.as_str(), &**breed));
    all.filter(move |(kind, breed)| {
        breed.team == Team::Foe && breed.found.weight > 0 || summoned.contains(kind)
    })
}

#[test]
fn every_behaviour_has_a_monster_and_a_tested_counter() {
    let names = |list: &'static [BehaviourDef]| list.iter().map(BehaviourDef::name);
    let of_second_regions =
        second_regions::MONSTERS.iter().flat_map(|&kind| names(&CONTENT.breeds[kind].behaviours));
    let of_second_regions: Vec<&str> = of_second_regions.collect();
    let ordinary: BTreeSet<&str> =
        ordinary_monsters().flat_map(|(_, breed)| names(&breed.behaviours)).collect();
    let in_ordinary_fights = [counterplay::COUNTERED, party_roles::COUNTERED, &of_second_regions].concat();
    assert_eq!(ordinary, in_ordinary_fights.iter().copied().collect());
    let countered = [
        &in_ordinary_fights[..],
        crate::tests::bosses::counterplay::COUNTERED,
        unkillable_monsters::COUNTERED,
    ];
    assert_eq!(BTreeSet::from_iter(countered.concat()), BehaviourDef::NAMES.iter().copied().collect());

    let phases = CONTENT.breeds.values().flat_map(|breed| &breed.phases).map(|phase| &phase.behaviours);
    let lists = CONTENT.breeds.values().map(|breed| &breed.behaviours).chain(phases);
    let used: BTreeSet<&str> = lists.flat_map(|list| names(list)).collect();
    assert_eq!(used, BehaviourDef::NAMES.iter().copied().collect());
}

#[test]
fn the_first_floor_has_only_orcs_and_trolls_and_each_later_one_brings_something_new() {
    let new_at = |depth| -> Vec<&str> {
        ordinary_monsters().filter(|(_, breed)| breed.found.depths.0 == depth).map(|(kind, _)| kind).collect()
    };
    assert_eq!(new_at(1), ["orc", "troll"]);
    assert_eq!((2..=12).find(|&depth| new_at(depth).is_empty()), None);
}

#[test]
fn every_monsters_description_fits_on_one_line() {
    for (kind, breed) in ordinary_monsters() {
        assert!((20..110).contains(&breed.look.about.chars().count()), "{kind}");
    }
}

#[test]
fn a_lone_hero_of_any_class_can_catch_and_kill_every_monster() {
    let map = MIXED_TERRAIN.replace('B', ".");
    for (kind, _) in ordinary_monsters() {
        for class in CONTENT.classes.keys() {
            let mut play = Encounter { class: class.as_str(), ..encounter(&[kind], &map) }.start(0);
            assert!(play.fight(&hero_strategies::just_attack()), "a {class} cannot finish a {kind}");
        }
    }
}

#[test]
fn every_monster_keeps_the_promises_of_time() {
    let map = MIXED_TERRAIN.replace("...Y", ".2.Y");
    for (seed, (kind, _)) in (0..).zip(ordinary_monsters()) {
        let mut play = encounter(&[kind, "troll"], &map).start(seed);
        let mut checker = TurnOrderChecker::new(play.game.clone());
        for hero in play.game.world.heroes.ids().into_iter().cycle().take(24) {
            let attack = play.request(hero, hero_strategies::attack_nearest(&play, hero));
            if checker.step(&attack).is_err() {
                checker.step(&play.request(hero, Action::Wait)).ok();
            }
            play.game = checker.game().clone();
        }
        assert!(checker.violations().is_empty(), "{kind}: {:?}", checker.violations());
        assert!(
            play.game.world.heroes.iter().any(|(_, hero)| hero.tally.dealt > 0),
            "no one fought the {kind}"
        );
    }
}

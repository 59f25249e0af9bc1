//! Tests the limits on what monsters can do by stealing, summoning, splitting, blocking or dragging.

use super::*;

fn start_solo(encounter: Encounter) -> (TestGame, Id, Id) {
    let play = encounter.start(0);
    let (hero, monster) = (play.game.world.heroes.ids()[0], play.awake_foes()[0]);
    (play, hero, monster)
}

#[test]
fn a_thief_takes_only_what_is_loose_and_its_death_gives_it_back() {
    let (mut play, ada, thief) = start_solo(encounter(&["goblin_cutpurse"], "1A......"));
    let potion = play.give_item(ada, "healing");
    let sword = play.give_item(ada, "sword");
    crate::rules::builds::edit(&mut play.game, ada, |hero| hero.worn = vec![sword]);
    play.wait(ada, 12);
    assert_eq!(play.game.world.items_at(Location::Pack(thief)).collect::<Vec<_>>(), [potion]);
    assert!(play.view().entities.iter().all(|entity| entity.id() != potion));
    assert!(play.fight(&hero_strategies::just_attack()));
    assert!(play.game.world.pos(potion).is_some());
}

#[test]
fn stolen_gold_comes_back() {
    let (mut play, ada, _) = start_solo(encounter(&["goblin_cutpurse"], "1A......"));
    play.game.party.gold = 50;
    play.wait(ada, 12);
    assert_eq!(play.game.party.gold, 30);
    assert!(play.fight(&hero_strategies::just_attack()));
    assert_eq!(play.game.party.gold, 50);
}

#[test]
fn a_summoner_has_limited_summons_and_they_die_with_it() {
    let (mut play, ada, mother) = start_solo(encounter(&["brood_spider"], "1.....\n.....A\n......"));
    play.wait(ada, 40);
    assert_eq!(play.awake_foes().len(), 1 + 8);
    crate::rules::combat::kill(&mut play.game, mother, Some(ada));
    assert_eq!(play.awake_foes(), []);
}

#[test]
fn splitting_adds_no_health_and_leaves_one_corpse() {
    let (mut play, _, _) = start_solo(encounter(&["cave_jelly"], "....\n.1A.\n...."));
    assert!(play.fight(&hero_strategies::just_attack()));
    let tally = &play.game.world.heroes.iter().next().unwrap().1.tally;
    assert!(tally.kills > 1);
    assert_eq!(tally.dealt, CONTENT.breeds["cave_jelly"].hp);
    assert_eq!(play.view().entities.iter().filter(|entity| entity.name().ends_with("corpse")).count(), 1);
}

#[test]
fn a_sidestepped_boar_runs_into_the_chasm() {
    let (mut play, ada, boar) = start_solo(encounter(&["cave_boar"], ":1...A\n:....."));
    play.wait(ada, 1);
    play.walk(ada, Dir::S, 1);
    assert_eq!((play.hp(boar), play.damage_taken()), (0, 0));
}

#[test]
fn a_flier_does_not_back_off_over_a_chasm() {
    let (mut play, ada, bat) = start_solo(encounter(&["razor_bat"], "1A::::"));
    play.wait(ada, 3);
    assert_eq!((play.pos(bat), play.attacks_on(ada)), ((1, 0), 3));
}

#[test]
fn a_dragged_hero_is_soon_let_go_and_left_free_for_a_while() {
    let (mut play, ada, _) = start_solo(encounter(&["trapdoor_spider"], "1A........................"));
    let held: String = (0..24)
        .map(|_| {
            play.wait(ada, 1);
            if play.has_status(ada, "seized") { 'x' } else { '.' }
        })
        .collect();
    assert!(held.contains("xxxx...") && !held.contains("xxxxx") && !held.contains("x.x"), "{held}");
    assert!(play.pos(ada).0 >= 2);
}

#[test]
fn two_heroes_on_two_sides_are_never_blocked() {
    let blocks = |map| {
        let mut play = encounter(&["shieldback_beetle"], map).start(0);
        assert!(play.fight(&hero_strategies::just_attack()));
        play.events
            .iter()
            .filter(|event| matches!(event, Event::Note { text } if text.contains("blocks")))
            .count()
    };
    assert_eq!(blocks("1A2"), 0);
    assert!(blocks("1A.") > 0);
}

#[test]
fn a_friends_blow_frees_a_dragged_hero() {
    let mut play = encounter(&["trapdoor_spider"], "1A....\n2.....").start(0);
    let (spider, heroes) = (play.awake_foes()[0], play.game.world.heroes.ids());
    let (ada, bo) = (heroes[0], heroes[1]);
    let seized = (0..ROUNDS).any(|_| {
        play.wait(ada, 1);
        play.wait(bo, 1);
        play.has_status(ada, "seized")
    });
    assert!(seized);
    play.walk(bo, Dir::NE, 1);
    assert!(!play.has_status(ada, "seized") && play.has_status(spider, "stunned"));
}

use protocol::{ItemGroup, Sheet};

use super::*;
use crate::world::Mode;

fn sheet(play: &TestGame, hero: Id) -> Sheet {
    play.view().party.sheets.into_iter().find(|sheet| sheet.hero == hero).unwrap()
}

fn hp_and_sparks(play: &TestGame, hero: Id) -> (u32, u32) {
    (play.hero(hero).hp, play.hero(hero).sparks)
}

fn change_class(play: &mut TestGame, hero: Id, class: &str) {
    play.act(hero, Action::Become { class: class.into() });
}

/// Starts a game on `map`, with the party one kill short of level 2.
fn one_kill_from_a_level<const HEROES: usize>(map: &str) -> (TestGame, [Id; HEROES]) {
    let (mut play, heroes) = TestGame::with_settings(map, "");
    (play.game.mode, play.game.party.xp) = (Mode::Dungeon, 1_499);
    (play, heroes)
}

fn kill(play: &mut TestGame, hero: Id) {
    let foe = play.visible_monster().id;
    play.add_status(foe, "stunned", 1);
    play.set_hp(foe, 1);
    play.walk(hero, Dir::E, 1);
    assert_eq!(play.hp(foe), 0);
}

#[test]
fn away_and_downed_heroes_level_up_with_the_party() {
    let (mut play, [ada, bo, cy]) = one_kill_from_a_level("1W#2#3");
    play.input(Input::Leave { hero: bo }).unwrap();
    play.knock_down(cy);
    kill(&mut play, ada);
    assert!(play.events.contains(&Event::LevelUp { level: 2 }));
    assert_eq!(
        [ada, bo, cy].map(|hero| (play.hero(hero).max_hp, sheet(&play, hero).offer.len())),
        [(42, 3); 3]
    );
    assert_eq!(play.hero(cy).hp, 0);
}

#[test]
fn a_level_gives_one_choice_and_only_of_what_is_on_offer() {
    let (mut play, [ada]) = one_kill_from_a_level("1W");
    assert!(play.try_act(ada, Action::Learn { perk: "hardy".into() }).is_err());
    kill(&mut play, ada);
    let offer = sheet(&play, ada).offer;
    assert!(offer.iter().all(|perk| play.view().legend.contains_key(perk)));
    assert!(play.try_act(ada, Action::Learn { perk: "brine".into() }).is_err());
    play.act(ada, Action::Learn { perk: offer[0].clone() });
    assert!(play.try_act(ada, Action::Learn { perk: offer[1].clone() }).is_err());
    assert_eq!((sheet(&play, ada).perks, sheet(&play, ada).abilities.len()), (offer[..1].to_vec(), 3));
}

#[test]
fn every_class_has_three_choices_at_every_level_and_four_abilities_at_most() {
    for (class, seed) in class_names().flat_map(|class| (0..8).map(move |seed| (class, seed))) {
        let (mut play, [ada]) = TestGame::with_classes([class], "1.", "level = 15", seed);
        assert_eq!(sheet(&play, ada).abilities.len(), 2);
        for level in 2..=15 {
            let offer = sheet(&play, ada).offer;
            assert_eq!(BTreeSet::from_iter(&offer).len(), 3, "{class} at level {level}");
            assert!(
                offer
                    .iter()
                    .all(|kind| CONTENT.perks.get(kind).map_or(level == 2, |perk| perk.level <= level))
            );
            play.act(ada, Action::Learn { perk: offer[seed as usize % 3].clone() });
        }
        let Sheet { offer, abilities, perks, .. } = sheet(&play, ada);
        let once: Vec<&Kind> = perks[1..].iter().filter(|perk| !CONTENT.perks[*perk].repeats).collect();
        assert!(offer.is_empty() && abilities.len() <= 4, "{class}: {offer:?}, {abilities:?}");
        assert_eq!(BTreeSet::from_iter(&once).len(), once.len());
    }
}

#[test]
fn a_perk_that_is_passed_over_is_not_offered_in_the_next_two_levels() {
    for (class, seed) in class_names().flat_map(|class| (0..8).map(move |seed| (class, seed))) {
        let (mut play, [ada]) = TestGame::with_classes([class], "1.", "level = 12", seed);
        let mut passed: Vec<Vec<Kind>> = Vec::new();
        for level in 2..=12 {
            let mut offer = sheet(&play, ada).offer;
            let lately = passed.iter().rev().take(2).flatten();
            assert_eq!(lately.filter(|&perk| offer.contains(perk)).count(), 0, "{class} at level {level}");
            play.act(ada, Action::Learn { perk: offer.remove(seed as usize % 3) });
            passed.push(offer);
        }
    }
}

#[test]
fn a_late_joiner_has_a_level_a_kit_and_choices_to_match() {
    let (mut play, [_]) = TestGame::with_settings("1..", "level = 7");
    let bo = play.join().unwrap();
    let sword = combat::worn_item(&play.game, bo, ItemGroup::Weapon).unwrap();
    assert_eq!((play.hero(bo).hp, play.game.world.items.get(sword).unwrap().plus), (82, 2));
    while let Some(perk) = sheet(&play, bo).offer.pop() {
        play.act(bo, Action::Learn { perk });
    }
    assert_eq!(sheet(&play, bo).perks.len(), 6);
}

#[test]
fn a_kill_gives_a_spark_to_all_in_the_fight_and_to_no_one_else() {
    let (mut play, heroes @ [ada, ..]) = TestGame::new::<3>("21W#3");
    heroes.into_iter().for_each(|hero| levelling::change_sparks(&mut play.game, hero, -4));
    kill(&mut play, ada);
    assert_eq!(heroes.map(|hero| play.hero(hero).sparks), [1, 1, 0]);
}

#[test]
fn a_summoned_monster_gives_no_experience_no_spark_and_no_healing() {
    let (mut play, [ada]) = one_kill_from_a_level("1.");
    crate::rules::perks::learn(&mut play.game, ada, "second_breath".into());
    levelling::change_sparks(&mut play.game, ada, -4);
    play.set_hp(ada, 9);
    effects::summon(&mut play.game, None, &"orc".into(), Pos::new(1, 0), 0).unwrap();
    kill(&mut play, ada);
    assert_eq!((play.game.party.xp, hp_and_sparks(&play, ada)), (1_499, (9, 0)));
}

#[test]
fn changing_class_swaps_the_kit_and_gains_nothing() {
    let (mut play, [ada]) = TestGame::with_settings("1.", "level = 4");
    let state = |play: &TestGame| (sheet(play, ada), hp_and_sparks(play, ada), play.game.world.items.len());
    let before = state(&play);
    for class in class_names().chain(["warden"]) {
        let perk = sheet(&play, ada).offer[0].clone();
        play.act(ada, Action::Learn { perk });
        change_class(&mut play, ada, class);
        assert_eq!(play.hero(ada).hp, play.hero(ada).max_hp);
    }
    assert_eq!(state(&play), before);
    play.wait(ada, 1);
    assert!(play.try_act(ada, Action::Become { class: "ranger".into() }).is_err());
}

#[test]
fn cycling_through_classes_restores_no_health_or_sparks() {
    for (hp, sparks) in [(1, 0), (10, 1), (25, 3), (29, 2)] {
        let (mut play, [ada]) = TestGame::with_settings("1.", "");
        play.set_hp(ada, hp);
        levelling::change_sparks(&mut play.game, ada, sparks as i32 - 4);
        for class in class_names().chain(class_names()) {
            ["hardy", "deep_reserves"]
                .into_iter()
                .for_each(|perk| crate::rules::perks::learn(&mut play.game, ada, perk.into()));
            change_class(&mut play, ada, class);
            let now = hp_and_sparks(&play, ada);
            assert!((1..=hp).contains(&now.0) && now.1 <= sparks, "{class}: {now:?} from {hp} and {sparks}");
        }
    }
}

#[test]
fn changing_class_does_not_raise_the_fallen() {
    let (mut play, [_, bo]) = TestGame::with_settings("12", "");
    play.knock_down(bo);
    change_class(&mut play, bo, "ranger");
    assert_eq!((play.game.world.is_down(bo), play.hero(bo).hp), (true, 0));
}

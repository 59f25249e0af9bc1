//! How party size affects monsters, sparks and embers (extra lives).

use protocol::{Difficulty, HeroState};

use super::*;
use crate::rules::effects::Source;
use crate::rules::{combat, ground, revival_embers};

/// The first floor, with its monsters replaced by one sleeping troll.
pub(super) fn with_a_troll<const HEROES: usize>() -> (TestGame, [Id; HEROES], Id) {
    let (mut play, heroes) = TestGame::start(&Setup::default());
    play.remove_all_monsters();
    let stairs = play.game.floor.terrain.cells_where(|tile| tile.stairs)[0];
    let far_off = ground::nearest_free_cell(&play.game, stairs).unwrap();
    let troll = spawning::spawn(&mut play.game, &Spawn::new("troll".into(), far_off));
    (play, heroes, troll)
}

/// Hits `target` with an effect of 10 damage, and returns the damage after scaling.
fn hurt_by_10(play: &mut TestGame, by: Id, target: Id) -> u32 {
    play.game.turn = Turn::Action(if play.game.world.heroes.has(target) { target } else { by });
    let damage =
        combat::effect_damage(&mut play.game, target, &Source::passive(Some(by), "a zap".into()), 10);
    play.game.turn = Turn::Nobody;
    damage
}

#[test]
fn a_party_meets_tougher_monsters_but_no_worse_spells() {
    let ((alone, _, troll), (mut party, [ada, ..], tougher)) = (with_a_troll::<1>(), with_a_troll::<4>());
    assert_eq!((alone.hp(troll), party.hp(tougher)), (20, 20 * CONTENT.scaling(4).health / 100));
    assert_eq!(hurt_by_10(&mut party, tougher, ada), 10);
}

#[test]
fn a_swing_at_any_party_is_at_most_a_quarter_above_one_at_a_lone_hero() {
    for difficulty in [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard] {
        let (mut play, [_]) = TestGame::start(&Setup { difficulty: difficulty.into(), ..Setup::default() });
        let alone = 100 + play.view().party.ferocity;
        while play.join().is_ok() {
            assert!((alone..=alone * 5 / 4).contains(&(100 + play.view().party.ferocity)));
        }
        assert_eq!(play.view().heroes().count(), 8);
    }
}

#[test]
fn monsters_scale_down_while_a_hero_is_away_and_lose_no_health_by_it() {
    let (mut play, [_, bo], troll) = with_a_troll();
    for hp in 1..=play.hp(troll) {
        play.set_hp(troll, hp);
        play.input(Input::Leave { hero: bo }).unwrap();
        assert_eq!(health::max(&play.game, troll), 20);
        play.input(Input::Resume { hero: bo }).unwrap();
        assert!((hp..=hp + 1).contains(&play.hp(troll)), "{hp} became {}", play.hp(troll));
    }
}

#[test]
fn a_party_earns_a_part_of_a_spark_for_each_kill_and_loses_none_to_rounding() {
    let (mut play, [ada, ..], troll) = with_a_troll::<4>();
    play.game.world.heroes.edit(ada, |hero| hero.sparks = 0);
    (0..5).for_each(|_| levelling::reward_kill(&mut play.game, troll, Some(ada)));
    assert_eq!(play.hero(ada).sparks, 5 * CONTENT.scaling(4).sparks / 100);
}

#[test]
fn a_pack_can_replace_the_numbers_for_one_size_of_party_but_add_no_size() {
    let entry = "monsters = 100\nhealth = 300\nboss_health = 100\nservant_health = 100\nswing = 100\nsparks = 100\nrise_health = 60\nembers = 9\n\
        supplies = 1\npursuers = 1";
    let content = load_pack(&format!("[scaling.2]\n{entry}")).unwrap();
    let (play, [_, _]) = TestGame::start_with_content(content, &Setup::default());
    assert_eq!(play.view().party.embers, 9);
    let errors = load_pack(&format!("[scaling.9]\n{entry}")).unwrap_err();
    assert!(errors[0].contains("the id must be one of 1, 2"), "{errors:?}");
    let errors = load_pack(&format!("[scaling.2]\n{}", entry.replace("300", "0"))).unwrap_err();
    assert!(errors[0].contains("go from 1 to"), "{errors:?}");
}

#[test]
fn the_torch_starts_with_embers_for_the_partys_size_and_a_latecomer_brings_none() {
    let (mut play, [ada, ..], _) = with_a_troll::<3>();
    assert_eq!(play.view().party.embers, CONTENT.scaling(3).embers);
    play.wait(ada, 1);
    play.join().unwrap();
    assert_eq!(play.view().party.embers, CONTENT.scaling(3).embers);
}

#[test]
fn a_boss_gives_one_ember_or_brings_them_up_to_the_number_for_the_partys_size() {
    let (mut play, _, _) = with_a_troll::<4>();
    let least = CONTENT.scaling(4).embers;
    let after = [0, least - 1, least].map(|before| {
        play.game.party.embers = before;
        revival_embers::reward_boss_kill(&mut play.game);
        play.game.party.embers
    });
    assert_eq!(after, [least, least, least + 1]);
}

#[test]
fn raising_everyone_costs_a_lone_hero_one_ember_and_friends_two_each_as_far_as_they_go() {
    fn left<const HEROES: usize>(embers: u32) -> u32 {
        let (mut play, heroes, _) = with_a_troll::<HEROES>();
        play.wait(heroes[0], 1);
        play.game.party.embers = embers;
        heroes.into_iter().for_each(|hero| play.knock_down(hero));
        play.input(Input::Pause { by: heroes[0] }).unwrap();
        play.input(Input::Unpause { by: heroes[0] }).unwrap();
        assert!(play.view().heroes().all(|hero| hero.state == HeroState::Standing));
        play.view().party.embers
    }
    assert_eq!([left::<1>(5), left::<2>(5), left::<4>(5), left::<4>(1)], [4, 1, 0, 0]);
}

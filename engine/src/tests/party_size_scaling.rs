//! How party size affects monsters, embers (extra lives) and grit (a bonus for heroes who often fall).

use protocol::HeroState;

use super::*;
use crate::mapgen;
use crate::party::stairs;
use crate::rules::effects::Source;
use crate::rules::{combat, ground, revival_embers};

/// The first floor, with its monsters replaced by one sleeping troll.
fn with_a_troll<const HEROES: usize>() -> (TestGame, [Id; HEROES], Id) {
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
fn a_party_meets_tougher_monsters_with_harder_swings_but_no_worse_spells() {
    let ((alone, _, troll), (mut party, [ada, ..], tougher)) = (with_a_troll::<1>(), with_a_troll::<4>());
    assert_eq!((alone.hp(troll), alone.view().party.ferocity), (20, 0));
    assert_eq!((party.hp(tougher), party.view().party.ferocity), (41, 180));
    assert_eq!(hurt_by_10(&mut party, tougher, ada), 10);
}

#[test]
fn monsters_scale_down_while_a_hero_is_away_and_lose_no_health_by_it() {
    let (mut play, [_, bo], troll) = with_a_troll();
    for hp in 1..=27 {
        play.set_hp(troll, hp);
        play.input(Input::Leave { hero: bo }).unwrap();
        assert_eq!(health::max(&play.game, troll), 20);
        play.input(Input::Resume { hero: bo }).unwrap();
        assert!((hp..=hp + 1).contains(&play.hp(troll)), "{hp} became {}", play.hp(troll));
    }
}

#[test]
fn the_torch_starts_with_two_embers_for_each_friend_and_a_latecomer_brings_none() {
    let (mut play, [ada, ..], _) = with_a_troll::<3>();
    assert_eq!(play.view().party.embers, 4);
    play.wait(ada, 1);
    play.join().unwrap();
    assert_eq!(play.view().party.embers, 4);
}

#[test]
fn a_boss_gives_one_ember_or_brings_them_up_to_two_for_each_friend() {
    let (mut play, _, _) = with_a_troll::<4>();
    let after = [0, 3, 6].map(|before| {
        play.game.party.embers = before;
        revival_embers::reward_boss_kill(&mut play.game);
        play.game.party.embers
    });
    assert_eq!(after, [6, 6, 7]);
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

#[test]
fn a_hero_who_keeps_falling_while_friends_stand_gains_grit_which_fades_by_the_floor() {
    let (mut play, [ada, bo], troll) = with_a_troll();
    let grit = [(); 3].map(|()| {
        play.knock_down(bo);
        play.act(ada, Action::Lift { target: bo });
        play.hero(bo).grit
    });
    assert_eq!((grit, play.hero(ada).grit), ([0, 30, 60], 0));
    play.set_hp(bo, 10);
    assert_eq!((hurt_by_10(&mut play, bo, troll), hurt_by_10(&mut play, troll, bo)), (16, 6));
    stairs::arrive(&mut play.game, mapgen::make_floor(&CONTENT, "", &"barracks".into()).unwrap());
    assert_eq!(play.hero(bo).grit, 30);
}

#[test]
fn a_hero_with_grit_brings_loot_but_no_monsters_and_adds_to_their_health_but_not_their_swings() {
    fn on_the_next_floor<const HEROES: usize>(grit: u32) -> (usize, usize, i32, u32) {
        let (mut play, heroes, _) = with_a_troll::<HEROES>();
        play.game.world.heroes.edit(heroes[0], |hero| hero.grit = grit);
        stairs::arrive(&mut play.game, mapgen::make_floor(&CONTENT, "", &"barracks".into()).unwrap());
        let world = &play.game.world;
        let loot = world.locations.iter().filter(|(_, place)| matches!(place, Location::Ground(_))).count();
        (world.monsters.ids().len(), loot, play.view().party.ferocity, play.game.floor.friends_present)
    }
    let (two, three) = (on_the_next_floor::<2>(0), on_the_next_floor::<3>(0));
    assert!(two.0 < three.0 && two.1 < three.1);
    assert_eq!(on_the_next_floor::<3>(2), (two.0, three.1, two.2, three.3));
    assert_eq!(on_the_next_floor::<2>(2), (two.0, two.1, 0, two.3));
}

#[test]
fn a_practice_run_gives_potions_to_each_seat_only_once() {
    let (mut play, [_]) = TestGame::start(&Setup { start_depth: Some(4), ..Setup::default() });
    let potions = [(); 2].map(|()| {
        let bo = play.join().unwrap();
        let potions = play.view().pack(bo).filter(|item| !item.keepsake).count();
        play.input(Input::Remove { hero: bo }).unwrap();
        potions
    });
    assert_eq!(potions, [3, 0]);
}

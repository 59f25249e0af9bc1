//! No cycle of falling, leaving or joining leaves a party better off than staying and playing.

use protocol::{HeroState, ItemGroup};

use super::party_size_scaling::with_a_troll;
use super::*;
use crate::party::arrival;
use crate::rules::effects::Source;
use crate::rules::{combat, ground};
use crate::world::Turn;

/// A run that is under way, with a troll that sleeps far off.
fn under_way<const HEROES: usize>() -> (TestGame, [Id; HEROES], Id) {
    let (mut play, heroes, troll) = with_a_troll();
    spend_the_grace(&mut play, heroes[0]);
    (play, heroes, troll)
}

/// After this, whoever joins is a latecomer.
fn spend_the_grace(play: &mut TestGame, hero: Id) {
    play.game.floor.actions = play.game.difficulty().join_grace.unwrap();
    play.wait(hero, 1);
}

fn bring_into_fight(play: &mut TestGame, foe: Id, hero: Id) {
    let beside = ground::nearest_free_cell(&play.game, play.pos(hero).into()).unwrap();
    play.game.world.positions.set(foe, beside);
    play.add_status(foe, "stunned", 99);
    time::provoke(&mut play.game, foe, hero);
    time::update_opponents(&mut play.game);
}

fn fell(play: &mut TestGame, hero: Id) {
    play.game.turn = Turn::Action(hero);
    combat::effect_damage(&mut play.game, hero, &Source::passive(None, "spikes".into()), 999);
    play.game.turn = Turn::Nobody;
}

fn take_stairs(play: &mut TestGame, stage: &str) {
    arrival::arrive(&mut play.game, floor_of(stage, ""));
    play.game.rev += 1;
}

fn on_the_ground(play: &TestGame) -> usize {
    play.game.world.locations.iter().filter(|(_, at)| matches!(at, Location::Ground(_))).count()
}

#[test]
fn falling_and_being_lifted_never_heals_and_brings_no_bonus() {
    let (mut play, [ada, bo], _) = under_way();
    let damage = combat::stats(&play.game, bo).damage;
    play.set_hp(bo, 2);
    for _ in 0..7 {
        fell(&mut play, bo);
        play.act(ada, Action::Lift { target: bo });
        assert_eq!(play.hp(bo), 2);
    }
    assert_eq!((play.hero(bo).grit, combat::stats(&play.game, bo).damage), (0, damage));
}

#[test]
fn a_hero_who_fell_from_good_health_is_lifted_with_a_quarter() {
    let (mut play, [ada, bo], _) = under_way();
    fell(&mut play, bo);
    play.act(ada, Action::Lift { target: bo });
    assert_eq!(play.hp(bo), play.hero(bo).max_hp.div_ceil(4));
}

#[test]
fn monsters_shrink_only_once_the_fight_that_a_hero_left_is_over() {
    for leave in [|hero| Input::Leave { hero }, |hero| Input::Remove { hero }] {
        let (mut play, [ada, bo], troll) = under_way();
        let (far, full) = (play.pos(troll).into(), play.hp(troll));
        let sleeper = ground::nearest_free_cell(&play.game, far).unwrap();
        let sleeper = spawning::spawn(&mut play.game, &Spawn::new("troll".into(), sleeper));
        bring_into_fight(&mut play, troll, ada);
        play.input(leave(bo)).unwrap();
        play.wait(ada, 3);
        assert_eq!((play.hp(troll), play.hp(sleeper)), (full, full));
        combat::kill(&mut play.game, troll, None);
        play.wait(ada, 1);
        assert_eq!(play.hp(sleeper), 20);
    }
}

#[test]
fn a_hero_who_sat_out_a_fight_that_the_party_fled_is_healed_only_as_far_as_the_fallen() {
    for (hp, healed_to) in [(1, 40), (15, 0)] {
        let (mut play, [ada, bo], troll) = under_way();
        play.set_hp(bo, hp);
        bring_into_fight(&mut play, troll, ada);
        play.input(Input::Leave { hero: bo }).unwrap();
        take_stairs(&mut play, "barracks");
        assert_eq!(play.hp(bo), hp.max(health::percent_of_max(&play.game, bo, healed_to)));
    }
}

#[test]
fn a_hero_who_fights_on_alone_pays_the_whole_partys_price_to_rise() {
    let (mut play, [ada, bo, cy], _) = under_way();
    play.game.party.embers = 7;
    [bo, cy].into_iter().for_each(|hero| play.input(Input::Leave { hero }).unwrap());
    fell(&mut play, ada);
    play.input(Input::Pause { by: ada }).unwrap();
    play.input(Input::Unpause { by: ada }).unwrap();
    assert_eq!((play.hero(ada).state, play.view().party.embers), (HeroState::Standing, 1));
}

#[test]
fn a_replacement_is_as_worn_as_the_hero_it_replaces_whichever_comes_first() {
    for removed_first in [true, false] {
        let (mut play, [_, bo], _) = under_way();
        play.game.world.heroes.edit(bo, |hero| (hero.wounds, hero.sparks) = (2, 0));
        play.set_hp(bo, 3);
        let class = Some(play.view().sheet(bo).unwrap().class.clone());
        let mut inputs = [Input::Remove { hero: bo }, Input::Join { name: "new".into(), class }];
        inputs.rotate_left(usize::from(!removed_first));
        inputs.into_iter().for_each(|input| play.input(input).unwrap());
        let new = play.view().heroes().last().unwrap().clone();
        assert!(new.hp <= 3 && (new.wounds, new.sparks) == (2, 0), "{new:?}");
    }
}

#[test]
fn a_friend_who_joins_a_rested_party_is_rested_and_ready() {
    let (mut play, [_], _) = under_way();
    let bo = play.join().unwrap();
    let bo = play.hero(bo);
    assert!(bo.ready && (bo.hp, bo.sparks, bo.wounds) == (bo.max_hp, bo.max_sparks, 0), "{bo:?}");
}

#[test]
fn the_stairs_heal_a_removed_hero_no_faster_than_one_who_stayed() {
    let (mut play, [_, bo], _) = under_way();
    play.set_hp(bo, 1);
    play.input(Input::Remove { hero: bo }).unwrap();
    take_stairs(&mut play, "barracks");
    let new = play.join().unwrap();
    assert!((35..=45).contains(&(play.hp(new) * 100 / play.hero(new).max_hp)), "{:?}", play.hero(new));
}

#[test]
fn rejoining_does_not_enchant_a_starting_weapon() {
    let (mut play, [_, bo], _) = under_way();
    play.game.party.level = 9;
    let class = Some(play.view().sheet(bo).unwrap().class.clone());
    play.input(Input::Remove { hero: bo }).unwrap();
    play.input(Input::Join { name: "new".into(), class }).unwrap();
    let (same_class, other_class) = (play.game.world.heroes.ids()[1], play.join().unwrap());
    let plus = |hero| {
        let weapon = combat::worn_item(&play.game, hero, ItemGroup::Weapon).unwrap();
        play.game.world.items.get(weapon).unwrap().plus
    };
    assert_eq!((plus(same_class), plus(other_class)), (0, 3));
}

#[test]
fn a_hero_who_joins_a_fight_waits_for_its_round_and_brings_a_foe_to_it() {
    let (mut play, [ada], troll) = under_way();
    bring_into_fight(&mut play, troll, ada);
    let bo = play.join().unwrap();
    assert!(!play.hero(bo).ready);
    assert!(play.game.world.monsters.iter().filter(|(_, state)| state.awake).count() > 1);
    play.wait(ada, 1);
    assert!(play.hero(bo).ready);
}

#[test]
fn a_latecomer_brings_monsters_to_the_floor_but_loot_only_to_the_next() {
    let (mut play, [_], _) = under_way();
    let loot = on_the_ground(&play);
    play.join().unwrap();
    assert!(on_the_ground(&play) == loot && play.game.world.monsters.len() > 5);
    let (mut pair, [_, _], _) = under_way();
    [&mut play, &mut pair].into_iter().for_each(|play| take_stairs(play, "barracks"));
    assert_eq!(on_the_ground(&play), on_the_ground(&pair));
}

#[test]
fn heroes_added_for_a_boss_bring_no_embers_and_no_picks_and_leave_none_behind() {
    let after = |helpers: usize| {
        let (mut play, [ada, _], _) = under_way();
        take_stairs(&mut play, "toll_hall");
        spend_the_grace(&mut play, ada);
        let helpers: Vec<Id> = (0..helpers).map(|_| play.join().unwrap()).collect();
        let boss = play.game.world.bosses.ids()[0];
        combat::kill(&mut play.game, boss, None);
        let picks = play.game.world.items.ids_where(|_, item| item.pick_from.is_some());
        let spoils = (play.game.party.embers, picks.len());
        if let Some(&helper) = helpers.first() {
            play.game.world.locations.set(picks[0], Location::Ground(play.pos(helper).into()));
            play.game.world.energy.set(helper, time::ACTION_COST);
            let pick_up = play.game.request(helper, 1, None, Action::PickUp { item: Some(picks[0]) });
            play.input(Input::Act(pick_up)).unwrap();
            assert!(play.try_act(helper, Action::Give { item: picks[0], to: ada }).is_err());
            helpers.into_iter().for_each(|hero| play.input(Input::Remove { hero }).unwrap());
            assert!(!play.game.world.items.has(picks[0]));
        }
        (spoils, play.game.party.embers)
    };
    assert_eq!(after(6), after(0));
}

#[test]
fn heroes_who_are_removed_take_their_embers_with_them() {
    let (mut play, heroes, _) = under_way::<8>();
    heroes[1..].iter().for_each(|&hero| play.input(Input::Remove { hero }).unwrap());
    assert_eq!(play.view().party.embers, under_way::<1>().0.view().party.embers);
}

#[test]
fn stepping_away_in_the_flight_keeps_the_stairs_shut_until_the_hero_is_back_or_has_caught_up() {
    let (mut play, [ada, bo]) = TestGame::on_stage("flight_causeway", ["warden"; 2], 12, 0);
    play.add_extra_hp(ada);
    play.put_on_stairs(ada);
    play.input(Input::Leave { hero: bo }).unwrap();
    play.input(Input::Resume { hero: bo }).unwrap();
    assert_eq!(play.view().party.stairs_shut, 0);
    play.input(Input::Leave { hero: bo }).unwrap();
    let rounds = (0..20).find(|_| {
        let departs = play.try_act(ada, Action::Descend).is_ok();
        play.wait(ada, usize::from(!departs));
        departs
    });
    assert_eq!(rounds, Some(8));
}

#[test]
fn a_latecomers_practice_kit_survives_a_change_of_class_but_not_their_removal() {
    let (mut play, [ada]) = TestGame::start(&Setup { start_depth: Some(7), ..Setup::default() });
    spend_the_grace(&mut play, ada);
    let (bo, loot) = (play.join().unwrap(), on_the_ground(&play));
    play.act(bo, Action::Become { class: "kindler".into() });
    assert_eq!(play.view().pack(bo).count(), 1 + CONTENT.practice_kit(7).len());
    assert!(combat::worn_item(&play.game, bo, ItemGroup::Armour).is_some());
    play.input(Input::Remove { hero: bo }).unwrap();
    assert_eq!(on_the_ground(&play), loot);
}

#[test]
fn a_friend_who_joins_a_few_steps_late_still_brings_loot() {
    let (mut play, [ada], _) = with_a_troll();
    play.wait(ada, 3);
    play.join().unwrap();
    assert_eq!(on_the_ground(&play), on_the_ground(&with_a_troll::<2>().0));
}

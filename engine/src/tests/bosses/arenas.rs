//! Each boss's own problem, and what its arena offers against it.

use protocol::{Dir, Event, Id, Pos};

use super::{all_of, bring_to_phase, enter, place, smite};
use crate::rules::combat::{self, Blow};
use crate::rules::powers::Source;
use crate::rules::{conditions, ground};
use crate::tests::Play;

/// How much of a blow of 20 gets through, with no phase near enough to stop it.
fn yield_to_a_blow(play: &Play, boss: Id) -> u32 {
    let mut game = play.game.clone();
    combat::restore(&mut game, boss, u32::MAX);
    combat::hurt(&mut game, boss, Blow::of_effect(&Source::lingering(None, "test".into()), 20))
}

fn count(play: &Play, tile: &str) -> usize {
    play.game.floor.terrain.cells_of(&tile.into()).count()
}

fn hold_still(play: &mut Play, boss: Id) {
    conditions::afflict(&mut play.game, boss, &"stunned".into(), 99, None);
}

#[test]
fn grunds_chain_drags_a_hero_to_him_and_his_toll_takes_gold() {
    let (mut play, [ann], grund) = enter("toll_hall");
    play.game.party.gold = 25;
    play.wait(ann, 2);
    assert_eq!(play.game.world.steps_between(ann, grund), Some(1));
    play.wait(ann, 3);
    assert_eq!(play.game.party.gold, 15);
}

#[test]
fn a_friend_at_the_winch_stuns_grund_and_spoils_his_blow_once() {
    let (mut play, [bait, friend], grund) = enter("toll_hall");
    place(&mut play, grund, (9, 5));
    place(&mut play, friend, (6, 4));
    [bait, friend].into_iter().for_each(|hero| play.wait(hero, 1));
    assert!(play.game.world.marks.has(grund));
    place(&mut play, friend, (6, 4));
    play.walk(friend, Dir::E, 1);
    assert!(play.has(grund, "stunned") && play.hp(grund) < 126 && !play.game.world.marks.has(grund));
    assert_eq!(count(&play, "toll_winch"), 3);
}

#[test]
fn one_runner_comes_for_each_hero_and_mends_grund_if_it_arrives() {
    let (mut play, heroes, grund) = enter::<3>("toll_hall");
    bring_to_phase(&mut play, grund, 1);
    hold_still(&mut play, grund);
    let (runners, hp) = (all_of(&play, "toll_runner"), play.hp(grund));
    assert_eq!(runners.len(), 3);
    combat::slay(&mut play.game, runners[0], None);
    (0..40).flat_map(|_| heroes).for_each(|hero| play.wait(hero, 1));
    assert_eq!((play.hp(grund), all_of(&play, "toll_runner").len()), (hp + 20, 0));
}

#[test]
fn fire_runs_from_each_tindercap_to_the_mother_and_splits_her_hide() {
    for (beside, dir) in [((5, 3), Dir::E), ((24, 3), Dir::W), ((14, 12), Dir::N)] {
        let (mut play, [ann], mother) = enter("mothers_bed");
        assert_eq!(yield_to_a_blow(&play, mother), 10);
        place(&mut play, ann, beside);
        play.walk(ann, dir, 1);
        play.wait(ann, 11);
        assert_eq!(yield_to_a_blow(&play, mother), 25, "from {beside:?}");
    }
}

#[test]
fn the_mothers_grass_grows_back_with_a_phase_and_never_with_time() {
    let (mut play, [ann], mother) = enter("mothers_bed");
    let grass = count(&play, "grass");
    play.walk(ann, Dir::NE, 1);
    play.wait(ann, 30);
    assert!(count(&play, "grass") < grass / 2 && count(&play, "tindercap") == 2);
    bring_to_phase(&mut play, mother, 1);
    assert_eq!((count(&play, "grass"), count(&play, "tindercap")), (grass, 3));
}

#[test]
fn the_bell_shows_a_path_that_bounces_and_then_rolls_along_it() {
    let (mut play, [ann]) = Play::with(
        "################
         #B.............#
         #..............#
         #..............#
         #.....1........#
         ################",
        "hero_hp = 900\n[legend]\nB = { monster = 'drowned_bell', awake = true }",
    );
    place(&mut play, ann, (6, 2));
    let bell = play.monster().id;
    play.wait(ann, 1);
    let path = play.game.world.marks.get(bell).unwrap().path.clone();
    assert_eq!(path.iter().map(|pos| pos.y).collect::<Vec<_>>(), [2, 3, 4, 3, 2, 1, 2, 3, 4, 3, 2, 1]);
    assert_eq!((play.at(bell), play.hp(ann)), ((1, 1), 900));
    play.wait(ann, 1);
    assert!(play.at(bell) == (13, 1) && play.hp(ann) < 900 && play.hp(bell) == 170);
}

#[test]
fn the_bell_cracks_on_a_buttress_that_a_hero_lures_it_into() {
    let (mut play, [ann], bell) = enter("belfry");
    assert_eq!(yield_to_a_blow(&play, bell), 12);
    place(&mut play, ann, (11, 4));
    play.wait(ann, 1);
    play.walk(ann, Dir::E, 1);
    assert_eq!((play.at(bell), play.taken(ann), yield_to_a_blow(&play, bell)), ((11, 4), 0, 30));
    assert!(play.has(bell, "stunned"));
}

#[test]
fn the_king_is_hurt_in_full_only_in_the_light_and_each_phase_puts_it_out() {
    let (mut play, [ann], king) = enter("hollow_throne");
    bring_to_phase(&mut play, king, 0);
    place(&mut play, king, (15, 5));
    assert_eq!(yield_to_a_blow(&play, king), 5);
    place(&mut play, ann, (14, 8));
    ground::change_tile(&mut play.game, Pos::new(15, 7), &"lit_brazier".into());
    assert_eq!(yield_to_a_blow(&play, king), 20);
    bring_to_phase(&mut play, king, 1);
    assert_eq!(count(&play, "lit_brazier"), 0);
}

#[test]
fn a_shade_puts_out_a_brazier_unless_a_hero_stands_up_to_it() {
    for (guard, lit) in [((6, 5), 1), ((15, 12), 0)] {
        let (mut play, [ann], king) = enter("hollow_throne");
        bring_to_phase(&mut play, king, 1);
        hold_still(&mut play, king);
        let shade = all_of(&play, "throne_shade")[0];
        place(&mut play, shade, (6, 4));
        place(&mut play, ann, guard);
        ground::change_tile(&mut play.game, Pos::new(8, 4), &"lit_brazier".into());
        play.wait(ann, 4);
        assert_eq!(count(&play, "lit_brazier"), lit);
    }
}

#[test]
fn in_the_kings_last_phase_the_dark_bites_only_the_unlit() {
    let (mut play, [lit, unlit], king) = enter("hollow_throne");
    bring_to_phase(&mut play, king, 2);
    play.game.world.marks.remove(king);
    [(king, (15, 5)), (lit, (9, 5)), (unlit, (21, 6))]
        .into_iter()
        .for_each(|(id, at)| place(&mut play, id, at));
    ground::change_tile(&mut play.game, Pos::new(8, 4), &"lit_brazier".into());
    play.events.clear();
    [lit, unlit].into_iter().for_each(|hero| play.wait(hero, 1));
    let bitten = play.events.iter().filter_map(|event| match event {
        Event::Hurt { target, cause, .. } if &**cause == "the dark" => Some(*target),
        _ => None,
    });
    assert!(bitten.eq([unlit]));
}

#[test]
fn the_bell_must_be_cracked_afresh_in_each_phase() {
    let (mut play, [_], bell) = enter("belfry");
    for _ in 1..3 {
        conditions::afflict(&mut play.game, bell, &"bell_cracked".into(), 9, None);
        hold_still(&mut play, bell);
        smite(&mut play, bell);
        assert!(!play.has(bell, "bell_cracked") && !play.has(bell, "stunned"));
    }
}

#[test]
fn the_king_leaves_the_brazier_at_which_his_first_phase_was_fought() {
    let (mut play, [_], king) = enter("hollow_throne");
    place(&mut play, king, (15, 5));
    smite(&mut play, king);
    assert!(Pos::from(play.at(king)).steps_to(Pos::new(15, 7)) > 4, "{:?}", play.at(king));
}

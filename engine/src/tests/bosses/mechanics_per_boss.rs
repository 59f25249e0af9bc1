//! The mechanics of each boss, and the features of its arena that counter them.

use super::{bring_to_phase, deal_huge_damage, enter_arena, ids_of_kind, teleport};
use crate::rules::effects::Source;
use crate::rules::{combat, ground};
use crate::tests::*;

/// The damage that the boss takes from a 20-point effect. The boss is healed first, because a hit that ends
/// one of its phases is cut short.
fn damage_from_20(play: &TestGame, boss: Id) -> u32 {
    let mut game = play.game.clone();
    health::restore(&mut game, boss, u32::MAX);
    combat::effect_damage(&mut game, boss, &Source::passive(None, "test".into()), 20)
}

fn count_tiles(play: &TestGame, tile: &str) -> usize {
    play.game.floor.terrain.cells_of(&tile.into()).count()
}

fn stun(play: &mut TestGame, boss: Id) {
    play.add_status(boss, "stunned", 99);
}

#[test]
fn grunds_chain_drags_a_hero_to_him_and_his_toll_takes_gold() {
    let (mut play, [ada], grund) = enter_arena("toll_hall");
    play.game.party.gold = 25;
    play.wait(ada, 2);
    assert_eq!(play.game.world.steps_between(ada, grund), Some(1));
    play.wait(ada, 3);
    assert_eq!(play.game.party.gold, 15);
}

#[test]
fn a_friend_at_the_winch_stuns_grund_and_spoils_his_blow_once() {
    let (mut play, [bait, friend], grund) = enter_arena("toll_hall");
    teleport(&mut play, grund, (9, 5));
    teleport(&mut play, friend, (6, 4));
    [bait, friend].into_iter().for_each(|hero| play.wait(hero, 1));
    assert!(play.game.world.marks.has(grund));
    teleport(&mut play, friend, (6, 4));
    play.walk(friend, Dir::E, 1);
    assert!(
        play.has_status(grund, "stunned")
            && play.hp(grund) < health::max(&play.game, grund)
            && !play.game.world.marks.has(grund)
    );
    assert_eq!(count_tiles(&play, "toll_winch"), 3);
}

#[test]
fn grund_is_hurt_in_full_only_after_a_winch_and_a_spent_one_winds_back() {
    let (mut play, [ada], grund) = enter_arena("toll_hall");
    assert_eq!(damage_from_20(&play, grund), 6);
    teleport(&mut play, grund, (9, 5));
    teleport(&mut play, ada, (6, 4));
    play.walk(ada, Dir::E, 1);
    assert!(damage_from_20(&play, grund) >= 20);
    bring_to_phase(&mut play, grund, 1);
    play.add_extra_hp(ada);
    play.wait(ada, 12);
    assert_eq!((damage_from_20(&play, grund), count_tiles(&play, "toll_winch")), (6, 4));
}

#[test]
fn one_runner_comes_for_each_hero_and_mends_grund_if_it_arrives() {
    let (mut play, heroes, grund) = enter_arena::<3>("toll_hall");
    bring_to_phase(&mut play, grund, 1);
    stun(&mut play, grund);
    let (runners, hp) = (ids_of_kind(&play, "toll_runner"), play.hp(grund));
    assert_eq!(runners.len(), 3);
    combat::kill(&mut play.game, runners[0], None);
    (0..40).flat_map(|_| heroes).for_each(|hero| play.wait(hero, 1));
    assert_eq!((play.hp(grund), ids_of_kind(&play, "toll_runner").len()), (hp + 20, 0));
}

#[test]
fn fire_runs_from_each_tindercap_to_the_mother_and_splits_her_hide() {
    for (beside, dir) in [((5, 3), Dir::E), ((24, 3), Dir::W), ((14, 12), Dir::N)] {
        let (mut play, [ada], mother) = enter_arena("mothers_bed");
        assert_eq!(damage_from_20(&play, mother), 5);
        teleport(&mut play, ada, beside);
        play.walk(ada, dir, 1);
        play.wait(ada, 11);
        assert_eq!(damage_from_20(&play, mother), 25, "from {beside:?}");
    }
}

#[test]
fn the_mothers_grass_grows_back_with_a_phase_and_never_with_time() {
    let (mut play, [ada], mother) = enter_arena("mothers_bed");
    let grass = count_tiles(&play, "grass");
    play.walk(ada, Dir::NE, 1);
    play.wait(ada, 30);
    assert!(count_tiles(&play, "grass") < grass / 2 && count_tiles(&play, "tindercap") == 2);
    bring_to_phase(&mut play, mother, 1);
    assert_eq!((count_tiles(&play, "grass"), count_tiles(&play, "tindercap")), (grass, 3));
}

#[test]
fn the_bell_shows_a_path_that_bounces_and_then_rolls_along_it() {
    let (mut play, [ada]) = TestGame::with_settings(
        "################
         #B.............#
         #..............#
         #..............#
         #.....1........#
         ################",
        "hero_hp = 900\n[legend]\nB = { monster = 'drowned_bell', awake = true }",
    );
    teleport(&mut play, ada, (6, 2));
    let bell = play.visible_monster().id;
    play.wait(ada, 1);
    let path = play.game.world.marks.get(bell).unwrap().path.clone();
    assert_eq!(path.iter().map(|pos| pos.y).collect::<Vec<_>>(), [2, 3, 4, 3, 2, 1, 2, 3, 4, 3, 2, 1]);
    assert_eq!((play.pos(bell), play.hp(ada)), ((1, 1), 900));
    play.wait(ada, 1);
    assert!(play.pos(bell) == (13, 1) && play.hp(ada) < 900 && play.hp(bell) == 170);
}

#[test]
fn the_bell_cracks_on_a_buttress_that_a_hero_lures_it_into() {
    let (mut play, [ada], bell) = enter_arena("belfry");
    assert_eq!(damage_from_20(&play, bell), 6);
    teleport(&mut play, ada, (11, 4));
    play.wait(ada, 1);
    play.walk(ada, Dir::E, 1);
    assert_eq!((play.pos(bell), play.damage_taken_by(ada), damage_from_20(&play, bell)), ((11, 4), 0, 30));
    assert!(play.has_status(bell, "stunned"));
}

#[test]
fn the_king_is_hurt_in_full_only_in_the_light_and_each_phase_puts_it_out() {
    let (mut play, [ada], king) = enter_arena("hollow_throne");
    bring_to_phase(&mut play, king, 0);
    teleport(&mut play, king, (15, 5));
    assert_eq!(damage_from_20(&play, king), 5);
    teleport(&mut play, ada, (14, 8));
    ground::change_tile(&mut play.game, Pos::new(15, 7), &"lit_brazier".into());
    assert_eq!(damage_from_20(&play, king), 20);
    bring_to_phase(&mut play, king, 1);
    assert_eq!(count_tiles(&play, "lit_brazier"), 0);
}

#[test]
fn a_shade_puts_out_a_brazier_unless_a_hero_stands_up_to_it() {
    for (guard, lit) in [((6, 5), 1), ((15, 12), 0)] {
        let (mut play, [ada], king) = enter_arena("hollow_throne");
        bring_to_phase(&mut play, king, 1);
        stun(&mut play, king);
        let shade = ids_of_kind(&play, "throne_shade")[0];
        teleport(&mut play, shade, (6, 4));
        teleport(&mut play, ada, guard);
        ground::change_tile(&mut play.game, Pos::new(8, 4), &"lit_brazier".into());
        play.wait(ada, 4);
        assert_eq!(count_tiles(&play, "lit_brazier"), lit);
    }
}

#[test]
fn in_the_kings_last_phase_the_dark_bites_only_the_unlit() {
    let (mut play, [lit, unlit], king) = enter_arena("hollow_throne");
    bring_to_phase(&mut play, king, 2);
    play.game.world.marks.remove(king);
    [(king, (15, 5)), (lit, (9, 5)), (unlit, (21, 6))]
        .into_iter()
        .for_each(|(id, at)| teleport(&mut play, id, at));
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
    let (mut play, [_], bell) = enter_arena("belfry");
    for _ in 1..3 {
        play.add_status(bell, "bell_cracked", 9);
        stun(&mut play, bell);
        deal_huge_damage(&mut play, bell);
        assert!(!play.has_status(bell, "bell_cracked") && !play.has_status(bell, "stunned"));
    }
}

#[test]
fn the_king_leaves_the_brazier_at_which_his_first_phase_was_fought() {
    let (mut play, [_], king) = enter_arena("hollow_throne");
    teleport(&mut play, king, (15, 5));
    deal_huge_damage(&mut play, king);
    assert!(Pos::from(play.pos(king)).steps_to(Pos::new(15, 7)) > 4, "{:?}", play.pos(king));
}

#[test]
fn the_founder_takes_most_from_the_last_hero_to_strike_and_the_log_says_so() {
    let (mut play, [ada, bo], founder) = enter_arena("great_crucible");
    let (x, y) = play.pos(founder);
    stun(&mut play, founder);
    [(ada, x - 1), (bo, x + 1)].into_iter().for_each(|(hero, x)| teleport(&mut play, hero, (x, y)));
    let mut dealt = [0, 0];
    for _ in 0..5 {
        for (total, (hero, dir)) in dealt.iter_mut().zip([(ada, Dir::E), (bo, Dir::W)]) {
            let before = play.hp(founder);
            play.walk(hero, dir, 1);
            *total += before - play.hp(founder);
        }
    }
    assert!(dealt[1] * 2 > dealt[0] * 3, "{dealt:?}");
    let is_told = |event: &Event| matches!(event, Event::Note { text } if text.ends_with("blow after blow."));
    assert!(play.events.iter().any(is_told));
}

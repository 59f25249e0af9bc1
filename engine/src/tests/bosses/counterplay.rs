//! Tests that a hero takes less damage by countering each behaviour of a boss or of its servants.

use super::scripted_hero::{self, Skills};
use super::{EXTRA_HP, bring_to_phase, ids_of_kind, phase, teleport};
use crate::rules::ground;
use crate::tests::*;

const SEEDS: u32 = 6;
/// A phase that lasts more than this many rounds counts as lost.
const ROUNDS: u64 = 150;

const NAIVE: Skills = Skills::NAIVE;
const DODGING: Skills = Skills { dodges: true, ..NAIVE };
const USING_ARENA: Skills = Skills { uses_arena: true, ..DODGING };
const KILLING_SERVANTS: Skills = Skills { kills_servants: true, ..DODGING };

macro_rules! counters {
    ($($behaviour:ident: $rule:ident($encounter:expr, $without:expr, $with:expr);)*) => {
        pub(in crate::tests) const COUNTERED: &[&str] = &["tribute", $(stringify!($behaviour),)*];

        $(#[test]
        fn $rule() {
            assert_counter_works(stringify!($behaviour), $encounter, $without, $with);
        })*
    };
}

counters! {
    routine: a_routine_can_be_stepped_out_of(("toll_hall", 0, "warden"), NAIVE, DODGING);
    renew: new_grass_is_worth_firing_again(("mothers_bed", 1, "warden"), DODGING, USING_ARENA);
    muster: a_wave_is_best_killed_before_the_next(("mothers_bed", 1, "ranger"), DODGING, KILLING_SERVANTS);
    roll: the_bell_is_best_lured_into_a_buttress(("belfry", 0, "warden"), DODGING, USING_ARENA);
    shroud: the_king_is_best_fought_in_the_light(("hollow_throne", 0, "warden"), DODGING, USING_ARENA);
    douse: a_shade_is_best_killed_before_it_reaches_a_brazier(("hollow_throne", 2, "ranger"), USING_ARENA, Skills::EXPERT);
}

#[test]
fn a_blow_on_a_runner_with_tribute_costs_grund_more_than_a_blow_on_him() {
    let health_left = |first_blow: Dir, seed| {
        let (mut play, [ada]) = TestGame::on_stage("toll_hall", ["warden"], 1, seed);
        play.add_extra_hp(ada);
        let grund = play.game.world.bosses.ids()[0];
        bring_to_phase(&mut play, grund, 1);
        play.add_status(grund, "stunned", 99);
        let runner = ids_of_kind(&play, "toll_runner")[0];
        play.set_hp(runner, 1);
        for (actor, at) in [(grund, (13, 6)), (runner, (14, 6)), (ada, (13, 7))] {
            teleport(&mut play, actor, at);
        }
        play.walk(ada, first_blow, 1);
        play.walk(ada, Dir::N, 3);
        play.hp(grund)
    };
    let [naive, cutting_off] =
        [Dir::N, Dir::NE].map(|dir| (0..2 * SEEDS).map(|seed| health_left(dir, seed)).sum::<u32>());
    assert!(cutting_off < naive, "{cutting_off} and {naive}");
}

/// The arena, the index of the phase, and the lone hero's class.
type Encounter = (&'static str, usize, &'static str);

/// Asserts that countering a monster's `behaviour` pays off. A hero with the skills in `with` must take over
/// 10% less damage than a hero with the skills in `without`, and than a hero with no skills.
#[track_caller]
fn assert_counter_works(behaviour: &str, encounter: Encounter, without: Skills, with: Skills) {
    let [naive, without, with] = [NAIVE, without, with].map(|skills| {
        (0..SEEDS).map(|seed| damage_in_phase(behaviour, encounter, skills, seed)).sum::<u32>()
    });
    println!("{behaviour}: {naive} when naive, {without} without the counter, {with} with it");
    assert!(with * 10 < naive.min(without) * 9);
}

fn damage_in_phase(behaviour: &str, (arena, nth, class): Encounter, skills: Skills, seed: u32) -> u32 {
    let (mut play, [hero]) = TestGame::on_stage(arena, [class], CONTENT.stages[arena].depth, seed);
    play.add_extra_hp(hero);
    let boss = play.game.world.bosses.ids()[0];
    // Burn the grass, as a fight through the previous phase would have done.
    for pos in play.game.floor.terrain.cells_of(&"grass".into()).collect::<Vec<_>>() {
        ground::change_tile(&mut play.game, pos, &"ash".into());
    }
    bring_to_phase(&mut play, boss, nth);
    let breed = play.game.breed(boss).unwrap();
    let present = CONTENT.breeds.iter().filter(|(kind, _)| !ids_of_kind(&play, kind.as_str()).is_empty());
    let servants = present.flat_map(|(_, breed)| &breed.behaviours);
    assert!(
        servants.chain(&breed.phases[nth].behaviours).any(|has| has.name() == behaviour),
        "nothing here has `{behaviour}`"
    );
    for seq in 100..100 + ROUNDS {
        if play.hp(boss) == 0 || phase(&play, boss) > Some(nth) {
            return play.damage_taken_by(hero);
        }
        let action = scripted_hero::fight(&play.game, hero, boss, skills);
        play.game.step(&Input::Act(play.game.request(hero, seq, None, action))).unwrap();
    }
    EXTRA_HP
}

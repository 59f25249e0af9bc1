//! For each behaviour of a boss or its servants, a phase in which its counter is worth knowing.

use protocol::Dir;

use super::scripted_hero::{self, Style};
use super::{PADDING, all_of, bring_to_phase, phase, place};
use crate::Input;
use crate::rules::{conditions, ground};
use crate::tests::{CONTENT, Play};

const SEEDS: u32 = 6;
/// A phase that lasts longer is lost.
const ROUNDS: u64 = 150;

const BUMPING: Style = Style::BUMPING;
const DODGING: Style = Style { dodges: true, ..BUMPING };
const ADVISED: Style = Style { uses_the_arena: true, ..DODGING };
const WATCHFUL: Style = Style { kills_servants: true, ..DODGING };

macro_rules! counters {
    ($($behaviour:ident: $rule:ident($bout:expr, $without:expr, $with:expr);)*) => {
        pub(in crate::tests) const COUNTERED: &[&str] = &["tribute", $(stringify!($behaviour),)*];

        $(#[test]
        fn $rule() {
            check(stringify!($behaviour), $bout, $without, $with);
        })*
    };
}

counters! {
    routine: a_routine_can_be_stepped_out_of(("toll_hall", 0, "warden"), BUMPING, DODGING);
    renew: new_grass_is_worth_firing_again(("mothers_bed", 1, "warden"), DODGING, ADVISED);
    muster: a_wave_is_best_killed_before_the_next(("mothers_bed", 1, "ranger"), DODGING, WATCHFUL);
    roll: the_bell_is_best_lured_into_a_buttress(("belfry", 0, "warden"), DODGING, ADVISED);
    shroud: the_king_is_best_fought_in_the_light(("hollow_throne", 0, "warden"), DODGING, ADVISED);
    douse: a_shade_is_best_killed_before_it_reaches_a_brazier(("hollow_throne", 2, "ranger"), ADVISED, Style::SENSIBLE);
}

#[test]
fn a_blow_on_a_runner_with_tribute_costs_grund_more_than_a_blow_on_him() {
    let health_left = |first_blow: Dir, seed| {
        let (mut play, [ann]) = Play::on_stage("toll_hall", ["warden"], 1, seed);
        play.pad(ann);
        let grund = play.game.world.bosses.ids()[0];
        bring_to_phase(&mut play, grund, 1);
        conditions::afflict(&mut play.game, grund, &"stunned".into(), 99, None);
        let runner = all_of(&play, "toll_runner")[0];
        play.set_hp(runner, 1);
        for (actor, at) in [(grund, (13, 6)), (runner, (14, 6)), (ann, (13, 7))] {
            place(&mut play, actor, at);
        }
        play.walk(ann, first_blow, 1);
        play.walk(ann, Dir::N, 3);
        play.hp(grund)
    };
    let [bumping, cutting_off] =
        [Dir::N, Dir::NE].map(|dir| (0..2 * SEEDS).map(|seed| health_left(dir, seed)).sum::<u32>());
    assert!(cutting_off < bumping, "{cutting_off} and {bumping}");
}

/// An arena, a phase, and the class of the lone hero.
type Bout = (&'static str, usize, &'static str);

/// The counter must cost a tenth less than bumping, and than a style that lacks only the counter.
#[track_caller]
fn check(behaviour: &str, bout: Bout, without: Style, with: Style) {
    let [bumping, without, with] = [BUMPING, without, with]
        .map(|style| (0..SEEDS).map(|seed| cost(behaviour, bout, style, seed)).sum::<u32>());
    println!("{behaviour}: {bumping} by bumping, {without} without the counter, {with} with it");
    assert!(with * 10 < bumping.min(without) * 9);
}

/// The damage taken in getting through the phase.
fn cost(behaviour: &str, (arena, nth, class): Bout, style: Style, seed: u32) -> u32 {
    let (mut play, [hero]) = Play::on_stage(arena, [class], CONTENT.stages[arena].depth, seed);
    play.pad(hero);
    let boss = play.game.world.bosses.ids()[0];
    // As the phase before would have left it.
    for pos in play.game.floor.terrain.cells_of(&"grass".into()).collect::<Vec<_>>() {
        ground::change_tile(&mut play.game, pos, &"ash".into());
    }
    bring_to_phase(&mut play, boss, nth);
    let breed = play.game.breed(boss).unwrap();
    let present = CONTENT.breeds.iter().filter(|(kind, _)| !all_of(&play, kind.as_str()).is_empty());
    let servants = present.flat_map(|(_, breed)| &breed.behaviours);
    assert!(
        servants.chain(&breed.phases[nth].behaviours).any(|has| has.name() == behaviour),
        "nothing here has `{behaviour}`"
    );
    for seq in 100..100 + ROUNDS {
        if play.hp(boss) == 0 || phase(&play, boss) > Some(nth) {
            return play.taken(hero);
        }
        let action = scripted_hero::fight(&play.game, hero, boss, style);
        play.game.step(&Input::Act(play.game.order(hero, seq, None, action))).unwrap();
    }
    PADDING
}

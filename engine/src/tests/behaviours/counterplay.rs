//! For each monster behaviour, a fight that shows that the advice in the monster's description works.

use super::hero_strategies::*;
use super::*;

macro_rules! counters {
    ($($behaviour:ident: $rule:ident($encounter:expr, $strategy:expr);)*) => {
        pub(super) const COUNTERED: &[&str] = &[$(stringify!($behaviour),)*];

        $(#[test]
        fn $rule() {
            assert_counter_works(stringify!($behaviour), $encounter, $strategy);
        })*
    };
}

const HALL: &str = "
    ............
    ............
    ..1....A....
    ............
    ............";

/// A map with the monster under test, `A`, two steps from the hero, and its escort `B` next to the hero.
const ESCORTED: &str = "
    .......
    ...B...
    ..1.A..
    .......";

/// A map on which the hero can retreat into a narrow passage, whose far end is (0, 2).
const DOORWAY: &str = "
    ###......
    ###....B.
    ...1...A.
    ###....B.
    ###......";

/// A map on which the hero can hide from the monster around a corner, at (0, 0).
const CORNER: &str = "
    .###########
    .###########
    #1.......A..";

const SURROUNDED: &str = "
    .B.
    B1A";

const SHORE: &str = "
    .......~~~~
    .1.....~A~~
    .......~~~~";

counters! {
    ambush: an_eel_that_is_left_waiting_comes_ashore(
        Encounter { ground: "water", ..encounter(&["canal_eel"], SHORE) },
        stand_ground()
    );
    avenge: a_zealot_is_best_killed_before_its_friends(
        encounter(&["bell_zealot", "risen_husk"], "B1A"),
        kill_first("bell_zealot")
    );
    call_for_help: a_wounded_lookout_wakes_no_one(
        encounter(&["goblin_lookout", "orc", "troll"], "
            ..B....#cc
            .1.A...+..
            .......#.."),
        kill_first("goblin_lookout")
    );
    cast: a_marked_swing_can_be_stepped_out_of(encounter(&["troll_mauler"], HALL), avoid_harm());
    charge: a_charge_can_be_sidestepped(encounter(&["cave_boar"], HALL), avoid_harm());
    deflect: a_mirror_guard_is_not_to_be_shot_from_afar(
        Encounter { class: "ranger", ..encounter(&["mirror_guard"], HALL) },
        stand_ground()
    );
    drag: a_spider_cannot_drag_off_a_hero_with_a_friend_at_hand(
        encounter(&["trapdoor_spider"], "
            2.....1...A......
            ................."),
        keep_together()
    );
    explode: a_lit_keg_can_be_walked_away_from(encounter(&["goblin_sapper"], "...1A.."), avoid_harm());
    flee: a_runner_that_is_not_followed_comes_back_alone(
        encounter(&["goblin_runner", "war_hound"], "
            1A....####
            #####.#bbb
            #####....."),
        stand_ground()
    );
    heal_pack: a_bonesetter_is_best_killed_first(
        encounter(&["orc_bonesetter", "troll"], ESCORTED),
        kill_first("orc_bonesetter")
    );
    hit_and_run: a_bat_is_better_awaited_than_chased(encounter(&["razor_bat"], HALL), stand_ground());
    keep_distance: an_archer_must_follow_round_a_corner(encounter(&["goblin_archer"], CORNER), hide_at(0, 0));
    pack: hounds_are_weak_in_a_doorway(encounter(&["war_hound", "war_hound"], DOORWAY), fall_back_to(1, 2));
    protect: an_acolyte_is_best_killed_before_its_ward(
        encounter(&["bell_acolyte", "drowned_citizen"], ESCORTED),
        kill_first("bell_acolyte")
    );
    raise_dead: a_priest_is_best_killed_before_there_are_corpses(
        encounter(&["tide_priest", "canal_eel"], "B1A"),
        kill_first("tide_priest")
    );
    rally: a_drummer_is_best_killed_first(
        encounter(&["orc_drummer", "troll"], SURROUNDED),
        kill_first("orc_drummer")
    );
    riposte: a_knight_on_guard_is_not_to_be_struck(encounter(&["frost_knight"], HALL), wait_while("on_guard"));
    solid_in_light: a_shade_is_best_fought_by_a_brazier(
        encounter(&["shade"], "Y.....1......A"),
        fall_back_to(2, 0)
    );
    split: a_jelly_cannot_surround_a_hero_in_a_passage(
        encounter(&["cave_jelly"], &DOORWAY.replace('B', ".")),
        fall_back_to(0, 2)
    );
    stand_still: a_sentinel_cannot_turn_its_ray_on_a_hero_who_has_left_the_line(
        encounter(&["ice_sentinel"], HALL),
        avoid_harm()
    );
    stare: a_gaze_is_broken_by_a_corner(encounter(&["pale_lady"], CORNER), hide_at(0, 0));
    steal: a_cutpurse_that_is_awaited_is_struck_first(encounter(&["goblin_cutpurse"], "1.A......"), stand_ground());
    reinforce: a_brood_spider_is_best_killed_before_her_young(
        encounter(&["brood_spider", "cave_boar"], ESCORTED),
        kill_first("brood_spider")
    );
    tamper: a_snuffer_is_best_killed_before_its_shade(
        encounter(&["candle_snuffer", "shade"], "
            .BB
            Y1A"),
        then_relight(kill_first("candle_snuffer"))
    );
    thrive: the_drowned_are_weak_on_dry_stone(
        Encounter { ground: "water", ..encounter(&["drowned_citizen"], "....1~A~") },
        fall_back_to(2, 0)
    );
    trail: a_slug_is_not_to_be_followed_through_its_bile(encounter(&["bile_slug"], HALL), stand_ground());
    two_sides: a_lone_hero_can_step_round_a_beetle(encounter(&["shieldback_beetle"], HALL), circle());
}

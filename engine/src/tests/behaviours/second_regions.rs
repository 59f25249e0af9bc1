//! For each monster that lives in only one region, a fight that shows that the advice in its description
//! works.

use std::collections::BTreeSet;

use super::hero_strategies::*;
use super::*;

macro_rules! fights {
    ($($rule:ident([$monster:literal $(, $other:literal)*], $classes:expr, $map:expr, $strategy:expr);)*) => {
        pub(super) const MONSTERS: &[&str] = &[$($monster,)*];

        $(#[test]
        fn $rule() {
            let [class, friend] = $classes;
            let fight = Encounter { class, friend, ..encounter(&[$monster, $($other,)*], $map) };
            assert_strategy_pays(fight, $strategy);
        })*
    };
}

const WARDENS: [&str; 2] = ["warden"; 2];
const TIDECALLERS: [&str; 2] = ["tidecaller"; 2];
const RANGERS: [&str; 2] = ["ranger"; 2];
const FRONT_AND_BACK: [&str; 2] = ["warden", "ranger"];

const FIELD: &str = "
    .................
    .................
    .................
    .................
    ........1....A...
    .................
    .................
    .................
    .................";

fights! {
    a_foreman_is_best_left_until_his_hands_are_dead(["pit_foreman", "orc"], WARDENS, "
        .B.
        1AB",
        kill_first("orc")
    );
    a_flayed_hero_steps_back_for_a_friend(["brine_flayer"], TIDECALLERS, "
        ......
        ...1A.
        ....2.",
        while_i_am("mine_flayed", keep_away(1))
    );
    a_tunneller_comes_up_under_whoever_stays(["salt_tunneller"], RANGERS, FIELD, dodge_marks());
    a_canary_is_best_killed_round_a_corner(["pit_canary", "troll"], WARDENS, "
        .###########
        .###########
        #1A.......bb",
        fall_back_to(0, 0)
    );
    a_curled_pangolin_is_not_to_be_struck(["salt_pangolin"], WARDENS, "1A", wait_while("mine_curled"));
    a_slinger_is_best_rushed(["spoil_slinger"], RANGERS, "1..A", attack_from(1, 0));
    a_hauler_can_be_stepped_back_from(["ore_hauler"], WARDENS, FIELD, step_back_before_its_turn());
    a_knocker_is_best_met_away_from_props(["roof_knocker", "orc"], WARDENS, "
        .....I.I.
        ....1.BA.
        .....I.I.",
        fall_back_to(1, 1)
    );

    fanners_are_best_drawn_apart(["fanner_bee", "fanner_bee"], WARDENS, "
        ...1....A.
        ..........
        ..........
        ...2....B.",
        split(fall_back_to(3, 0), fall_back_to(3, 3))
    );
    a_robber_fly_is_best_met_shoulder_to_shoulder(["robber_fly"], FRONT_AND_BACK, "
        ..2.1A",
        split(just_attack(), go_to_friend())
    );
    a_soldier_bee_that_is_awaited_is_struck_first(["soldier_bee"], WARDENS, "1.A", stand_ground());
    a_grub_is_best_killed_before_it_hatches(["comb_grub", "troll"], WARDENS, "
        .B.
        B1A",
        kill_first("comb_grub")
    );
    a_honeypot_is_best_killed_after_the_wounded(["honeypot_ant", "comb_hornet"], WARDENS, "A......1B", kill_first("comb_hornet"));
    a_dancer_is_best_killed_first(["waggle_dancer", "troll"], WARDENS, "
        .B.
        B1A",
        kill_first("waggle_dancer")
    );
    a_deaths_head_is_best_fought_up_close(["deaths_head"], TIDECALLERS, "1.A.", avoid_harm());
    a_wounded_bear_is_best_left_to_maul_the_hive(["comb_bear", "comb_hornet"], WARDENS, "
        1A
        .B",
        while_anyone_is("berserk", kill_first("comb_hornet"))
    );

    a_golem_cracks_when_all_strike_it(["pig_iron_golem", "troll"], TIDECALLERS, "
        .1A.
        ....
        B2..",
        kill_first("pig_iron_golem")
    );
    an_arc_smith_is_best_met_spread_out(["arc_smith"], RANGERS, "
        ........
        ..1...A.
        ..2.....
        ........",
        split(just_attack(), keep_apart())
    );
    a_salamander_is_best_made_to_wade(["slag_salamander"], WARDENS, "..~.1..A", fall_back_to(1, 0));
    thralls_are_best_dropped_one_at_a_time(["chained_thrall", "chained_thrall"], TIDECALLERS, "
        A1
        ..
        B2",
        attack_weakest()
    );
    a_ladle_bearer_is_best_shot_among_its_friends(["ladle_bearer", "chained_thrall"], TIDECALLERS, "
        .B.
        1.A
        .B.",
        kill_first("ladle_bearer")
    );
    a_pistons_rods_miss_a_hero_who_steps_aside(["steam_piston"], WARDENS, FIELD, avoid_harm());
    a_cracked_casting_is_best_stepped_away_from(["hollow_casting"], WARDENS, FIELD, while_there_is("molten_core", avoid_harm()));
    a_fire_eater_is_best_left_to_the_hero_without_fire(["fire_eater", "troll"], ["warden", "kindler"], "
        .....1A...
        ...2......
        ..........
        ..........
        .......B..",
        split(just_attack(), or_else(kill_first("troll"), hold()))
    );

    a_studied_hero_turns_on_the_pupil(["fencing_tutor", "glass_knight"], WARDENS, "A1B", while_i_am("orrery_studied", kill_first("glass_knight")));
    an_ill_starred_hero_steps_back_for_a_friend(["ill_star_reader", "pig_iron_golem"], TIDECALLERS, "
        .......
        ...1B.A
        .......
        ....2..",
        while_i_am("orrery_ill_starred", keep_away(1))
    );
    a_glass_knight_is_best_finished_from_afar(["glass_knight"], FRONT_AND_BACK, "
        ..2.........1..A
        ................",
        split(keep_away(2), just_attack())
    );
    a_comet_can_be_led_into_the_fretwork(["brass_comet"], WARDENS, "
        X.........
        X..1...A..
        X.........",
        avoid_harm()
    );
    a_grinders_ray_is_best_not_queued_for(["lens_grinder"], RANGERS, "
        ........
        .21X..A.
        ........",
        split(just_attack(), attack_from(2, 0))
    );
    a_lamp_moth_is_best_met_in_the_dark(["lamp_moth"], WARDENS, "
        ......Y.....
        ....1......A",
        fall_back_to(0, 1)
    );
    a_guttering_star_is_best_outwaited(["guttering_star"], WARDENS, FIELD, while_there_is("guttering_star", or_else(keep_away(2), hold())));
    a_moon_cannot_reach_the_second_ring(["lodestone_moon"], RANGERS, "1..A", attack_from(1, 0));
}

#[test]
fn every_monster_of_one_region_has_a_fight_here_and_each_such_region_has_eight() {
    let natives = || CONTENT.breeds.iter().filter(|(_, breed)| !breed.found.only_in.is_empty());
    assert_eq!(BTreeSet::from_iter(natives().map(|(id, _)| id.as_str())), MONSTERS.iter().copied().collect());
    for (_, breed) in natives() {
        assert!(
            natives().filter(|(_, other)| other.found.only_in[0].id() == breed.found.only_in[0].id()).count()
                >= 8
        );
    }
}

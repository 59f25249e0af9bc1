//! For each band that asks for two jobs, a fight in which two heroes who split them beat two who just attack.

use std::collections::BTreeSet;

use super::hero_strategies::*;
use super::*;

/// The behaviours that only these bands have.
pub(super) const COUNTERED: &[&str] = &["channel", "drain", "face", "fixate", "sweep", "twin"];

macro_rules! fights {
    ($($behaviour:ident: $rule:ident([$band:literal $(, $escort:literal)*], $classes:expr, $map:expr, $strategy:expr);)*) => {
        const BANDS: &[&str] = &[$($band,)*];
        $(#[test]
        fn $rule() {
            let [class, friend] = $classes;
            let fight = Encounter { class, friend, ..encounter(&[$band, $($escort,)*], $map) };
            assert_counter_works(stringify!($behaviour), fight, $strategy);
        })*
    };
}

const WARDENS: [&str; 2] = ["warden"; 2];
const RANGERS: [&str; 2] = ["ranger"; 2];
const FRONT_AND_BACK: [&str; 2] = ["warden", "ranger"];

const FIELD: &str = "
    ...............
    ...............
    ...............
    ...............
    ......1..A.....
    ......2........
    ...............
    ...............
    ...............";

fights! {
    face: one_holds_a_doorward_while_the_other_goes_round(
        ["orc_doorward"], ["warden", "tidecaller"], "
        .......
        ...2...
        ...1A..
        .......",
        split(just_attack(), attack_from(4, 1))
    );
    channel: one_keeps_a_hexer_busy_while_the_other_holds_its_guards(
        ["goblin_hexer", "troll"], FRONT_AND_BACK, "
        .B1B....
        ..B.....
        ........
        2.....A.",
        split(just_attack(), while_anyone_is("chanting", kill_first("goblin_hexer")))
    );
    fixate: one_pins_a_knifer_while_its_prey_steps_back(
        ["goblin_knifer"], RANGERS, "
        ..........
        2......1.A
        ..........",
        split(inflict("rooted", "pinning_shot", "goblin_knifer"), just_attack())
    );
    twin: twincaps_are_best_taken_one_each(
        ["twincap", "twincap"], WARDENS, "
        .1A.
        .2B.",
        attack_healthiest()
    );
    cast: a_friend_frees_whom_a_vine_strangles(
        ["strangler_vine"], FRONT_AND_BACK, "
        ..1....A
        ........
        .2......",
        split(just_attack(), while_anyone_is("strangled", go_to_friend()))
    );
    cast: a_blighted_hero_keeps_away_from_friends(
        ["blight_toad"], RANGERS, FIELD,
        split(just_attack(), while_anyone_is("blighted", keep_apart()))
    );
    channel: one_runs_in_on_a_gunner_while_the_other_holds_its_crew(
        ["harbour_gunner", "troll"], WARDENS, "
        .B2B.....
        ..B......
        .........
        ...1..A..",
        split(close_on("harbour_gunner"), just_attack())
    );
    drain: a_friends_shot_tears_a_witch_from_her_meal(
        ["lamprey_witch", "troll"], ["ranger", "warden"], "
        BBB......
        .2.......
        .........
        ...1...A.",
        split(while_anyone_is("drained", kill_first("lamprey_witch")), just_attack())
    );
    rally: one_pins_a_shell_bearer_while_the_other_kills_its_friends(
        ["shell_bearer", "drowned_citizen"], WARDENS, "
        ......
        .1B.A.
        .2....",
        split(just_attack(), close_on("shell_bearer"))
    );
    fixate: the_headsmans_prey_walks_away_while_the_other_strikes(
        ["headsman"], ["warden", "ranger"], FIELD,
        split(keep_away(1), just_attack())
    );
    sweep: one_holds_a_reaper_while_the_other_stands_back(
        ["rime_reaper"], FRONT_AND_BACK, "
        ........
        ....21A.
        ........",
        split(just_attack(), keep_away(2))
    );
    channel: one_pins_the_usher_so_that_the_other_can_hurt_the_cantor(
        ["frost_cantor", "cantors_usher"], ["kindler"; 2], "
        2....A.
        ..1...B
        .......",
        split(close_on("cantors_usher"), kill_first("frost_cantor"))
    );
    twin: pale_sisters_are_best_finished_together(["pale_sister", "pale_sister"], RANGERS, "
        .1..A..
        .2.....
        ......B",
        attack_healthiest()
    );
}

#[test]
fn every_band_has_a_fight_here_or_with_its_region() {
    let listed = all_bands().into_iter().filter(|band| !second_regions::MONSTERS.contains(band));
    assert_eq!(BTreeSet::from_iter(listed), BANDS.iter().copied().collect());
}

fn all_bands() -> BTreeSet<&'static str> {
    CONTENT.stages.values().flat_map(|stage| &stage.bands).map(|band| band.id().as_str()).collect()
}

#[test]
fn a_lone_hero_of_any_class_can_beat_every_band_with_its_escort() {
    for band in all_bands() {
        let escort = CONTENT.breeds[band].escort.iter().map(|kind| kind.id().as_str());
        let monsters: Vec<&str> = [band].into_iter().chain(escort).collect();
        let cells: String = ('A'..).take(monsters.len()).collect();
        let map = format!("........\n1...{cells:.<4}\n........");
        for class in CONTENT.classes.keys() {
            let mut play = Encounter { class: class.as_str(), ..encounter(&monsters, &map) }.start(0);
            assert!(play.fight(&close_on("cantors_usher")), "a {class} cannot finish a {band}");
        }
    }
}

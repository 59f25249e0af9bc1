//! The puzzles in floors that release 0.1.0 saved are solved by two heroes, and by a lone hero of every
//! class.

use super::*;
use crate::rules::effects::{Effect, Source};

fn released<const HEROES: usize>(vault: &str, class: Option<&str>) -> (PuzzleGame, [Id; HEROES]) {
    let maps: BTreeMap<String, String> = toml::from_str(include_str!("released_maps.toml")).unwrap();
    PuzzleGame::new(vault, &maps[vault], class)
}

fn for_each_class_alone(vault: &str, script: impl Fn(&mut PuzzleGame, Id)) {
    for class in CONTENT.classes.keys() {
        let (mut puzzle, [hero]) = released(vault, Some(class.as_str()));
        script(&mut puzzle, hero);
    }
}

#[test]
fn friends_take_a_scale_pan_each() {
    let (mut puzzle, [ada, bo]) = released("toll_scales", None);
    puzzle.walk_to(ada, (1, 4));
    puzzle.walk_to(bo, (9, 4));
    puzzle.loot_and_leave(ada);
}

#[test]
fn a_known_gate_is_heard_to_rise_from_where_it_cannot_be_seen() {
    let (mut puzzle, [ada, bo]) = released("toll_scales", None);
    puzzle.walk_to(ada, (5, 5));
    puzzle.walk_to(ada, (1, 4));
    puzzle.walk_to(bo, (9, 5));
    puzzle.walk_to(bo, (8, 4));
    let last_step = Input::Act(puzzle.game().request(bo, 0, None, Action::step(Dir::E)));
    let events = puzzle.checker.step(&last_step).unwrap();
    assert!(!puzzle.game().sight.shows(Pos::new(5, 3)));
    assert!(format!("{events:?}").contains("the portcullis rattles up"), "{events:?}");
}

#[test]
fn a_lone_hero_leaves_the_weight_on_one_pan() {
    for_each_class_alone("toll_scales", |puzzle, ada| {
        puzzle.walk_to(ada, (9, 4));
        puzzle.walk_to(ada, (5, 6));
        puzzle.try_act(ada, Action::PickUp { item: None }).unwrap();
        puzzle.walk_to(ada, (1, 4));
        assert_eq!(puzzle.tile((5, 3)), "scales_gate");
        puzzle.try_act(ada, Action::Drop { item: puzzle.find("toll_weight").unwrap() }).unwrap();
        puzzle.walk_to(ada, (9, 4));
        puzzle.loot_and_leave(ada);
    });
}

#[test]
fn a_friend_holds_the_winch_for_as_long_as_it_takes() {
    let (mut puzzle, [ada, bo]) = released("winch_room", None);
    puzzle.operate(ada, (2, 1), Dir::W);
    puzzle.wait(ada, 9);
    puzzle.loot_and_leave(bo);
}

#[test]
fn a_lone_hero_outruns_the_winch_only_over_the_spikes() {
    for_each_class_alone("winch_room", |puzzle, ada| {
        puzzle.operate(ada, (2, 2), Dir::NW);
        puzzle.walk_to(ada, (7, 1));
        assert_eq!(puzzle.tile((8, 1)), "winch_gate");
        puzzle.operate(ada, (2, 1), Dir::W);
        puzzle.steps(ada, &[Dir::E; 6]);
        puzzle.loot_and_leave(ada);
        assert_eq!(puzzle.tile((8, 1)), "winch_gate");
    });
}

#[test]
fn a_gate_never_falls_on_a_hero_or_shuts_in_one_who_is_away() {
    for cell in [(8, 1), (10, 2)] {
        let (mut puzzle, [ada, bo]) = released("winch_room", None);
        puzzle.operate(ada, (2, 1), Dir::W);
        puzzle.walk_to(bo, cell);
        puzzle.walk_to(ada, (1, 5));
        puzzle.wait(bo, 7);
        puzzle.input(Input::Leave { hero: bo }).unwrap();
        puzzle.wait(ada, 7);
        puzzle.input(Input::Resume { hero: bo }).unwrap();
        puzzle.walk_to(bo, (6, 3));
        assert_eq!(puzzle.tile((8, 1)), "winch_gate");
    }
}

#[test]
fn a_beacon_burns_on_the_time_of_the_friend_who_stands_by_it() {
    let (mut puzzle, [ada, bo]) = released("twin_beacons", None);
    puzzle.operate(ada, (1, 4), Dir::S);
    puzzle.wait(bo, 9);
    puzzle.operate(bo, (13, 4), Dir::S);
    puzzle.loot_and_leave(ada);
}

#[test]
fn a_lone_hero_lights_the_vine_at_its_middle_and_may_try_again() {
    for_each_class_alone("twin_beacons", |puzzle, ada| {
        puzzle.operate(ada, (7, 8), Dir::S);
        puzzle.wait(ada, 17);
        assert_eq!(puzzle.tile((7, 3)), "beacon_gate");
        puzzle.steps(ada, &[Dir::SW]);
        puzzle.wait(ada, 9);
        puzzle.loot_and_leave(ada);
    });
}

#[test]
fn a_friend_fires_the_touch_hole_while_another_waits_at_the_adit() {
    let (mut puzzle, [ada, bo]) = released("firedamp_adit", None);
    puzzle.walk_to(bo, (12, 6));
    puzzle.operate(ada, (2, 6), Dir::W);
    puzzle.wait(ada, 9);
    puzzle.wait(bo, 1);
    puzzle.loot_and_leave(bo);
}

#[test]
fn a_lone_hero_is_too_slow_for_the_touch_hole_and_pushes_the_cart() {
    for_each_class_alone("firedamp_adit", |puzzle, ada| {
        puzzle.operate(ada, (2, 6), Dir::W);
        puzzle.walk_to(ada, (12, 6));
        assert_eq!(puzzle.tile((12, 5)), "firedamp");
        puzzle.walk_to(ada, (4, 8));
        puzzle.steps(ada, &[Dir::E; 6]);
        assert!(puzzle.try_act(ada, Action::step(Dir::E)).is_err());
        puzzle.steps(ada, &[Dir::SE, Dir::N, Dir::N, Dir::NE]);
        puzzle.loot_and_leave(ada);
    });
}

#[test]
fn a_friend_throws_the_sluice_while_another_waits_on_the_pier() {
    let (mut puzzle, [ada, bo]) = released("sluice_house", None);
    puzzle.operate(ada, (2, 1), Dir::W);
    puzzle.walk_to(bo, (7, 2));
    puzzle.steps(ada, &[Dir::W]);
    puzzle.operate(bo, (12, 3), Dir::E);
    puzzle.loot_and_leave(ada);
}

#[test]
fn a_lone_hero_has_the_clock_throw_the_sluice() {
    for_each_class_alone("sluice_house", |puzzle, ada| {
        puzzle.operate(ada, (2, 2), Dir::NW);
        puzzle.steps(ada, &[Dir::SW]);
        puzzle.walk_to(ada, (7, 2));
        assert_eq!(puzzle.tile((8, 2)), "far_race");
        puzzle.wait(ada, 2);
        puzzle.operate(ada, (12, 3), Dir::E);
        puzzle.loot_and_leave(ada);
    });
}

#[test]
fn a_friend_draws_the_verger_off_while_another_slips_in() {
    let (mut puzzle, [ada, bo]) = released("vergers_door", None);
    puzzle.walk_to(bo, (9, 1));
    puzzle.walk_to(ada, (2, 5));
    puzzle.wait(bo, 1);
    puzzle.loot(bo);
    puzzle.walk_to(bo, (8, 6));
}

#[test]
fn a_lone_hero_is_too_slow_for_the_verger_and_drops_it_through_the_trapdoor() {
    for_each_class_alone("vergers_door", |puzzle, ada| {
        let verger = puzzle.find("bronze_verger").unwrap();
        puzzle.walk_to(ada, (2, 5));
        puzzle.wait(ada, 2);
        puzzle.walk_to(ada, (8, 5));
        assert_eq!(puzzle.pos(verger), Pos::new(10, 3));
        puzzle.walk_to(ada, (3, 3));
        puzzle.steps(ada, &[Dir::W]);
        puzzle.wait(ada, 3);
        puzzle.steps(ada, &[Dir::W]);
        assert_eq!(puzzle.find("bronze_verger"), None);
        puzzle.loot_and_leave(ada);
    });
}

#[test]
fn a_friend_holds_the_mirror_while_another_crosses() {
    let (mut puzzle, [ada, bo]) = released("moon_bridge", None);
    puzzle.operate(ada, (7, 6), Dir::N);
    puzzle.operate(bo, (12, 1), Dir::E);
    puzzle.loot_and_leave(ada);
}

#[test]
fn a_lone_hero_feels_the_way_over_by_witchfire() {
    for_each_class_alone("moon_bridge", |puzzle, ada| {
        puzzle.operate(ada, (7, 6), Dir::N);
        puzzle.walk_to(ada, (3, 2));
        assert_eq!(puzzle.tile((4, 2)), "moon_gap");
        puzzle.walk_to(ada, (1, 3));
        puzzle.walk_to(ada, (3, 2));
        assert_eq!((puzzle.tile((4, 2)), puzzle.tile((5, 1))), ("moon_span", "moon_gap"));
        for cell in [(4, 2), (5, 1), (6, 1), (7, 2), (8, 3), (9, 3), (10, 2)] {
            puzzle.walk_to(ada, cell);
        }
        puzzle.operate(ada, (12, 1), Dir::E);
        puzzle.loot_and_leave(ada);
    });
}

#[test]
fn one_dancer_stops_another_in_line_with_the_door() {
    let (mut puzzle, [ada, bo]) = released("dancing_floor", None);
    puzzle.operate(ada, (1, 6), Dir::E);
    puzzle.operate(bo, (1, 6), Dir::E);
    puzzle.steps(bo, &[Dir::N]);
    puzzle.loot(bo);
}

#[test]
fn a_lone_dancer_goes_by_the_pillars() {
    for_each_class_alone("dancing_floor", |puzzle, ada| {
        puzzle.walk_to(ada, (1, 3));
        puzzle.steps(ada, &[Dir::E, Dir::S, Dir::NE, Dir::N]);
        puzzle.loot(ada);
        puzzle.walk_to(ada, (9, 2));
        puzzle.steps(ada, &[Dir::S, Dir::SW, Dir::W]);
        puzzle.walk_to(ada, (0, 4));
    });
}

#[test]
fn no_power_replaces_a_mechanism() {
    let (puzzle, []) = released("vergers_door", None);
    let mut game = puzzle.game().clone();
    for cell in [(1, 3), (2, 3), (3, 3), (10, 3), (10, 4)] {
        let grass = [Effect::Tile("grass".into())];
        effects::apply_at(&mut game, &Source::passive(None, "".into()), cell.into(), &grass);
    }
    assert!(!game.floor.terrain.has(&"grass".into()));
}

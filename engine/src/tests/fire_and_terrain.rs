use super::*;
use crate::rules::effects::{Effect, Source};
use crate::rules::ground::clouds;

const GROUND: &str = r#"
hero_hp = 900
[legend]
'"' = { tile = "grass" }
'~' = { tile = "water" }
':' = { tile = "chasm" }
'^' = { tile = "spike_trap" }
'L' = { tile = "locked_door" }
'Y' = { tile = "brazier" }
'-' = { item = "key" }
"#;

impl TestGame {
    fn add_cloud(&mut self, cloud: &str, x: i16, rounds: u32) {
        clouds::place(&mut self.game, Pos::new(x, 0), &cloud.into(), rounds);
    }

    fn tile(&self, x: i16) -> &str {
        self.game.floor.terrain.kind(Pos::new(x, 0)).as_str()
    }

    /// Applies `effect` to `target`, as if the actor `by` had caused it with an action.
    fn inflict(&mut self, by: Id, target: Id, effect: Effect) {
        self.game.turn = Turn::Action(by);
        let source = Source::deliberate(&self.game, by, "test".into());
        effects::apply_to(&mut self.game, &source, target, &[effect]);
        self.game.turn = Turn::Nobody;
    }
}

#[test]
fn fire_spreads_through_grass_and_stops_at_water() {
    let (mut play, [ada]) = TestGame::with_settings(r#"1."""~""#, GROUND);
    play.add_cloud("fire", 2, 9);
    play.wait(ada, 20);
    assert_eq!([2, 3, 4, 5, 6].map(|x| play.tile(x)), ["ash", "ash", "ash", "water", "grass"]);
    assert!(play.view().hazards.clouds.is_empty());
}

#[test]
fn water_puts_out_a_burning_hero() {
    let (mut play, [ada]) = TestGame::with_settings("1~", GROUND);
    play.add_cloud("fire", 0, 1);
    play.wait(ada, 1);
    assert!(play.has_status(ada, "burning") && play.hp(ada) < 900);
    play.walk(ada, Dir::E, 1);
    assert!(!play.has_status(ada, "burning") && play.has_status(ada, "wet"));
}

#[test]
fn gas_drifts_and_goes_up_in_flames_all_at_once() {
    let (mut play, [ada]) = TestGame::with_settings("1#.......", GROUND);
    play.add_cloud("poison_gas", 5, 20);
    play.wait(ada, 6);
    let gas = play.game.floor.clouds.len();
    crate::rules::ground::touch_cell(
        &mut play.game,
        &Source::passive(None, "".into()),
        Pos::new(5, 0),
        effects::Element::Fire,
    );
    assert!(
        gas > 2
            && play.game.floor.clouds.values().filter(|cloud| cloud.kind.as_str() == "fire").count() == gas
    );
}

#[test]
fn fire_runs_on_the_nearest_heros_time_and_harms_only_in_their_own_round() {
    let (mut play, [ada, bo]) = TestGame::with_settings("1#2", GROUND);
    play.add_cloud("fire", 0, 2);
    play.wait(bo, 9);
    assert_eq!((play.hp(ada), play.view().hazards.clouds.len()), (900, 1));
}

#[test]
fn a_trap_does_the_same_to_whoever_is_pushed_onto_it_as_to_whoever_walks() {
    let (mut play, [ada]) = TestGame::with_settings("O1^", GROUND);
    play.game.turn = Turn::Round([ada].into());
    let source = Source::deliberate(&play.game, play.visible_monster().id, "shove".into());
    effects::apply_to(&mut play.game, &source, ada, &[Effect::Push(1)]);
    assert!(play.pos(ada) == (2, 0) && (891..=895).contains(&play.hp(ada)));
}

#[test]
fn a_friends_action_never_harms_an_idle_hero() {
    let (mut play, [ada, bo]) = TestGame::with_settings("12^", GROUND);
    for effect in [Effect::Damage(5, 5), Effect::Push(1), Effect::Status("poisoned".into(), 3)] {
        play.inflict(ada, bo, effect);
    }
    assert_eq!((play.hp(bo), play.pos(bo), play.has_status(bo, "poisoned")), (900, (1, 0), false));

    play.walk(bo, Dir::E, 1);
    play.walk(ada, Dir::E, 1);
    assert_eq!(play.try_act(bo, Action::step(Dir::W)), Err(Refusal::UnsafeSwap("hero 0".into())));
}

#[test]
fn a_chasm_swallows_a_monster_and_is_no_way_across_for_a_hero() {
    let (mut play, [ada]) = TestGame::with_settings("1O:..", GROUND);
    play.inflict(ada, play.visible_monster().id, Effect::Push(2));
    assert_eq!(play.view().monsters().count(), 0);
    play.walk(ada, Dir::E, 2);
    assert_eq!((play.pos(ada), play.hp(ada)), ((1, 0), 675));
}

#[test]
fn a_key_that_one_hero_finds_opens_a_door_for_another() {
    let (mut play, [ada, bo]) = TestGame::with_settings("1-#2L.", GROUND);
    assert!(play.try_act(bo, Action::step(Dir::E)).is_err());
    play.walk(ada, Dir::E, 1);
    play.walk(bo, Dir::E, 3);
    assert_eq!((play.pos(bo), play.view().party.keys), ((5, 0), 0));
}

#[test]
fn the_light_of_a_brazier_shows_what_is_invisible() {
    let (mut play, [ada]) = TestGame::with_settings("1Y.o", GROUND);
    let orc = play.visible_monster().id;
    play.add_status(orc, "unseen", 99);
    assert_eq!(play.view().monsters().count(), 0);
    play.walk(ada, Dir::E, 1);
    assert_eq!(play.view().monsters().count(), 1);
}

#[test]
fn haste_and_slow_change_the_count_of_rounds_by_two() {
    for (status, attacks) in [("hasted", 6), ("slowed", 20), ("wet", 10)] {
        let (mut play, [ada]) = TestGame::new("1O");
        play.inflict(ada, ada, Effect::Status(status.into(), 99));
        play.wait(ada, 10 + usize::from(status == "hasted"));
        assert_eq!(play.attacks_on(ada), attacks, "{status}");
    }
}

#[test]
fn wading_wets_without_a_line_in_the_log_but_a_soaking_has_one() {
    let (mut play, [ada, _]) =
        TestGame::with_settings("1~..\n2..O", "hero_hp = 900\n[legend]\n'~' = { tile = 'water' }");
    let is_logged = |events: &[Event]| events.iter().any(|event| matches!(event, Event::Afflicted { .. }));
    play.walk(ada, Dir::E, 1);
    assert!(play.has_status(ada, "wet") && !is_logged(&play.events));
    let orc = play.visible_monster().id;
    statuses::add(&mut play.game, orc, &"wet".into(), 3, Some(ada));
    assert!(is_logged(&play.game.events));
}

#[test]
fn terrain_finds_a_tile_that_a_palette_swap_listed_twice() {
    let mut terrain = crate::world::Terrain::solid(protocol::Size::STANDARD, &CONTENT);
    for kind in ["water", "floor"] {
        terrain.set(Pos::new(1, 1), kind, &CONTENT);
    }
    terrain.replace_tiles(&[("floor".into(), "water".into())].into(), &CONTENT);
    assert!(terrain.has(&"water".into()) && !terrain.has(&"floor".into()));
}

//! Floor moods.

use super::*;
use crate::party::arrival;
use crate::rules::traits;

fn with_mood<const HEROES: usize>(mood: &str, map: &str) -> (TestGame, [Id; HEROES]) {
    let (mut play, heroes) = TestGame::new(map);
    play.game.floor.set_mood(Some(mood.into()), &CONTENT);
    sight::rebuild(&mut play.game);
    sight::end_step(&mut play.game);
    (play, heroes)
}

fn barracks(mood: Option<&str>) -> Floor {
    let mood = mood.map(|mood| CONTENT.moods.get_key_value(mood).unwrap().0);
    mapgen::make_floor_from(&CONTENT, "", &Hand { mood, ..hand(&CONTENT, "", "barracks") }).unwrap()
}

#[test]
fn a_mood_is_named_on_arrival_and_stays_on_the_route() {
    let (mut play, [_]) = TestGame::start(&Setup::default());
    play.game.party.route.ways.insert("act_one".into(), "garrison".into());
    arrival::arrive(&mut play.game, barracks(Some("high_water")));
    sight::end_step(&mut play.game);
    assert!(play.game.events.iter().any(
        |event| matches!(event, Event::Note { text } if text.starts_with("This floor's mood is Flooded. "))
    ));
    assert_eq!(&*play.view().floor_mood().unwrap().name, "Flooded");
    play.game.rev += 1;
    play.descend();
    assert_eq!(play.view().route.visited[1].mood, Some("high_water".into()));
}

#[test]
fn in_the_dark_heroes_and_monsters_see_equally_little() {
    let (mut play, [ada]) = with_mood("pitch_dark", "1.......o");
    let orc = play.first_monster();
    assert_eq!((play.view().sight_radius(), play.view().monsters().count()), (5, 0));
    assert!(!crate::ai::perception::sees(&play.game, orc, ada));
    play.walk(ada, Dir::E, 3);
    assert!(play.view().monsters().count() == 1 && crate::ai::perception::sees(&play.game, orc, ada));
    assert_eq!(play.view().sight_from(play.pos(ada).into()), play.view().shown);
}

#[test]
fn a_moods_traits_go_only_to_the_side_that_it_affects() {
    let (play, [ada]) = with_mood("starving_horde", "1.o");
    let frailty = |actor| traits::sum(&play.game, actor, |traits| traits.frailty);
    assert!(frailty(ada) == 0 && frailty(play.first_monster()) > 0);
    let (play, [ada]) = with_mood("heavy_slumber", "1.o");
    let is_quiet = |actor| traits::has(&play.game, actor, protocol::Flag::Quiet);
    assert!(is_quiet(ada) && !is_quiet(play.first_monster()));
}

#[test]
fn fire_breaks_out_only_near_a_fight_and_never_beside_a_hero() {
    let fires = |map: &str| {
        let (mut play, [ada]) = with_mood("wildfire", map);
        let mut cells = Vec::new();
        for _ in 0..40 {
            play.wait(ada, 1);
            cells.extend(play.game.floor.clouds.keys().map(|pos| pos.steps_to(play.pos(ada).into())));
        }
        cells
    };
    assert_eq!(fires("......1......"), [0; 0]);
    let steps = fires("......1O.....");
    assert!(!steps.is_empty() && steps.iter().all(|steps| (2..=4).contains(steps)), "{steps:?}");
}

#[test]
fn a_mood_changes_the_ground_and_the_monsters_of_its_floor() {
    let water = |floor: Floor| floor.terrain.cells_of(&"water".into()).count();
    assert!(water(barracks(Some("high_water"))) > water(barracks(None)) + 300);
    let lone = |mood, wanted: fn(&Spawn) -> bool| {
        let spawns = barracks(mood).pending_spawns;
        spawns.iter().filter(|spawn| spawn.party_size == 1 && spawn.is_foe(&CONTENT) && wanted(spawn)).count()
    };
    assert!(lone(Some("starving_horde"), |_| true) > lone(None, |_| true) + 4);
    assert_eq!(lone(Some("restless_night"), |spawn| !spawn.awake), 0);
    assert_eq!(lone(Some("heavy_slumber"), |spawn| spawn.awake), 0);
}

#[test]
fn a_floor_has_one_elite_for_each_hero_and_all_share_a_trait() {
    let elites: Vec<Spawn> =
        barracks(None).pending_spawns.into_iter().filter(|it| it.elite.is_some()).collect();
    for heroes in [1, 4, 8] {
        let met = elites.iter().filter(|it| it.party_size <= heroes && it.elite == elites[0].elite);
        assert_eq!(met.count(), heroes);
    }
}

#[test]
fn an_elite_leaves_a_prize_in_a_run() {
    let (mut play, [_]) = TestGame::start(&Setup { start_depth: Some(2), ..Setup::default() });
    let elite = play.game.world.monsters.ids_where(|_, state| state.elite.is_some())[0];
    let items = play.game.world.items.len();
    crate::rules::combat::kill(&mut play.game, elite, None);
    assert_eq!(play.game.world.items.len(), items + 1);
}

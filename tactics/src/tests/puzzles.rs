use protocol::Pos;

use super::*;

const PUZZLE_LEGEND: &str = r#"
_ = { tile = "hero_plate" }
":" = { tile = "sleeping_plate" }
D = { tile = "sleeping_pair_door" }
Q = { tile = "sleeping_four_door" }
W = { tile = "winch" }
G = { tile = "winch_gate" }
T = { tile = "sluice_wheel" }
g = { tile = "grating" }
"#;

const PLATES: &str = "
    ##D#Q###
    ._...:..
    .1234..>
    .:...._.";

const WINCH: &str = "
    #D#########
    W....G...._
    ..12.g.....
    >....g.....";

fn puzzle<const HEROES: usize>(map: &str) -> (TestGame, [Id; HEROES]) {
    let map = map.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let file = format!("map = '''\n{map}'''\n[legend]{PUZZLE_LEGEND}");
    let scenario = Scenario::parse(&TomlFile::new("test", &file), &CONTENT).unwrap();
    let setup = Setup { scenario: Some(Arc::new(scenario)), ..Setup::default() };
    TestGame::start(Game::new(CONTENT.clone(), &setup), ["plain"; HEROES])
}

fn with_bots<const HEROES: usize>((mut game, heroes): (TestGame, [Id; HEROES])) -> TestGame {
    heroes.into_iter().for_each(|hero| _ = game.add_bot(hero, PlayStyle::Careful));
    game
}

fn with_companion(map: &str) -> (TestGame, [Id; 2]) {
    let (mut game, [person, companion]) = puzzle(map);
    game.add_bot(companion, PlayStyle::Careful).bots[0].1.become_companion_of(vec![person]);
    (game, [person, companion])
}

fn tile(game: &TestGame, x: i16, y: i16) -> &str {
    game.view().tiles.kind_at(Pos::new(x, y)).unwrap().as_str()
}

#[test]
fn careful_bots_take_a_plate_each_and_then_go_on() {
    let mut game = with_bots(puzzle::<4>(PLATES));
    game.play_until(TestGame::is_won);
    assert_eq!([tile(&game, 2, 0), tile(&game, 4, 0)], ["open_door"; 2]);
}

#[test]
fn one_careful_bot_winds_the_winch_while_another_walks_to_the_plate() {
    let mut game = with_bots(puzzle::<2>(WINCH));
    game.play_until(TestGame::is_won);
    assert_eq!(tile(&game, 1, 0), "open_door");
}

#[test]
fn careful_bots_soon_give_up_on_a_post_that_they_cannot_reach() {
    let mut game = with_bots(puzzle::<2>(&WINCH.replace('G', "g")));
    game.play(12);
    assert!(game.is_won(), "{:?}", game.actions);
}

#[test]
fn a_careful_bot_does_not_wait_for_ever_for_a_friend_who_takes_no_post() {
    let (mut game, [bot, _]) = puzzle(PLATES);
    game.add_bot(bot, PlayStyle::Careful).play_until(|game| game.view().party.call.is_some());
}

#[test]
fn a_companion_holds_the_winch_unasked_until_its_person_is_on_the_plate() {
    let (mut game, [person, companion]) = with_companion(&WINCH.replace("12", "21"));
    game.play(5);
    game.walk(person, Dir::NE);
    for _ in 0..6 {
        game.play(1);
        assert_eq!(tile(&game, 0, 1), "held_winch");
        game.walk(person, Dir::E);
    }
    assert_eq!(tile(&game, 1, 0), "open_door");
    game.play_until(|game| game.hero(companion).pos().steps_to(game.hero(person).pos()) <= 2);
}

#[test]
fn a_companion_leaves_its_post_when_its_person_walks_on() {
    let (mut game, [person, companion]) = with_companion("#D#\n_21....................\n_##");
    game.play(3);
    assert_eq!(game.hero(companion).pos(), Pos::new(0, 1));
    for _ in 0..12 {
        game.walk(person, Dir::E);
    }
    game.play_until(|game| game.hero(companion).pos().steps_to(game.hero(person).pos()) <= 2);
}

#[test]
fn a_ping_has_a_companion_turn_a_wheel_once_or_leave_its_post() {
    let (mut game, [_, companion]) = with_companion("#D#####\nT..21..");
    for wheel in ["turned_wheel", "sluice_wheel"] {
        game.bots[0].1.handle_ping(game.view_cache.view(), Pos::new(0, 1));
        game.play(9);
        assert_eq!(tile(&game, 0, 1), wheel);
    }
    game.bots[0].1.handle_ping(game.view_cache.view(), Pos::new(3, 1));
    game.play(9);
    assert_eq!(game.hero(companion).pos(), Pos::new(3, 1));
}

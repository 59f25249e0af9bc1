//! Bots judge these by the legend alone, so the tests use made-up ones.

use super::*;

#[test]
fn a_bot_takes_a_relic_and_a_good_bargain_but_leaves_a_bad_one() {
    let (mut game, [hero]) = TestGame::from_map(["warden"], "1.&.b.c.>");
    game.add_bot(hero, PlayStyle::Careful).play_until(TestGame::is_won);
    assert!(game.carries(hero, "lucky_stone"));
    assert_eq!(game.view().sheet(hero).unwrap().curses, ["bargain".into()]);
}

#[test]
fn a_reaper_bot_fights_by_stepping() {
    let (mut game, [hero]) = TestGame::from_map(["reaper"], ".....\n.1W..\n..W..\n.....");
    game.add_bot(hero, PlayStyle::Careful).play_until(TestGame::is_cleared);
    assert!(game.did(|action| matches!(action, Action::Move { target: None, .. })), "{:?}", game.actions);
}

#[test]
fn a_tinker_bot_sets_up_an_engine_for_a_long_fight() {
    let (mut game, [hero]) = TestGame::from_map(["tinker"], ".......\n1.....B\n.......");
    let has_engine = |game: &TestGame| game.view().monsters().any(|it| it.owner == Some(hero));
    game.add_bot(hero, PlayStyle::Careful).play_until(has_engine);
}

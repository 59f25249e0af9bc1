use protocol::{Action, Dir, Id, Mood};

use super::TestGame;
use crate::PlayStyle;

/// A person plays the first hero, and their companion plays the second.
fn with_companion(map: &str) -> (TestGame, [Id; 2]) {
    let (mut game, [person, companion]) = TestGame::from_map(["plain"; 2], map);
    game.add_bot(companion, PlayStyle::Careful).bots[0].1.become_companion_of(vec![person]);
    (game, [person, companion])
}

#[test]
fn a_companion_follows_its_person() {
    let (mut game, [person, companion]) = with_companion("21............");
    for _ in 0..12 {
        game.walk(person, Dir::E);
        game.play(1);
    }
    assert!(game.hero(companion).pos().steps_to(game.hero(person).pos()) <= 2);
}

#[test]
fn a_companion_walks_round_loot() {
    let map = "
        ...!.....
        2.!./...1
        ..!!.....";
    let (mut game, [person, companion]) = with_companion(map);
    game.play(30);
    assert!(game.hero(companion).pos().steps_to(game.hero(person).pos()) <= 2);
    assert_eq!(game.view().items().filter(|item| item.holder.is_none()).count(), 5);
}

#[test]
fn a_companion_attacks_a_sleeper_only_once_it_is_pinged() {
    let (mut game, [person, _]) = with_companion("12...w");
    game.play(30);
    let sleeper = game.view().monsters().next().unwrap().clone();
    assert_eq!((sleeper.mood, game.actions.len()), (Mood::Asleep, 0));

    game.bots[0].1.handle_ping(game.view_cache.view(), sleeper.pos());
    for _ in 0..20 {
        game.play(1);
        game.try_act(person, Action::Wait);
    }
    assert!(game.is_cleared(), "{:?}", game.actions);
}

#[test]
fn a_companion_never_calls_the_stairs_but_answers_a_call_at_once() {
    let (mut game, [person, companion]) = with_companion("12>");
    game.walk(companion, Dir::E);
    game.play(60);
    assert!(!game.did(|action| *action == Action::Descend));

    game.walk(person, Dir::E);
    game.walk(person, Dir::E);
    assert!(game.try_act(person, Action::Descend) && !game.is_won());
    game.play(1);
    assert!(game.is_won());
}

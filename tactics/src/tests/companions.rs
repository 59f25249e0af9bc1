use protocol::{Action, Dir, Id, Mood};

use super::Table;
use crate::PlayStyle;

/// The first hero is a person's, and the second their companion.
fn accompanied(map: &str) -> (Table, [Id; 2]) {
    let (mut table, [person, companion]) = Table::drawn(["plain"; 2], map);
    table.seat(companion, PlayStyle::Careful).bots[0].1.become_companion_of(vec![person]);
    (table, [person, companion])
}

#[test]
fn a_companion_follows_its_person() {
    let (mut table, [person, companion]) = accompanied("21............");
    for _ in 0..12 {
        table.walk(person, Dir::E);
        table.play(1);
    }
    assert!(table.hero(companion).pos().steps_to(table.hero(person).pos()) <= 2);
}

#[test]
fn a_companion_walks_round_loot() {
    let map = "
        ...!.....
        2.!./...1
        ..!!.....";
    let (mut table, [person, companion]) = accompanied(map);
    table.play(30);
    assert!(table.hero(companion).pos().steps_to(table.hero(person).pos()) <= 2);
    assert_eq!(table.view().items().filter(|item| item.holder.is_none()).count(), 5);
}

#[test]
fn a_companion_lets_a_sleeper_lie_until_it_is_pinged() {
    let (mut table, [person, _]) = accompanied("12...w");
    table.play(30);
    let sleeper = table.view().monsters().next().unwrap().clone();
    assert_eq!((sleeper.mood, table.deeds.len()), (Mood::Asleep, 0));

    table.bots[0].1.handle_ping(table.view_cache.view(), sleeper.pos());
    for _ in 0..20 {
        table.play(1);
        table.attempt(person, Action::Wait);
    }
    assert!(table.is_cleared(), "{:?}", table.deeds);
}

#[test]
fn a_companion_never_calls_the_stairs_but_answers_a_call_at_once() {
    let (mut table, [person, companion]) = accompanied("12>");
    table.walk(companion, Dir::E);
    table.play(60);
    assert!(!table.did(|action| *action == Action::Descend));

    table.walk(person, Dir::E);
    table.walk(person, Dir::E);
    assert!(table.attempt(person, Action::Descend) && !table.is_won());
    table.play(1);
    assert!(table.is_won());
}

use protocol::{Action, Dir, Event};

use super::Table;
use crate::PlayStyle;

#[test]
fn a_bot_explores_before_it_takes_the_stairs() {
    let map = "
        ###########
        #>1.+..#..#
        ######.+.!#
        ###########";
    let (mut table, [hero]) = Table::drawn(["plain"], map);
    assert_eq!(table.view().items().filter(|item| item.holder.is_none()).count(), 0);
    table.seat(hero, PlayStyle::Careful).play_until(Table::is_won);
    assert!(table.carries(hero, "healing"));
}

#[test]
fn a_bot_steps_out_of_a_marked_attack() {
    let map = "
        .......
        .1...S.
        .......";
    let (mut table, [hero]) = Table::drawn(["plain"], map);
    table.seat(hero, PlayStyle::Careful).play_until(Table::is_cleared);
    assert!(table.count(|event| matches!(event, Event::Marked { .. })) >= 2);
    assert_eq!(table.hero(hero).hp, 100);
}

#[test]
fn a_bot_pushes_a_foe_into_a_chasm() {
    let (mut table, [hero]) = Table::drawn(["warden"], ".1B::");
    table.seat(hero, PlayStyle::Careful).play(1);
    assert!(table.is_cleared(), "{:?}", table.deeds);
}

#[test]
fn a_bot_saves_its_potion_until_it_is_in_danger_of_falling() {
    let (mut table, [hero]) = Table::drawn(["plain"], "1!B");
    table.walk(hero, Dir::E);
    table.seat(hero, PlayStyle::Careful);
    let mut health = 100;
    while table.carries(hero, "healing") {
        health = table.hero(hero).hp;
        table.play_until(|now| now.hero(hero).hp != health);
        assert_eq!(table.count(|event| matches!(event, Event::Fell { .. })), 0);
    }
    assert!(health <= 40, "it drank at {health}");
    assert!(table.hero(hero).hp > health);
}

#[test]
fn a_bot_wields_a_better_weapon_and_leaves_a_worse_one() {
    let (mut table, [hero]) = Table::drawn(["plain"], "1./.-.>");
    table.seat(hero, PlayStyle::Careful).play_until(Table::is_won);
    let worn: Vec<_> = table.view().pack(hero).filter(|item| item.worn).map(|item| &*item.name).collect();
    assert_eq!(worn, ["great blade"]);
    assert!(!table.carries(hero, "twig"));
}

#[test]
fn a_bot_tells_the_useful_from_the_useless_among_abilities_that_it_has_never_met() {
    let (mut table, [hero]) = Table::drawn(["smiter"], "1...B");
    table.seat(hero, PlayStyle::Careful).play_until(Table::is_cleared);
    let used =
        |name: &str| table.did(|it| matches!(it, Action::Ability { ability, .. } if *ability == name.into()));
    assert!(used("smite") && !used("hum"), "{:?}", table.deeds);
}

#[test]
fn a_reckless_bot_only_moves_and_descends() {
    let (mut table, [hero]) = Table::drawn(["smiter"], "1t!/..W.>");
    table.seat(hero, PlayStyle::Reckless).play_until(Table::is_won);
    assert!(table.is_cleared());
    assert!(!table.did(|it| !matches!(it, Action::Move { .. } | Action::Descend)), "{:?}", table.deeds);
}

#[test]
fn a_crowd_on_its_way_does_not_keep_a_bot_in_a_marked_attack() {
    let map = "
        ..........BB
        .1S.......BB
        ..........BB
        ..........BB";
    let (mut table, [hero]) = Table::drawn(["plain"], map);
    table.seat(hero, PlayStyle::Careful).play(6);
    assert!(table.count(|event| matches!(event, Event::Marked { .. })) >= 1);
    assert_eq!(table.count(|event| matches!(event, Event::Hurt { .. })), 0);
}

#[test]
fn a_bot_plays_a_hero_with_the_most_health_that_a_scenario_allows() {
    let file = engine::toml_file::TomlFile::new("test", "hero_hp = 1_000_000_000\nmap = '1..>'");
    let scenario = engine::Scenario::parse(&file, &super::CONTENT).unwrap();
    let setup = engine::Setup { scenario: Some(scenario.into()), ..Default::default() };
    let (mut table, [hero]) = Table::start(engine::Game::new(super::CONTENT.clone(), &setup), ["plain"]);
    table.seat(hero, PlayStyle::Careful).play_until(Table::is_won);
}

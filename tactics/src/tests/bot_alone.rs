use protocol::{Action, Dir, Event};

use super::TestGame;
use crate::PlayStyle;

#[test]
fn a_bot_explores_before_it_takes_the_stairs() {
    let map = "
        ###########
        #>1.+..#..#
        ######.+.!#
        ###########";
    let (mut game, [hero]) = TestGame::from_map(["plain"], map);
    assert_eq!(game.view().items().filter(|item| item.holder.is_none()).count(), 0);
    game.add_bot(hero, PlayStyle::Careful).play_until(TestGame::is_won);
    assert!(game.carries(hero, "healing"));
}

#[test]
fn a_bot_steps_out_of_a_marked_attack() {
    let map = "
        .......
        .1...S.
        .......";
    let (mut game, [hero]) = TestGame::from_map(["plain"], map);
    game.add_bot(hero, PlayStyle::Careful).play_until(TestGame::is_cleared);
    assert!(game.count(|event| matches!(event, Event::Marked { .. })) >= 2);
    assert_eq!(game.hero(hero).hp, 100);
}

#[test]
fn a_bot_pushes_a_foe_into_a_chasm() {
    let (mut game, [hero]) = TestGame::from_map(["warden"], ".1B::");
    game.add_bot(hero, PlayStyle::Careful).play(1);
    assert!(game.is_cleared(), "{:?}", game.actions);
}

#[test]
fn a_bot_saves_its_potion_until_it_is_in_danger_of_falling() {
    let (mut game, [hero]) = TestGame::from_map(["plain"], "1!B");
    game.walk(hero, Dir::E);
    game.add_bot(hero, PlayStyle::Careful);
    let mut health = 100;
    while game.carries(hero, "healing") {
        health = game.hero(hero).hp;
        game.play_until(|now| now.hero(hero).hp != health);
        assert_eq!(game.count(|event| matches!(event, Event::Fell { .. })), 0);
    }
    assert!(health <= 40, "it drank at {health}");
    assert!(game.hero(hero).hp > health);
}

#[test]
fn a_bot_wields_a_better_weapon_and_leaves_a_worse_one() {
    let (mut game, [hero]) = TestGame::from_map(["plain"], "1./.-.>");
    game.add_bot(hero, PlayStyle::Careful).play_until(TestGame::is_won);
    let worn: Vec<_> = game.view().pack(hero).filter(|item| item.worn).map(|item| &*item.name).collect();
    assert_eq!(worn, ["great blade"]);
    assert!(!game.carries(hero, "twig"));
}

#[test]
fn a_bot_judges_unfamiliar_abilities_from_the_legend() {
    let (mut game, [hero]) = TestGame::from_map(["smiter"], "1...B");
    game.add_bot(hero, PlayStyle::Careful).play_until(TestGame::is_cleared);
    let used =
        |name: &str| game.did(|it| matches!(it, Action::Ability { ability, .. } if *ability == name.into()));
    assert!(used("smite") && !used("hum"), "{:?}", game.actions);
}

#[test]
fn a_reckless_bot_only_moves_and_descends() {
    let (mut game, [hero]) = TestGame::from_map(["smiter"], "1t!/..W.>");
    game.add_bot(hero, PlayStyle::Reckless).play_until(TestGame::is_won);
    assert!(game.is_cleared());
    assert!(!game.did(|it| !matches!(it, Action::Move { .. } | Action::Descend)), "{:?}", game.actions);
}

#[test]
fn a_bot_leaves_a_marked_attack_even_when_a_crowd_approaches() {
    let map = "
        ..........BB
        .1S.......BB
        ..........BB
        ..........BB";
    let (mut game, [hero]) = TestGame::from_map(["plain"], map);
    game.add_bot(hero, PlayStyle::Careful).play(6);
    assert!(game.count(|event| matches!(event, Event::Marked { .. })) >= 1);
    assert_eq!(game.count(|event| matches!(event, Event::Hurt { .. })), 0);
}

#[test]
fn a_bot_plays_a_hero_with_the_most_health_that_a_scenario_allows() {
    let file = engine::toml_file::TomlFile::new("test", "hero_hp = 1_000_000_000\nmap = '1..>'");
    let scenario = engine::Scenario::parse(&file, &super::CONTENT).unwrap();
    let setup = engine::Setup { scenario: Some(scenario.into()), ..Default::default() };
    let (mut game, [hero]) = TestGame::start(engine::Game::new(super::CONTENT.clone(), &setup), ["plain"]);
    game.add_bot(hero, PlayStyle::Careful).play_until(TestGame::is_won);
}

//! Checks `docs/content.md` against the code.

use std::fmt::Debug;

use serde::de::DeserializeOwned;

use super::*;
use crate::ai::BehaviourDef;
use crate::content::{
    Ability, Affix, Appearance, Badge, Breed, Class, CloudDef, Curse, DifficultyDef, Disguise, Elite,
    EventDef, FloorMood, Fork, Generator, Goal, ItemDef, Length, Lesson, Measure, Patch, Perk, Phase, Post,
    PracticeKit, Price, PropDef, Ramp, Rarity, Region, Rung, Scaling, SceneDef, Sprite, Stage, StatusDef,
    Step, Subclass, Tile, TileLoad, TileShift, Vault, VaultDeck,
};
use crate::mapgen::ascii_map::Symbol;
use crate::mapgen::spawn_roller::Random;
use crate::rules::effects::{Effect, Element, Power};
use crate::rules::traits::Traits;

const MANUAL: &str = include_str!("../../../../docs/content.md");

fn examples() -> Vec<TomlFile> {
    let blocks = MANUAL.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap());
    (1..).zip(blocks).map(|(nth, text)| TomlFile::new(&format!("example {nth}"), text)).collect()
}

/// The keys or variants that `T` accepts. `text` must use the invalid name `?`, so that serde's error lists
/// the valid names.
fn valid_names<T: DeserializeOwned + Debug>(text: &str) -> Vec<String> {
    let error = toml::from_str::<T>(text).unwrap_err();
    assert!(error.message().contains(" `?`, "), "{error}");
    error.message().split('`').skip(3).step_by(2).map(str::to_owned).collect()
}

fn names<T: DeserializeOwned + Debug>() -> Vec<String> {
    valid_names::<T>("'?' = 0")
}

/// The words inside `inline code` in the manual's section with this heading.
fn code_words(heading: &str) -> Vec<&'static str> {
    let section = MANUAL.split(&format!("# {heading}\n")).nth(1).unwrap().split("\n##").next().unwrap();
    let prose = section.split("```").step_by(2);
    prose.flat_map(|text| text.split('`').skip(1).step_by(2)).flat_map(words).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_lowercase() && c != '_').filter(|word| !word.is_empty())
}

#[test]
fn each_example_loads_alone_and_with_the_others() {
    let examples = examples();
    assert!(examples.len() > 1);
    for pack in examples.chunks(1).chain([&examples[..]]) {
        assert_eq!(Content::with_pack(pack).err(), None);
    }
}

#[test]
fn the_example_monster_spawns_at_its_depths_and_uses_its_power() {
    let content = Content::with_pack(&examples()[..1]).unwrap();
    let floor_with_a_hag = |depth, seed: u32| {
        let setup = Setup { seed: seed.to_string(), start_depth: Some(depth), ..Setup::default() };
        let (play, [hero]) = TestGame::start_with_content(content.clone(), &setup);
        let hag = play.game.world.kinds.iter().find(|(_, kind)| kind.as_str() == "bog_hag")?.0;
        Some((play, hero, hag))
    };
    assert!((0..10).all(|seed| floor_with_a_hag(1, seed).is_none()));
    let floors: Vec<_> = (0..10).filter_map(|seed| floor_with_a_hag(2, seed)).collect();
    assert!(floors.len() >= 5, "she is on {} floors of 10", floors.len());

    let (mut play, hero, hag) = floors.into_iter().next().unwrap();
    let beside_her = crate::rules::ground::nearest_free_cell(&play.game, play.pos(hag).into()).unwrap();
    play.game.world.positions.set(hero, beside_her);
    play.game.world.health.set(hero, crate::world::Health::full(900));
    play.wait(hero, 20);
    assert_eq!(&*play.view().look(&"bog_hag".into()).unwrap().name, "bog hag");
    let is_her_trick =
        |event: &Event| matches!(event, Event::Cast { name, .. } if &**name == "grasping roots");
    assert!(play.events.iter().any(is_her_trick));
}

#[test]
fn each_behaviour_has_a_row_with_exactly_its_keys() {
    for name in BehaviourDef::NAMES {
        let row = MANUAL.split("### Behaviours").nth(1).unwrap().split(&format!("\n| `{name}` |")).nth(1);
        let cell = row.unwrap_or_else(|| panic!("{name} has no row")).split('|').next().unwrap();
        let mut listed: Vec<_> = cell.split('`').skip(1).step_by(2).collect();
        let mut keys = valid_names::<BehaviourDef>(&format!("{name}.'?' = 0"));
        listed.sort_unstable();
        keys.sort_unstable();
        assert_eq!(listed, keys, "{name}");
    }
}

#[test]
fn every_effect_key_and_choice_is_named_under_its_heading() {
    for (heading, lists) in [
        ("Files", vec![names::<Appearance>(), names::<Rarity>()]),
        ("Monsters", vec![names::<Breed>()]),
        ("Bosses", vec![names::<Phase>()]),
        ("Powers", vec![names::<Power>(), names::<protocol::Shape>(), names::<protocol::Affects>()]),
        ("Effects", vec![names::<Effect>(), names::<Element>()]),
        ("Traits", vec![names::<Traits>(), valid_names::<Traits>("flags = ['?']")]),
        ("Statuses", vec![names::<StatusDef>()]),
        ("Classes", vec![names::<Class>(), names::<Subclass>(), names::<Ability>(), names::<Perk>()]),
        ("Items", vec![names::<ItemDef>(), names::<Disguise>(), names::<protocol::ItemGroup>()]),
        ("Props", vec![names::<PropDef>(), names::<Price>()]),
        ("Affixes", vec![names::<Affix>()]),
        ("Curses", vec![names::<Curse>()]),
        ("Events", vec![names::<EventDef>()]),
        ("Elites", vec![names::<Elite>()]),
        ("Moods", vec![names::<FloorMood>()]),
        ("Routes", vec![names::<Region>(), names::<Fork>(), names::<Length>()]),
        ("Tiles", vec![names::<Tile>(), names::<Post>()]),
        ("Mechanisms", vec![names::<TileShift>(), names::<TileLoad>()]),
        ("Clouds", vec![names::<CloudDef>()]),
        ("Stages", vec![names::<Stage>(), names::<Generator>(), names::<Patch>(), names::<protocol::Role>()]),
        ("Vaults", vec![names::<Vault>(), names::<VaultDeck>(), names::<Symbol>(), names::<Random>()]),
        ("Balance", vec![names::<DifficultyDef>(), names::<Scaling>(), names::<PracticeKit>()]),
        ("Scenes", vec![names::<SceneDef>()]),
        ("Sprites", vec![names::<Sprite>(), names::<Ramp>(), valid_names::<Sprite>("form = '?'")]),
        ("Lessons", vec![names::<Lesson>(), names::<Step>(), names::<Goal>()]),
        ("The ladder", vec![names::<Rung>(), names::<protocol::RungSubject>()]),
        ("Badges", vec![names::<Badge>(), names::<Measure>()]),
    ] {
        let named = code_words(heading);
        // Skip the key `look`: the manual describes it once, instead of under every heading.
        let missing: Vec<_> =
            lists.concat().into_iter().filter(|name| name != "look" && !named.contains(&&**name)).collect();
        assert!(missing.is_empty(), "{heading} does not name {missing:?}");
    }
}

mod all_items;
mod changing_sides;
mod consumables;
mod gear;
mod inventory;
mod merchants_and_chests;
mod script_runner;
mod unidentified;

use protocol::Item;

use super::*;

/// What a hero carries, besides their kit.
fn pack(play: &Play, hero: Id) -> Vec<Id> {
    play.view().pack(hero).filter(|item| !item.keepsake).map(|item| item.id).collect()
}

fn on_the_ground(play: &Play) -> Vec<Item> {
    play.view().items().filter(|item| item.pos().is_some()).cloned().collect()
}

fn throw(item: Id, x: i16) -> Action {
    Action::Throw { item, at: Pos::new(x, 0), target: None }
}

fn zap(item: Id, x: i16) -> Action {
    Action::UseAt { item, at: Pos::new(x, 0), target: None }
}

/// As if the run had dealt this look to the item.
fn disguise(play: &mut Play, kind: &str, look: &str) {
    play.game.party.disguises.insert(kind.into(), look.into());
}

/// A scenario with content of its own.
fn modded<const HEROES: usize>(content: &str, scenario: &str) -> (Play, [Id; HEROES]) {
    let content = Content::with_pack(&[TomlFile::new("content", content)]).unwrap();
    let scenario = Arc::new(Scenario::parse(&TomlFile::new("test", scenario), &content).unwrap());
    let game = Game::new(content, &Setup { scenario: Some(scenario), ..Setup::default() });
    let mut play = Play { game, events: Vec::new() };
    let heroes = std::array::from_fn(|_| play.join().unwrap());
    (play, heroes)
}

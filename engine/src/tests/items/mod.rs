mod all_items;
mod charm_and_summon;
mod consumables;
mod gear;
mod inventory;
mod merchants_and_chests;
mod script_runner;
mod unidentified;

use protocol::Item;

use super::*;

/// The items in a hero's pack, apart from the starting kit.
fn carried(play: &TestGame, hero: Id) -> Vec<Id> {
    play.view().pack(hero).filter(|item| !item.keepsake).map(|item| item.id).collect()
}

fn on_the_ground(play: &TestGame) -> Vec<Item> {
    play.view().items().filter(|item| item.pos().is_some()).cloned().collect()
}

fn throw(item: Id, x: i16) -> Action {
    Action::Throw { item, at: Pos::new(x, 0), target: None }
}

fn use_at(item: Id, x: i16) -> Action {
    Action::UseAt { item, at: Pos::new(x, 0), target: None }
}

/// Makes items of `kind` unidentified, so that players see them as `look`.
fn disguise(play: &mut TestGame, kind: &str, look: &str) {
    play.game.party.disguises.insert(kind.into(), look.into());
}

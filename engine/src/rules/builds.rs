//! Keeps each hero's [`Build`] in step with their class, perks, gear and curses.

use std::sync::Arc;

use protocol::Id;

use crate::world::{Build, Game, Hero};

/// Every change to a hero's class, perks, worn items or curses must go through this.
pub(crate) fn edit(game: &mut Game, id: Id, change: impl FnOnce(&mut Hero)) {
    game.world.heroes.edit(id, change);
    if let Some(hero) = game.world.heroes.get(id) {
        game.world.builds.set(id, look_up(game, hero));
    }
}

pub(crate) fn rebuild(game: &mut Game) {
    game.world.heroes.ids().into_iter().for_each(|hero| edit(game, hero, |_| {}));
}

pub(crate) fn are_current(game: &Game) -> bool {
    let addresses = |build: &Build| Vec::from_iter(build.class.iter().chain(&build.gained).map(Arc::as_ptr));
    let mut heroes = game.world.heroes.iter();
    heroes.all(|(id, hero)| game.world.builds.get(id).map(addresses) == Some(addresses(&look_up(game, hero))))
}

fn look_up(game: &Game, hero: &Hero) -> Build {
    let (world, content) = (&game.world, &*game.content);
    let perks = hero.perks.iter().filter_map(|perk| content.learnt_traits(perk));
    let gear = hero.worn.iter().filter_map(|&item| content.items.get(world.kinds.get(item)?));
    let affixes = hero.worn.iter().filter_map(|&item| game.affix(item));
    let curses = hero.curses.iter().filter_map(|curse| content.curses.get(curse));
    let gained = (perks.chain(gear.map(|item| &item.traits)))
        .chain(affixes.map(|affix| &affix.traits))
        .chain(curses.map(|curse| &curse.traits));
    let class = content.classes.get(&hero.class).map(|class| class.traits.clone());
    Build { class, gained: gained.cloned().collect() }
}

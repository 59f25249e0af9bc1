//! The effect that brings an item, a prop or foes into the game.

use protocol::{Id, Pos};
use serde::{Deserialize, Serialize};

use crate::ai::sleep;
use crate::content::{Breed, ItemDef, PropDef, Ref};
use crate::mapgen::spawn_roller::{Random, SpawnRoller};
use crate::rules::{ground, log, loot, monster_scaling, spawning};
use crate::work_budget::Budget;
use crate::world::{Game, Spawn};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Placed {
    Item(Ref<ItemDef>),
    Prop(Ref<PropDef>),
    Monster(Ref<Breed>),
    Random(Random),
}

pub(super) fn place(game: &mut Game, what: &Placed, near: Pos) {
    let Some(first) = to_spawn(game, what, near) else { return };
    let copies =
        if first.is_foe(&game.content) { (monster_scaling::current(game).monsters + 50) / 100 } else { 1 };
    spawn_near(game, first);
    for _ in 1..copies {
        to_spawn(game, what, near).and_then(|spawn| spawn_near(game, spawn));
    }
}

/// Places something that is found at the floor's depth.
pub(crate) fn place_random(game: &mut Game, what: Random, near: Pos) -> Option<Id> {
    to_spawn(game, &Placed::Random(what), near).and_then(|spawn| spawn_near(game, spawn))
}

fn to_spawn(game: &mut Game, what: &Placed, pos: Pos) -> Option<Spawn> {
    let kind = match what {
        Placed::Item(kind) => kind.id(),
        Placed::Prop(kind) => kind.id(),
        Placed::Monster(kind) => kind.id(),
        Placed::Random(what) => {
            let content = &*game.content;
            game.budget
                .try_spend(content.items.len() + content.affixes.len() + content.breeds.len())
                .then_some(())?;
            let (rng, habitat) = (game.rng.clone(), game.habitat());
            let mut roller = SpawnRoller { content, rng, habitat, budget: Budget::default() };
            let spawn = roller.roll(*what, pos);
            game.rng = roller.rng;
            return spawn;
        }
    };
    Some(Spawn::new(kind.clone(), pos))
}

fn spawn_near(game: &mut Game, spawn: Spawn) -> Option<Id> {
    if game.world.is_full() || game.budget.is_spent() {
        return None;
    }
    if !game.content.breeds.contains_key(&spawn.kind) {
        let id = spawning::spawn(game, &spawn);
        loot::put_down(game, id, spawn.pos);
        return Some(id);
    }
    let pos = ground::free_safe_cells_near(game, spawn.pos).next()?;
    let id = spawning::spawn(game, &Spawn { pos, awake: true, ..spawn.clone() });
    log::narrate(game, id, "appears.");
    if spawn.is_foe(&game.content) {
        sleep::wake_and_hunt(game, id);
    }
    Some(id)
}

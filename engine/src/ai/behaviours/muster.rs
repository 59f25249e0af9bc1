use protocol::{Id, Pos};
use serde::Deserialize;

use super::Behaviour;
use crate::ai::memory::{recall, remember};
use crate::content::{Breed, Ref, Tile};
use crate::rules::{ground, powers};
use crate::world::Game;

/// Servants come in at tiles of one kind, one for each standing hero. It costs no turn.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Muster {
    monster: Ref<Breed>,
    tile: Ref<Tile>,
    /// Its turns from one wave to the next.
    every: i32,
    /// How many there may be at once, for each standing hero.
    most: usize,
}

impl Behaviour for Muster {
    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let wait = recall(game, me, self.monster.as_str());
        remember(game, me, self.monster.as_str(), if wait > 0 { wait } else { self.every } - 1);
        if wait <= 0 {
            let heroes = game.world.standing().count();
            let present = game.world.kinds.iter().filter(|&(_, kind)| *kind == *self.monster).count();
            let mut gates: Vec<Pos> = ground::cells_of(game, &self.tile).collect();
            game.rng.shuffle(&mut gates);
            for &gate in gates.iter().cycle().take(heroes.min((self.most * heroes).saturating_sub(present))) {
                powers::summon(game, Some(me), &self.monster, gate, 0);
            }
        }
        false
    }
}

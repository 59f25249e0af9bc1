use protocol::Id;
use serde::Deserialize;

use super::Behaviour;
use crate::rules::combat::Hit;
use crate::rules::health;
use crate::world::Game;

/// Stands there to be hit, and is none the worse for it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Dummy {}

impl Behaviour for Dummy {
    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        // It bears no grudge, so that no one shares its rounds.
        game.world.monsters.edit(me, |state| (state.hunt, state.attackers) = Default::default());
        true
    }

    fn on_damaged(&self, game: &mut Game, me: Id, _: &Hit) {
        health::restore(game, me, u32::MAX);
    }
}

use protocol::Id;
use serde::Deserialize;

use super::Conduct;
use crate::rules::combat::{self, Blow};
use crate::world::Game;

/// Stands there to be hit, and is none the worse for it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Dummy {}

impl Conduct for Dummy {
    fn turn(&self, game: &mut Game, me: Id) -> bool {
        // It bears no grudge, so that no one shares its rounds.
        game.world.minds.edit(me, |mind| (mind.hunt, mind.attackers) = Default::default());
        true
    }

    fn was_hurt(&self, game: &mut Game, me: Id, _: &Blow) {
        combat::restore(game, me, u32::MAX);
    }
}

use protocol::{Id, Pos};
use serde::Deserialize;

use super::Conduct;
use crate::{Game, minds};
use crate::powers::{self, Effect, Source};

/// Leaves something on each cell that it steps off in a fight.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Trail {
    effects: Vec<Effect>,
}

impl Conduct for Trail {
    fn stepped(&self, game: &mut Game, me: Id, from: Pos) {
        // Traps and plates are left as they are, and so is a floor that no one has come to.
        let plain = game.floor.terrain.tile(from).on_enter.is_empty();
        if plain && minds::current_hunt(game, me).is_some() {
            powers::apply_at(game, &Source::lingering(None, game.world.name(me)), from, &self.effects);
        }
    }
}

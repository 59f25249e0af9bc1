use protocol::Id;
use serde::Deserialize;

use super::Conduct;
use crate::ai::perception;
use crate::rules::combat::{self, Blow};
use crate::rules::powers::Source;
use crate::world::Game;

/// Its hits are worse for each friend that is next to its victim.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pack {
    /// For each friend.
    damage: u32,
}

/// More friends than this add nothing.
const MOST: usize = 2;

impl Conduct for Pack {
    fn landed_a_hit(&self, game: &mut Game, me: Id, victim: Id) {
        let friends = perception::friends(game, me, 2);
        let pack =
            friends.into_iter().filter(|&friend| perception::is_beside(game, friend, victim)).take(MOST);
        let damage = self.damage * pack.count() as u32;
        combat::hurt(game, victim, Blow::of_effect(&Source::power(game, me, "the pack".into()), damage));
    }
}

use protocol::Id;
use serde::Deserialize;

use super::Behaviour;
use crate::ai::perception;
use crate::rules::combat::{self, Hit};
use crate::rules::powers::Source;
use crate::world::Game;

/// Deals `damage` more for each friend that is next to the victim.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pack {
    damage: u32,
}

const MAX_FRIENDS: usize = 2;

impl Behaviour for Pack {
    fn on_hit(&self, game: &mut Game, me: Id, victim: Id) {
        let friends = perception::friends(game, me, 2);
        let pack = friends
            .into_iter()
            .filter(|&friend| perception::is_adjacent(game, friend, victim))
            .take(MAX_FRIENDS);
        let damage = self.damage * pack.count() as u32;
        combat::deal_damage(
            game,
            victim,
            Hit::of_effect(&Source::deliberate(game, me, "the pack".into()), damage),
        );
    }
}

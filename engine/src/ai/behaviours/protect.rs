use protocol::{Habit, Id};
use serde::Deserialize;

use super::Conduct;
use crate::ai::{perception, sleep};
use crate::content::{Ref, StatusDef};
use crate::rules::{combat, conditions};
use crate::world::Game;

/// Keeps a status on one friend: the one most pressed, and never another of its own kind.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Protect {
    status: Ref<StatusDef>,
    cells: u32,
}

impl Conduct for Protect {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Supports)
    }

    fn turn(&self, game: &mut Game, me: Id) -> bool {
        let friends = perception::friends(game, me, self.cells).into_iter();
        let ward = friends
            .filter(|&friend| sleep::is_awake(game, friend) && game.world.kind(friend) != game.world.kind(me))
            .min_by_key(|&friend| (!perception::is_engaged(game, friend), combat::health(game, friend).0));
        if let Some(ward) = ward.filter(|_| perception::target_for_a_trick(game, me).is_some()) {
            conditions::afflict(game, ward, &self.status, 1, Some(me));
        }
        false
    }
}

use super::*;
use crate::ai::{perception, sleep};
use crate::rules::{health, statuses};

/// The monster keeps `status` on one allied monster of a different kind. It prefers an ally that is in melee,
/// and then the ally with the least health.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BuffOneFriend {
    status: Ref<StatusDef>,
    cells: u32,
}

impl Behaviour for BuffOneFriend {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Supports)
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let friends = perception::friends(game, me, self.cells).into_iter();
        let protected = friends
            .filter(|&friend| sleep::is_awake(game, friend) && game.world.kind(friend) != game.world.kind(me))
            .min_by_key(|&friend| (!perception::is_engaged(game, friend), health::hp(game, friend)));
        if let Some(protected) = protected.filter(|_| perception::power_target(game, me).is_some()) {
            statuses::add(game, protected, &self.status, 1, Some(me));
        }
        false
    }
}

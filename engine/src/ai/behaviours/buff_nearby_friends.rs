use super::*;
use crate::ai::{perception, sleep};
use crate::rules::statuses;

/// Keeps a status on every other awake monster of its team that is at most `cells` steps away.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BuffNearbyFriends {
    status: Ref<StatusDef>,
    cells: u32,
}

impl Behaviour for BuffNearbyFriends {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Supports)
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        if perception::power_target(game, me).is_some() {
            for friend in perception::friends(game, me, self.cells) {
                if sleep::is_awake(game, friend) {
                    statuses::add(game, friend, &self.status, 1, Some(me));
                }
            }
        }
        false
    }
}

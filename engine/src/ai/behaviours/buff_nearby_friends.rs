use super::*;
use crate::ai::{perception, sleep};
use crate::rules::statuses;

/// Keeps a status on every other awake monster of its team that is at most `cells` steps away.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BuffNearbyFriends {
    status: Ref<StatusDef>,
    cells: u32,
    /// The monster stops while an enemy is next to it.
    #[serde(default)]
    unless_engaged: bool,
}

impl Behaviour for BuffNearbyFriends {
    fn habit(&self) -> Option<Habit> {
        Some(if self.unless_engaged { Habit::Guards { cells: self.cells } } else { Habit::Supports })
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let is_pinned = self.unless_engaged && perception::is_engaged(game, me);
        if !is_pinned && perception::power_target(game, me).is_some() {
            for friend in perception::friends(game, me, self.cells) {
                // Two such guards must not shield each other, or neither could be hurt.
                let is_fellow_guard = self.unless_engaged && game.world.kind(friend) == game.world.kind(me);
                if sleep::is_awake(game, friend) && !is_fellow_guard {
                    statuses::add(game, friend, &self.status, 1, Some(me));
                }
            }
        }
        false
    }
}

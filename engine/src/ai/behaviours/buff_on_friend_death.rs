use super::*;
use crate::ai::sleep;

/// The monster applies `effects` to itself whenever it sees a friend die at most `cells` cells away.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BuffOnFriendDeath {
    cells: u32,
    effects: Vec<Effect>,
}

impl Behaviour for BuffOnFriendDeath {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Supports)
    }

    fn on_friend_died(&self, game: &mut Game, me: Id, at: Pos) {
        let saw =
            |from: Pos| from.steps_to(at) <= self.cells && game.floor.terrain.is_clear_between(from, at);
        if sleep::is_awake(game, me) && game.actor_pos(me).is_some_and(saw) {
            effects::apply_to(game, &Source::actor(game, me), me, &self.effects);
        }
    }
}

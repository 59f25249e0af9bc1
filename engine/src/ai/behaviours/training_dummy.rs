use super::*;
use crate::rules::health;

/// Never acts, and heals all damage at once.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TrainingDummy {}

impl Behaviour for TrainingDummy {
    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        // Forget the attackers, so that heroes who hit the dummy need not wait for each other's turns.
        game.world.monsters.edit(me, |state| (state.hunt, state.attackers) = Default::default());
        true
    }

    fn on_damaged(&self, game: &mut Game, me: Id, _: &Hit) {
        health::restore(game, me, u32::MAX);
    }
}

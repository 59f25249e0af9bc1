use super::*;
use crate::ai::target_memory;
use crate::rules::ground;

/// While hunting, applies `effects` after each step to the free cells behind and beside it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LeaveTrail {
    effects: Vec<Effect>,
}

impl Behaviour for LeaveTrail {
    fn on_step(&self, game: &mut Game, me: Id, from: Pos) {
        let Some(to) = game.actor_pos(me).filter(|_| target_memory::current(game, me).is_some()) else {
            return;
        };
        let source = Source::passive(None, game.world.name(me));
        for pos in to.neighbours().filter(|pos| pos.steps_to(from) <= 1) {
            let tile = game.tile(pos);
            if ground::is_free(game, pos) && tile.transparent && tile.on_enter.is_empty() {
                effects::apply_at(game, &source, pos, &self.effects);
            }
        }
    }
}

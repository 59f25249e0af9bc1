use super::*;
use crate::ai::perception;
use crate::rules::{combat, marked_attacks};

/// When next to an enemy, marks the cells around itself as a warning, then explodes on them and dies.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Explode {
    name: Arc<str>,
    power: Power,
}

impl Behaviour for Explode {
    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let close = perception::adjacent_target(game, me).is_some();
        let Some(at) = game.actor_pos(me).filter(|_| close) else { return false };
        marked_attacks::place(
            game,
            me,
            self.name.clone(),
            effects::cells_hit(game, me, &self.power, at),
            &self.power,
        );
        true
    }

    fn on_mark_landed(&self, game: &mut Game, me: Id, mark: &Mark) {
        if mark.name == self.name {
            combat::kill(game, me, None);
        }
    }
}

use protocol::Team;

use super::*;
use crate::ai::{movement, perception};
use crate::rules::effects::Element;
use crate::rules::{ground, log, teams};

/// The monster walks to the nearest `tile` and puts it out with `element`, unless it is next to an enemy.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PutOutLights {
    tile: Ref<Tile>,
    element: Element,
}

impl Behaviour for PutOutLights {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Supports)
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let engaged = perception::adjacent_target(game, me).is_some();
        let free = !engaged && teams::team(game, me) == Team::Foe;
        let Some(from) = game.actor_pos(me).filter(|_| free) else { return false };
        let goals: Vec<Pos> = ground::cells_of(game, &self.tile).collect();
        let Some(&beside) = goals.iter().find(|goal| goal.steps_to(from) == 1) else {
            return movement::approach(game, me, &goals);
        };
        log::narrate(game, me, &format!("puts out the {}.", game.tile(beside).look.name));
        ground::touch_cell(game, &Source::passive(Some(me), game.world.name(me)), beside, self.element);
        true
    }
}

use super::*;
use crate::ai::perception;
use crate::rules::{ground, log};

/// Raises an unoccupied corpse as a monster. That monster leaves no corpse, so it cannot rise again.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RaiseDead {
    monster: Ref<Breed>,
    cells: u32,
    rest: i32,
}

const COOLDOWN: &str = "rest from raising";

impl Behaviour for RaiseDead {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Supports)
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        if count_down(game, me, COOLDOWN) || perception::power_target(game, me).is_none() {
            return false;
        }
        let Some((corpse, at)) = self.corpse(game, me) else { return false };
        remember(game, me, COOLDOWN, self.rest);
        log::narrate(game, me, "calls to the dead.");
        if effects::summon(game, Some(me), &self.monster, at, ALLY_SUMMON_ROUNDS).is_some() {
            game.world.despawn(corpse);
        }
        true
    }
}

impl RaiseDead {
    /// Picks a corpse in the party's sight. An unseen corpse vanishing from the map would expose the monster.
    fn corpse(&self, game: &Game, me: Id) -> Option<(Id, Pos)> {
        let from = game.actor_pos(me)?;
        let corpses = game.world.kinds.iter().filter(|(_, kind)| kind.as_str() == "corpse");
        corpses.filter_map(|(id, _)| Some((id, game.world.pos(id)?))).find(|&(_, at)| {
            from.steps_to(at) <= self.cells
                && game.sight.shows(at)
                && ground::is_free(game, at)
                && game.floor.terrain.is_clear_between(from, at)
        })
    }
}

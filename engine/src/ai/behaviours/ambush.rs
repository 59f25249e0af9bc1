use super::*;
use crate::ai::{movement, perception};
use crate::rules::log;

/// The monster hides on a tile listed in `tile`, and uses `power` once when an enemy comes in range.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ambush {
    name: Arc<str>,
    tile: Vec<Ref<Tile>>,
    /// The monster stops hiding after this many turns with an enemy in sight.
    patience: i32,
    power: Power,
}

const MAX_CELLS_SEARCHED: usize = 50;
const WAITED: &str = "waited";

impl Behaviour for Ambush {
    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let Some(from) = game.actor_pos(me).filter(|_| recall(game, me, WAITED) < self.patience) else {
            return false;
        };
        let cover = |pos: &Pos| self.tile.iter().any(|tile| tile.id() == game.floor.terrain.kind(*pos));
        let Some(at) = perception::target(game, me).and_then(|target| game.actor_pos(target)) else {
            return cover(&from);
        };
        if !cover(&from) {
            game.budget.spend_on_scan(MAX_CELLS_SEARCHED * self.tile.len());
            let near: Vec<Pos> =
                game.floor.terrain.walk_safely_from(from).take(MAX_CELLS_SEARCHED).filter(cover).collect();
            count_up(game, me, WAITED);
            return from.steps_to(at) > 1 && movement::approach(game, me, &near);
        }
        if from.steps_to(at) <= self.power.range {
            remember(game, me, WAITED, self.patience);
            effects::cast(game, me, self.name.clone(), &self.power, at);
        } else if count_up(game, me, WAITED) == self.patience {
            log::narrate(game, me, "tires of waiting.");
        }
        true
    }

    fn on_damaged(&self, game: &mut Game, me: Id, _: &Hit) {
        remember(game, me, WAITED, self.patience);
    }
}

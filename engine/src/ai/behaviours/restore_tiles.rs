use super::*;
use crate::mapgen;
use crate::rules::ground;
use crate::work_budget::WorkKind;

/// At each new boss phase, puts these tiles back where the floor first had them. Doing so after a delay
/// instead would reward waiting.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RestoreTiles {
    tile: Vec<Ref<Tile>>,
}

const RENEWED: &str = "renewed in phase";

impl Behaviour for RestoreTiles {
    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let phase = game.world.bosses.get(me).and_then(|boss| boss.phase).unwrap_or(0) as i32;
        let stage = game.floor.stage.as_ref().filter(|_| recall(game, me, RENEWED) != phase);
        let Some(original) = stage.and_then(|stage| mapgen::make_floor(&game.content, &game.seed, stage))
        else {
            return false;
        };
        remember(game, me, RENEWED, phase);
        // Generating a floor is not charged to the step's budget, so charge a flat cost here.
        game.budget.spend(WorkKind::Monsters.limit() / 8);
        for kind in &self.tile {
            if !game.budget.try_spend(original.terrain.size().area() / 4) {
                break;
            }
            for pos in original.terrain.cells_of(kind) {
                if original.terrain.walkable(pos) || !game.floor.terrain.walkable(pos) {
                    // A leftover fire would burn the restored tile at once.
                    game.floor.clouds.remove(&pos);
                    ground::change_tile(game, pos, kind);
                }
            }
        }
        false
    }
}

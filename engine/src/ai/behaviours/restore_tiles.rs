use super::*;
use crate::mapgen;
use crate::mapgen::decks::{self, Hand};
use crate::rules::ground;
use crate::work_budget::WorkKind;

/// At each new boss phase, restores the listed kinds of tile to their original cells. There is no timer for
/// this, since a timer would reward players for waiting.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RestoreTiles {
    tile: Vec<Ref<Tile>>,
}

const RESTORED_PHASE: &str = "renewed in phase";

impl Behaviour for RestoreTiles {
    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let phase = game.world.bosses.get(me).and_then(|boss| boss.phase).unwrap_or(0) as i32;
        let stage = game.floor.stage.as_ref().filter(|_| recall(game, me, RESTORED_PHASE) != phase);
        let hand = stage.and_then(|stage| decks::deal(&game.content, &game.seed, &game.party.route, stage));
        // The stage may have gained or lost drawings since the floor was made.
        let hand = hand.map(|hand| Hand { drawing: game.floor.drawing, ..hand });
        let Some((original, _)) = hand.and_then(|hand| mapgen::make_plan(&game.content, &game.seed, &hand))
        else {
            return false;
        };
        remember(game, me, RESTORED_PHASE, phase);
        // The code above generated the floor again without charging the work budget, so charge a flat cost.
        game.budget.spend(WorkKind::Monsters.limit() / 8);
        for kind in &self.tile {
            if !game.budget.try_spend(original.terrain.size().area() / 4) {
                break;
            }
            for pos in original.terrain.cells_of(kind) {
                if original.terrain.walkable(pos) || !game.floor.terrain.walkable(pos) {
                    // A leftover fire would burn the restored tile at once.
                    ground::clouds::remove(game, pos);
                    ground::change_tile(game, pos, kind);
                }
            }
        }
        false
    }
}

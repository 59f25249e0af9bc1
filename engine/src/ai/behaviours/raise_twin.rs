use protocol::limits::SIGHT_RADIUS;

use super::*;
use crate::rules::{statuses, teams};

/// When it dies, the nearest monster of its kind raises it after `turns` turns, unless that one dies too.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RaiseTwin {
    /// Shown on the survivor, with the turns that are left.
    status: Ref<StatusDef>,
    turns: i32,
    /// How often a pair can rise in all, so that a fight cannot last for ever.
    times: i32,
}

const TURNS_LEFT: &str = "turns to raise twin";
const RAISED: &str = "twins raised";

impl Behaviour for RaiseTwin {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Twinned { turns: self.turns.unsigned_abs() })
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        if !count_down(game, me, TURNS_LEFT) {
            return false;
        }
        let left = recall(game, me, TURNS_LEFT);
        if left > 0 {
            statuses::set_rounds(game, me, &self.status, left.unsigned_abs());
            return false;
        }
        statuses::remove(game, me, &self.status);
        let (kind, raised) = (game.world.kind(me), count_up(game, me, RAISED));
        let twin =
            game.actor_pos(me).and_then(|at| effects::summon(game, Some(me), &kind, at, ALLY_SUMMON_ROUNDS));
        twin.inspect(|&twin| remember(game, twin, RAISED, raised)).is_some()
    }

    fn on_death(&self, game: &mut Game, me: Id, at: Pos) {
        let (kind, team) = (game.world.kind(me), teams::team(game, me));
        game.spend_on_entity_scan();
        let near = game.world.positions.iter().filter(|(_, pos)| pos.steps_to(at) <= SIGHT_RADIUS as u32);
        let twins = near.filter(|&(id, _)| game.world.kind(id) == kind && teams::team(game, id) == team);
        let twin = twins.min_by_key(|(_, pos)| pos.distance_squared(at)).map(|(id, _)| id);
        let can_raise =
            |&twin: &Id| recall(game, twin, RAISED) < self.times && recall(game, twin, TURNS_LEFT) == 0;
        if let Some(twin) = twin.filter(can_raise) {
            remember(game, twin, TURNS_LEFT, self.turns);
            statuses::set_rounds(game, twin, &self.status, self.turns.unsigned_abs());
        }
    }
}

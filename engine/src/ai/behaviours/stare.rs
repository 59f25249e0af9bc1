use super::*;
use crate::ai::perception;
use crate::rules::statuses;

/// The monster stares at a distant target for `turns` turns, then uses `power` on it. The stare breaks if
/// the target moves out of sight or next to the monster.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stare {
    name: Arc<str>,
    status: Ref<StatusDef>,
    turns: i32,
    power: Power,
}

const STARED: &str = "stared";

impl Behaviour for Stare {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Shoots { range: self.power.range })
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let in_range = |&target: &Id| {
            game.world.steps_between(me, target).is_some_and(|steps| (2..=self.power.range).contains(&steps))
        };
        let target = perception::power_target(game, me).filter(in_range);
        if !target.is_some_and(|target| statuses::has(game, target, &self.status)) {
            remember(game, me, STARED, 0);
        }
        let Some((target, at)) = target.and_then(|id| Some((id, game.actor_pos(id)?))) else { return false };
        if count_up(game, me, STARED) <= self.turns {
            statuses::add(game, target, &self.status, 1, Some(me));
        } else {
            statuses::remove(game, target, &self.status);
            effects::cast(game, me, self.name.clone(), &self.power, at);
        }
        true
    }
}

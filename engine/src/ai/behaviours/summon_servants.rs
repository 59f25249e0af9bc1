use super::*;
use crate::ai::perception;
use crate::rules::combat;

/// While the monster sees an enemy, it summons servants beside itself. They die when it dies.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SummonServants {
    monster: Ref<Breed>,
    rest: i32,
    /// The maximum number of summons, so that a fight cannot last for ever.
    times: i32,
}

const COOLDOWN: &str = "rest from summoning";
const SUMMONED: &str = "summoned";
const SUMMONER: &str = "master";

impl Behaviour for SummonServants {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Supports)
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let spent = count_down(game, me, COOLDOWN) || recall(game, me, SUMMONED) >= self.times;
        let willing = !spent && perception::power_target(game, me).is_some();
        let Some(at) = game.actor_pos(me).filter(|_| willing) else { return false };
        remember(game, me, COOLDOWN, self.rest);
        count_up(game, me, SUMMONED);
        let servant = effects::summon(game, Some(me), &self.monster, at, ALLY_SUMMON_ROUNDS);
        servant.inspect(|&servant| remember(game, servant, SUMMONER, me.0.cast_signed())).is_some()
    }

    fn on_death(&self, game: &mut Game, me: Id, _: Pos) {
        for servant in game.world.monsters.ids() {
            if recall(game, servant, SUMMONER) == me.0.cast_signed() {
                combat::kill(game, servant, None);
            }
        }
    }
}

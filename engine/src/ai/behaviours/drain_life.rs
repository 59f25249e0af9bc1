use super::*;
use crate::ai::perception;
use crate::rules::{combat, health, log, statuses};

/// Latches on to its furthest enemy, and each turn takes health from them for itself. It stops if it loses
/// sight of the victim, if the victim comes next to it, or if anyone else hurts it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DrainLife {
    status: Ref<StatusDef>,
    cells: u32,
    damage: (u32, u32),
    /// The most hit points that the monster regains with each turn of draining.
    mend: u32,
    rest: i32,
}

const VICTIM: &str = "drained";
const COOLDOWN: &str = "rest from draining";

impl Behaviour for DrainLife {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Drains { look: self.status.id().clone() })
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let able = !count_down(game, me, COOLDOWN) && perception::power_target(game, me).is_some();
        let steps = |enemy: &Id| game.world.steps_between(me, *enemy).unwrap_or(0);
        let mut in_range = perception::enemies(game, me);
        in_range.retain(|enemy| able && (2..=self.cells).contains(&steps(enemy)));
        match recall_actor(game, me, VICTIM) {
            Some(victim) if in_range.contains(&victim) => {
                statuses::add(game, victim, &self.status, 1, Some(me));
                let damage = game.rng.roll(self.damage);
                let drained = combat::effect_damage(game, victim, &Source::actor(game, me), damage);
                health::heal(game, None, me, drained.min(self.mend));
            }
            Some(_) => {
                self.let_go(game, me);
                return false;
            }
            None => {
                let Some(victim) = in_range.into_iter().max_by_key(steps) else { return false };
                statuses::add(game, victim, &self.status, 1, Some(me));
                remember(game, me, VICTIM, victim.0.cast_signed());
            }
        }
        true
    }

    fn on_damaged(&self, game: &mut Game, me: Id, hit: &Hit) {
        if recall_actor(game, me, VICTIM).zip(hit.by).is_some_and(|(victim, by)| by != victim) {
            log::narrate(game, me, "is torn from its meal.");
            self.let_go(game, me);
        }
    }

    fn on_death(&self, game: &mut Game, me: Id, _: Pos) {
        self.let_go(game, me);
    }
}

impl DrainLife {
    fn let_go(&self, game: &mut Game, me: Id) {
        if let Some(victim) = recall_actor(game, me, VICTIM) {
            statuses::remove(game, victim, &self.status);
            remember(game, me, VICTIM, 0);
            remember(game, me, COOLDOWN, self.rest);
        }
    }
}

use protocol::Flag;

use super::*;
use crate::ai::perception;
use crate::rules::combat::{self, HitKind};
use crate::rules::{statuses, traits};

/// The monster spends a turn raising its guard. Until its next turn, it blocks and counters all melee
/// attacks.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Riposte {
    status: Ref<StatusDef>,
    damage: (u32, u32),
    rest: i32,
}

const COOLDOWN: &str = "rest from guarding";

impl Behaviour for Riposte {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Parries { look: self.status.id().clone() })
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        statuses::remove(game, me, &self.status);
        if count_down(game, me, COOLDOWN) || !perception::is_engaged(game, me) {
            return false;
        }
        remember(game, me, COOLDOWN, self.rest);
        statuses::add(game, me, &self.status, 1, Some(me));
        true
    }

    fn before_damage(&self, game: &mut Game, me: Id, hit: &mut Hit) {
        let on_guard = statuses::has(game, me, &self.status) && !traits::has(game, me, Flag::Stunned);
        if let Some(by) = hit.by.filter(|_| on_guard && hit.kind == HitKind::Melee) {
            hit.damage = 0;
            let damage = game.rng.roll(self.damage);
            combat::effect_damage(game, by, &Source::passive(Some(me), "riposte".into()), damage);
        }
    }
}

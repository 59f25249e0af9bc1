use std::collections::BTreeSet;

use super::*;
use crate::ai::perception;
use crate::rules::{log, statuses};

/// Prepares a spell for `turns` turns, and then casts it on every enemy in sight.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ChannelSpell {
    name: Arc<str>,
    /// Shown on the monster while it prepares, with the turns that are left.
    status: Ref<StatusDef>,
    turns: i32,
    stopped_by: Interruption,
    /// Damage up to this amount does not stop the spell.
    #[serde(default)]
    ignores: u32,
    effects: Vec<Effect>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Interruption {
    Damage,
    /// An enemy in the next cell.
    Contact,
}

const TURNS_SPENT: &str = "channelled";

impl Behaviour for ChannelSpell {
    fn habit(&self) -> Option<Habit> {
        let damage = Power::on_foes(&self.effects).max_damage();
        Some(match self.stopped_by {
            Interruption::Damage => Habit::Channels { look: self.status.id().clone(), damage },
            Interruption::Contact => Habit::Bombards { damage },
        })
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let is_pinned = self.stopped_by == Interruption::Contact && perception::is_engaged(game, me);
        if is_pinned || perception::power_target(game, me).is_none() {
            self.stop(game, me);
            return false;
        }
        let left = self.turns + 1 - count_up(game, me, TURNS_SPENT);
        if left > 0 {
            statuses::set_rounds(game, me, &self.status, left.unsigned_abs());
        } else {
            self.stop(game, me);
            let (source, cells) =
                (Source::deliberate(game, me, self.name.clone()), perception::enemy_cells(game, me));
            effects::cast_on_cells(game, &source, &Power::on_foes(&self.effects), &cells, &BTreeSet::new());
        }
        true
    }

    fn on_damaged(&self, game: &mut Game, me: Id, hit: &Hit) {
        let is_stopped = self.stopped_by == Interruption::Damage && hit.damage > self.ignores;
        if is_stopped && recall(game, me, TURNS_SPENT) > 0 {
            log::narrate(game, me, "loses the thread, and must start again.");
            self.stop(game, me);
        }
    }
}

impl ChannelSpell {
    fn stop(&self, game: &mut Game, me: Id) {
        remember(game, me, TURNS_SPENT, 0);
        statuses::remove(game, me, &self.status);
    }
}

use super::*;
use crate::percent;
use crate::rules::statuses;

/// A hero's weapon hit gives that hero `status`. While they have it, the monster takes only `percent` percent
/// of their weapon's damage.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ResistRecentAttacker {
    status: Ref<StatusDef>,
    /// The rounds for which the status lasts, after the round of the hit.
    rounds: u32,
    percent: u32,
}

impl Behaviour for ResistRecentAttacker {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Studies { look: self.status.id().clone(), percent: self.percent })
    }

    fn before_damage(&self, game: &mut Game, me: Id, hit: &mut Hit) {
        let Some(hero) = hit.by.filter(|&by| hit.is_weapon_damage() && game.world.heroes.has(by)) else {
            return;
        };
        if statuses::has(game, hero, &self.status) {
            hit.damage = percent::rounded_up(hit.damage, self.percent);
        } else {
            statuses::add(game, hero, &self.status, self.rounds + 1, Some(me));
        }
    }
}

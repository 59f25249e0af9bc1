use super::*;
use crate::ai::perception;
use crate::rules::{health, log};

/// Heals the most injured friend in sight by `mend` hit points, but never itself.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HealFriend {
    cells: u32,
    mend: u32,
    #[serde(default)]
    rest: i32,
    /// The maximum number of heals, so that a fight cannot last for ever.
    times: i32,
}

const COOLDOWN: &str = "rest from healing";
const HEALINGS: &str = "healings";

impl Behaviour for HealFriend {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Supports)
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let spent = count_down(game, me, COOLDOWN) || recall(game, me, HEALINGS) >= self.times;
        if spent || perception::power_target(game, me).is_none() {
            return false;
        }
        let lost = |&friend: &Id| {
            let (hp, max) = health::hp_and_max(game, friend);
            max - hp
        };
        let worst = perception::friends(game, me, self.cells).into_iter().max_by_key(lost);
        let Some(patient) = worst.filter(|friend| lost(friend).saturating_mul(2) >= self.mend) else {
            return false;
        };
        log::narrate(game, me, "tends a friend's wounds.");
        health::heal(game, Some(me), patient, self.mend);
        count_up(game, me, HEALINGS);
        remember(game, me, COOLDOWN, self.rest);
        true
    }
}

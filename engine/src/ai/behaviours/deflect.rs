use protocol::Flag;

use super::*;
use crate::ai::{perception, sleep};
use crate::rules::combat::{self, HitKind};
use crate::rules::{log, traits};

/// Blocks ranged attacks while no enemy is adjacent.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Deflect {
    /// The percentage of the damage that is reflected at the shooter.
    #[serde(default)]
    returns: u32,
    /// The most damage that one shot is reflected for.
    most: Option<u32>,
}

impl Behaviour for Deflect {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Deflects)
    }

    fn before_damage(&self, game: &mut Game, me: Id, hit: &mut Hit) {
        let Some(by) = hit.by.filter(|_| hit.kind == HitKind::Ranged && hit.damage > 0) else { return };
        if !sleep::is_awake(game, me)
            || traits::has(game, me, Flag::Stunned)
            || perception::is_engaged(game, me)
        {
            return;
        }
        let returned = std::mem::take(&mut hit.damage).saturating_mul(self.returns) / 100;
        log::narrate(game, me, "turns the shot aside.");
        let source = Source::passive(Some(me), game.world.name(me));
        combat::effect_damage(game, by, &source, returned.min(self.most.unwrap_or(u32::MAX)));
    }
}

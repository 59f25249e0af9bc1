use protocol::Team;

use super::*;
use crate::ai::{movement, perception};
use crate::rules::{health, log, teams};

/// Ignores the heroes and walks to the boss, then heals the boss by `mend` hit points and vanishes.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HealBoss {
    mend: u32,
    note: String,
}

impl Behaviour for HealBoss {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Supports)
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let boss = game.world.bosses.iter().find_map(|(boss, _)| Some((boss, game.actor_pos(boss)?)));
        let Some((boss, pos)) = boss.filter(|_| teams::team(game, me) == Team::Foe) else { return false };
        if perception::is_adjacent(game, me, boss) {
            log::note_if_seen(game, me, self.note.clone());
            health::heal(game, None, boss, self.mend);
            game.world.despawn(me);
        } else {
            movement::approach(game, me, &[pos]);
        }
        true
    }
}

use super::*;
use crate::rules::combat::HitKind;
use crate::rules::{ground, health};
use crate::world::Health;

/// Splits in two when it survives a weapon attack. The halves share the remaining health.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Split {
    /// The monster splits only if each half would have at least this many hit points.
    least: u32,
}

impl Behaviour for Split {
    fn on_damaged(&self, game: &mut Game, me: Id, hit: &Hit) {
        let half = health::hp(game, me) / 2;
        let mut around = game.actor_pos(me).into_iter().flat_map(Pos::neighbours);
        let room = around.find(|&pos| ground::is_free_and_safe(game, pos));
        let Some(pos) = room.filter(|_| hit.kind != HitKind::Effect && half >= self.least.max(1)) else {
            return;
        };
        if let Some(twin) = effects::summon(game, Some(me), &game.world.kind(me), pos, ALLY_SUMMON_ROUNDS) {
            game.world.health.set(twin, Health::full(half));
            game.world.health.edit(me, |health| *health = Health::full(health.hp - half));
        }
    }
}

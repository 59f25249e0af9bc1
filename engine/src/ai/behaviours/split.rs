use protocol::{Id, Pos};
use serde::Deserialize;

use super::Behaviour;
use crate::rules::combat::{Hit, HitKind};
use crate::rules::{ground, health, powers};
use crate::world::{Game, Health};

/// A swing that does not kill it cuts it in two, if there is room. The halves share what health was left.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Split {
    /// No half has fewer hit points than this.
    least: u32,
}

/// How long the half of a charmed one lasts.
const ALLY_ROUNDS: u32 = 10;

impl Behaviour for Split {
    fn on_damaged(&self, game: &mut Game, me: Id, hit: &Hit) {
        let half = health::hp(game, me) / 2;
        let mut around = game.world.positions.get(me).into_iter().flat_map(Pos::neighbours);
        let room = around.find(|&pos| ground::is_free_and_safe(game, pos));
        let Some(pos) = room.filter(|_| hit.kind != HitKind::Effect && half >= self.least.max(1)) else {
            return;
        };
        if let Some(twin) = powers::summon(game, Some(me), &game.world.kind(me), pos, ALLY_ROUNDS) {
            game.world.health.set(twin, Health::full(half));
            game.world.health.edit(me, |health| *health = Health::full(health.hp - half));
        }
    }
}

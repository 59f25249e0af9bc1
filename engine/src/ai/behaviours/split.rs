use protocol::{Id, Pos};
use serde::Deserialize;

use super::Conduct;
use crate::rules::combat::{self, Blow, Manner};
use crate::rules::{ground, powers};
use crate::world::{Game, Health};

/// A swing that does not kill it cuts it in two, if there is room. The halves share what health was left.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Split {
    /// No half has fewer hit points than this.
    least: u32,
}

/// How long the half of a charmed one lasts.
const ROUNDS: u32 = 10;

impl Conduct for Split {
    fn was_hurt(&self, game: &mut Game, me: Id, blow: &Blow) {
        let half = combat::health(game, me).0 / 2;
        let mut around = game.world.places.get(me).into_iter().flat_map(Pos::neighbours);
        let room = around.find(|&pos| ground::is_refuge(game, pos));
        let Some(pos) = room.filter(|_| blow.manner != Manner::Effect && half >= self.least.max(1)) else {
            return;
        };
        if let Some(twin) = powers::conjure(game, Some(me), &game.world.kind(me), pos, ROUNDS) {
            game.world.health.set(twin, Health::full(half));
            game.world.health.edit(me, |health| *health = Health::full(health.hp - half));
        }
    }
}

use super::*;
use crate::ai::{perception, sleep};
use crate::percent;
use crate::rules::combat;
use crate::rules::{log, time};

/// Passes each weapon hit to an adjacent friend of another kind.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PassHitToFriend {
    /// The percentage of the damage that the friend takes.
    percent: u32,
}

impl Behaviour for PassHitToFriend {
    fn before_damage(&self, game: &mut Game, me: Id, hit: &mut Hit) {
        let can_pass = hit.is_weapon_damage() && sleep::is_awake(game, me);
        let Some(by) = hit.by.filter(|_| can_pass) else { return };
        let mut friends = perception::friends(game, me, 1).into_iter();
        let is_underling =
            |&it: &Id| game.world.monsters.has(it) && game.world.kind(it) != game.world.kind(me);
        let Some(friend) = friends.find(is_underling) else { return };
        let damage = percent::rounded_up(std::mem::take(&mut hit.damage), self.percent);
        log::describe(game, &[me], |say| format!("{} ducks behind {}.", say.name(me), say.name(friend)));
        time::provoke(game, friend, by);
        combat::effect_damage(game, friend, &Source::passive(Some(by), game.world.name(by)), damage);
    }
}

//! A hero whose traits have `guards` takes part of the damage that foes deal to nearby heroes.

use protocol::Id;
use protocol::rules::GUARD_STEPS;

use super::{time, traits};
use crate::percent;
use crate::world::Game;

/// The victim always takes some of a blow, so that it still sets off their triggers.
const MAX_PERCENT: i32 = 75;

/// The hero who guards `victim` best, and their share of `damage`. A guard must be in the same round, since
/// no one is harmed outside their own.
pub(super) fn share_of(game: &Game, victim: Id, damage: u32) -> Option<(Id, u32)> {
    game.world.heroes.get(victim)?;
    let is_near =
        |hero| game.world.steps_between(hero, victim).is_some_and(|steps| (1..=GUARD_STEPS).contains(&steps));
    let near = game.world.standing().filter(|&hero| is_near(hero) && time::can_be_harmed(game, hero));
    let (percent, guard) = near.map(|hero| (traits::sum(game, hero, |traits| traits.guards), hero)).max()?;
    let share = percent::rounded_down(damage, percent.clamp(0, MAX_PERCENT).unsigned_abs());
    (share > 0).then_some((guard, share))
}

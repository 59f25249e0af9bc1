use protocol::{Event, Id};

use super::{combat, log, traits};
use crate::percent;
use crate::world::Game;

const WOUND_PERCENT: u32 = 15;
/// Each wound lowers a hero's maximum health, but only up to this many wounds.
const MAX_WOUNDS: u32 = 4;

pub(crate) fn hp_and_max(game: &Game, actor: Id) -> (u32, u32) {
    let Some(health) = game.world.health.get(actor) else { return (0, 0) };
    let unwounded = unwounded_max(game, actor);
    let wounds = game.world.heroes.get(actor).map_or(0, |hero| hero.wounds.min(MAX_WOUNDS));
    let max = unwounded - percent::rounded_down(unwounded, wounds * WOUND_PERCENT);
    (health.hp.min(max), max)
}

pub(crate) fn unwounded_max(game: &Game, actor: Id) -> u32 {
    let base = game.world.health.get(actor).map_or(0, |health| health.max);
    base.saturating_add_signed(traits::sum(game, actor, |traits| traits.max_hp)).max(1)
}

pub(crate) fn hp(game: &Game, actor: Id) -> u32 {
    hp_and_max(game, actor).0
}

pub(crate) fn max(game: &Game, actor: Id) -> u32 {
    hp_and_max(game, actor).1
}

pub(crate) fn percent_of_max(game: &Game, actor: Id, percent: u32) -> u32 {
    percent::rounded_up(max(game, actor), percent.min(100))
}

pub(crate) fn is_badly_hurt(game: &Game, actor: Id) -> bool {
    let (hp, max) = hp_and_max(game, actor);
    protocol::rules::is_badly_hurt(hp, max)
}

/// Lowers a hero's full health for good, but never below 1.
pub(crate) fn pay_vigour(game: &mut Game, hero: Id, amount: u32) {
    game.world.health.edit(hero, |health| health.max = health.max.saturating_sub(amount).max(1));
    let left = hp(game, hero);
    game.world.health.edit(hero, |health| health.hp = left);
}

pub(crate) fn heal(game: &mut Game, by: Option<Id>, target: Id, amount: u32) {
    let amount = restore(game, target, amount);
    if amount > 0 {
        log::event_if_seen(game, &[target], Event::Healed { target, amount });
        combat::tally(game, by.filter(|&by| by != target), |tally| {
            tally.healed = tally.healed.saturating_add(amount)
        });
    }
}

/// Heals without logging. Returns the hit points restored.
pub(crate) fn restore(game: &mut Game, target: Id, amount: u32) -> u32 {
    let (hp, max) = hp_and_max(game, target);
    let amount = amount.min(max - hp);
    game.world.health.edit(target, |health| health.hp = health.hp.max(hp + amount));
    amount
}

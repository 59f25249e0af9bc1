//! Embers are the party's spare lives. They are spent to revive one hero during a fight, or the whole party.

use super::log;
use crate::world::{Game, Mode};

pub(crate) fn reset(game: &mut Game) {
    game.party.embers_for = game.world.heroes.len();
    game.party.embers = allowance(game, game.party.embers_for);
}

pub(crate) fn reset_if_not_started(game: &mut Game) {
    if game.mode == Mode::Dungeon && !game.party.started {
        reset(game);
    }
}

pub(crate) fn reward_boss_kill(game: &mut Game) {
    game.party.embers_for = game.world.heroes_with_a_share();
    let least = game.content.scaling(game.party.embers_for).embers;
    let gain = game.difficulty().boss_embers;
    game.party.embers = game.party.embers.saturating_add(gain).max(least);
    log::note(game, "The torch flares with new embers.");
}

/// Takes back the part of the embers that was granted for a hero who has now been removed.
pub(crate) fn return_share(game: &mut Game) {
    let (before, now) = (game.party.embers_for, game.world.heroes.len().max(1));
    if game.mode == Mode::Dungeon && now < before {
        let (old, new) = (allowance(game, before).max(1), allowance(game, now));
        let kept = (u64::from(game.party.embers) * u64::from(new.min(old))).div_ceil(old.into());
        (game.party.embers, game.party.embers_for) = (crate::percent::saturate(kept), now);
    }
}

/// Costs a lone hero 1 ember, and a party 2 for each hero. The high price rewards reviving heroes one by one.
/// Heroes who are away count too, or one hero could fight on alone with the whole party's lives.
pub(super) fn pay_for_party_revival(game: &mut Game) {
    let heroes = game.world.heroes.len() as u32;
    game.party.embers = game.party.embers.saturating_sub(if heroes > 1 { 2 * heroes } else { 1 });
}

fn allowance(game: &Game, heroes: usize) -> u32 {
    game.difficulty().embers.max(game.content.scaling(heroes).embers)
}

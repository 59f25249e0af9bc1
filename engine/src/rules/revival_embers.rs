//! Embers are the party's spare lives. They are spent to revive one hero during a fight, or the whole party.

use super::log;
use super::monster_scaling::DifficultyParams;
use crate::world::{Game, Mode};

pub(crate) fn reset(game: &mut Game) {
    game.party.embers = DifficultyParams::of(game.party.difficulty).embers.max(party_minimum(game));
}

pub(crate) fn reset_if_not_started(game: &mut Game) {
    if game.mode == Mode::Dungeon && !game.party.started {
        reset(game);
    }
}

pub(crate) fn reward_boss_kill(game: &mut Game) {
    game.party.embers = game.party.embers.saturating_add(1).max(party_minimum(game));
    log::note(game, "The torch flares with new embers.");
}

/// Costs 2 embers per fallen hero, or 1 if only one fell. The high price rewards reviving heroes one by one.
pub(super) fn pay_for_party_revival(game: &mut Game, fallen: u32) {
    game.party.embers = game.party.embers.saturating_sub(if fallen > 1 { 2 * fallen } else { 1 });
}

fn party_minimum(game: &Game) -> u32 {
    2 * game.world.heroes.len().saturating_sub(1) as u32
}

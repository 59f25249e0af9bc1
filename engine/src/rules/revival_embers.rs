//! The party's embers, which pay for lifting a hero in danger and for raising a party that is all down.

use super::log;
use super::scaling::DifficultyParams;
use crate::world::{Game, Mode};

pub(crate) fn reset(game: &mut Game) {
    game.party.embers = DifficultyParams::of(game.party.difficulty).embers.max(party_minimum(game));
}

/// Once the run has started, joining adds no embers.
pub(crate) fn reset_if_not_started(game: &mut Game) {
    if game.mode == Mode::Dungeon && !game.party.started {
        reset(game);
    }
}

pub(crate) fn reward_boss_kill(game: &mut Game) {
    game.party.embers = game.party.embers.saturating_add(1).max(party_minimum(game));
    log::note(game, "The torch flares with new embers.");
}

/// Several heroes pay two embers each, so that lifting a friend in time is cheaper than all falling.
pub(super) fn pay_for_rekindle(game: &mut Game, fallen: u32) {
    game.party.embers = game.party.embers.saturating_sub(if fallen > 1 { 2 * fallen } else { 1 });
}

fn party_minimum(game: &Game) -> u32 {
    2 * game.world.heroes.len().saturating_sub(1) as u32
}

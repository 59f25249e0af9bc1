//! Embers are the party's spare lives. They pay to lift a hero in danger, or to revive the whole party.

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

/// Costs 1 ember if one hero is down, or else 2 per downed hero, so that lifting them one by one is cheaper.
pub(super) fn pay_for_party_revival(game: &mut Game, fallen: u32) {
    game.party.embers = game.party.embers.saturating_sub(if fallen > 1 { 2 * fallen } else { 1 });
}

fn party_minimum(game: &Game) -> u32 {
    2 * game.world.heroes.len().saturating_sub(1) as u32
}

//! How many embers the torch has, and what raising everyone takes of them.

use super::log;
use super::scaling::DifficultyParams;
use crate::world::{Game, Mode};

/// Before the run begins: what the difficulty allows, or the party's due if that is more.
pub(crate) fn reset(game: &mut Game) {
    game.party.embers = DifficultyParams::of(game.party.difficulty).embers.max(party_minimum(game));
}

/// A party that is still gathering on its first floor is as one at the hearth. Later, joining mints nothing.
pub(crate) fn reset_if_not_started(game: &mut Game) {
    if game.mode == Mode::Dungeon && !game.party.started {
        reset(game);
    }
}

/// After a boss: one more, or the party's due if that is more.
pub(crate) fn reward_boss_kill(game: &mut Game) {
    game.party.embers = game.party.embers.saturating_add(1).max(party_minimum(game));
    log::note(game, "The torch flares with new embers.");
}

/// A lone hero pays one. Friends pay two each, as far as the embers go: if it were cheap, it would
/// never pay to lift each other in time.
pub(super) fn pay_for_rekindle(game: &mut Game, fallen: u32) {
    game.party.embers = game.party.embers.saturating_sub(if fallen > 1 { 2 * fallen } else { 1 });
}

/// Two for each hero after the first.
fn party_minimum(game: &Game) -> u32 {
    2 * game.world.heroes.len().saturating_sub(1) as u32
}

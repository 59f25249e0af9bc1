//! Grit is a combat bonus for a hero who is downed much more often than their friends, so that one new player
//! does not doom the party. See also `monster_scaling`.

use protocol::Id;

use super::log;
use crate::world::{Game, Mode};

/// Each point of grit (a bonus for an often-downed hero) raises damage dealt and lowers damage taken.
const PERCENT_PER_POINT: u32 = 30;
const MAX_GRIT: u32 = 6;
/// A hero gains grit (a combat bonus) on being downed at least this many more times than every other hero.
const MIN_EXTRA_FALLS: u32 = 2;

pub(crate) fn multiplier_percent(game: &Game, actor: Id) -> u32 {
    100 + PERCENT_PER_POINT * game.world.heroes.get(actor).map_or(0, |hero| hero.grit.min(MAX_GRIT))
}

pub(super) fn on_fall(game: &mut Game, id: Id) {
    let heroes = &game.world.heroes;
    let friend_falls =
        heroes.iter().filter(|&(other, _)| other != id).map(|(_, hero)| hero.tally.falls).max();
    let earned = heroes.get(id).zip(friend_falls).is_some_and(|(hero, friend_falls)| {
        hero.tally.falls.saturating_sub(friend_falls) >= MIN_EXTRA_FALLS && hero.grit < MAX_GRIT
    });
    if earned && game.mode == Mode::Dungeon {
        game.world.heroes.edit(id, |hero| hero.grit += 1);
        log::narrate(game, id, "will rise the harder for it.");
    }
}

pub(crate) fn decay(game: &mut Game) {
    game.world.heroes.iter_mut().for_each(|(_, hero)| hero.grit = hero.grit.saturating_sub(1));
}

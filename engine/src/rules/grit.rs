//! A hero who keeps falling while their friends stand grows harder, and the dungeon counts them for less
//! (see `odds`), so that one player who is new to the game does not doom the rest. It does nothing for a
//! party that is evenly matched, or for a lone hero.

use protocol::Id;

use super::log;
use crate::world::{Game, Mode};

/// Each point multiplies a hero's damage, and divides the damage that they take, by this much more, in percent.
const PERCENT_PER_POINT: u32 = 30;
const MAX_GRIT: u32 = 6;
/// It is earned by a fall that leaves a hero at least this many ahead of every friend.
const MIN_EXTRA_FALLS: u32 = 2;

/// In percent; 100 for anyone without grit.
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

/// It wears off by one with each floor, so it lasts only while it is needed.
pub(crate) fn decay(game: &mut Game) {
    game.world.heroes.iter_mut().for_each(|(_, hero)| hero.grit = hero.grit.saturating_sub(1));
}

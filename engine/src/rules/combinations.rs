//! In a combination, one hero gives a foe a status, and another uses an ability that needs it.

use protocol::{Id, Kind};

use super::{combat, levelling, log, teams, time, traits};
use crate::world::Game;

/// Names the combination in the log, and rewards both heroes. An action is rewarded once, however many foes
/// it catches, and a hero who set the combination up themselves gains nothing.
pub(crate) fn finish(game: &mut Game, name: &str, target: Id, status: Option<&Kind>) {
    log::describe(game, &[target], |say| format!("{} caught by {name}!", say.does(target, ["are", "is"])));
    let given = game.world.conditions_of(target).find(|condition| Some(&condition.kind) == status);
    let partner = given.and_then(|condition| teams::owning_hero(game, condition.by?));
    let pair = time::acting_hero(game).zip(partner).filter(|(hero, partner)| hero != partner);
    if let Some(pair) = pair.filter(|_| !std::mem::replace(&mut game.combined, true)) {
        let sparks = game.content.scaling(game.world.heroes.len()).combination_sparks;
        let pair = <[Id; 2]>::from(pair);
        for hero in pair {
            levelling::earn_sparks(game, hero, sparks);
            combat::tally(game, Some(hero), |tally| tally.combinations += 1);
            pair.into_iter().for_each(|target| {
                traits::trigger_passively(game, hero, target, |traits| &traits.on_combination)
            });
        }
    }
}

use super::*;
use crate::percent;
use crate::rules::{log, teams};

/// Within a round, each further hero who attacks deals more than the last. The shares average 100% if all the
/// heroes in the fight attack, so a lone hero deals the usual damage.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WeakerToEachAttacker {}

impl Behaviour for WeakerToEachAttacker {
    fn before_damage(&self, game: &mut Game, me: Id, hit: &mut Hit) {
        let by_the_party = hit.by.is_some_and(|by| teams::owning_hero(game, by).is_some());
        if let Some(state) = game.world.monsters.get(me).filter(|_| by_the_party) {
            let nth = state.attackers.len().max(1) as u32;
            let standing =
                state.opponents.iter().filter(|&&hero| game.world.is_standing(hero)).count() as u32;
            hit.damage = percent::rounded_up(hit.damage, 200 * nth / (standing.max(nth) + 1));
            if nth > 1 && nth == standing && hit.is_weapon_damage() {
                log::narrate(game, me, "cracks under blow after blow.");
            }
        }
    }
}

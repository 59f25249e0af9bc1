use super::*;
use crate::ai::{perception, target_memory};
use crate::percent;
use crate::rules::{health, log, statuses};

/// Picks the hero with the least health, and goes only for them until they are out of sight or down.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HuntOneHero {
    /// The monster has this status from its prey. Its `taunted` flag is what steers the monster.
    status: Ref<StatusDef>,
    /// The percentage of its prey's damage that the monster takes, while the prey has a friend in the fight.
    from_prey: u32,
}

impl Behaviour for HuntOneHero {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Fixates { percent: self.from_prey })
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let (old, mut heroes) = (self.prey(game, me), perception::enemies(game, me));
        heroes.retain(|&enemy| game.world.heroes.has(enemy));
        if let Some(prey) = heroes.into_iter().min_by_key(|&hero| (Some(hero) != old, health::hp(game, hero)))
        {
            statuses::add(game, me, &self.status, 1, Some(prey));
            if old != Some(prey) {
                target_memory::start(game, me, prey);
                log::describe(game, &[me, prey], |say| {
                    format!("{} has eyes only for {}.", say.name(me), say.name(prey))
                });
            }
        }
        false
    }

    fn before_damage(&self, game: &mut Game, me: Id, hit: &mut Hit) {
        let faces_a_party = game.world.monsters.get(me).is_some_and(|state| state.opponents.len() > 1);
        if faces_a_party && hit.by.is_some() && hit.by == self.prey(game, me) {
            hit.damage = percent::rounded_up(hit.damage, self.from_prey);
        }
    }
}

impl HuntOneHero {
    fn prey(&self, game: &Game, me: Id) -> Option<Id> {
        game.world.conditions_of(me).find(|condition| condition.kind == *self.status)?.by
    }
}

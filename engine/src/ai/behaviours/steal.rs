use protocol::{Habit, Id, Pos, Team};
use serde::Deserialize;

use super::Conduct;
use crate::ai::memory::{count_up, recall, remember};
use crate::ai::{movement, perception};
use crate::rules::{log, loot, teams};
use crate::world::{Game, Location};

/// Takes one loose thing from the hero that it hits, or else gold, and runs. Its death gives all back.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Steal {
    /// The most that it takes from a hero with nothing loose.
    gold: u32,
    /// It stops for breath after so many steps, so that it can be caught.
    sprint: i32,
}

const LADEN: &str = "laden";
const PURSE: &str = "purse";
const STRIDES: &str = "strides";

impl Conduct for Steal {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Supports)
    }

    fn landed_a_hit(&self, game: &mut Game, me: Id, victim: Id) {
        // A conjured thief can vanish without dying, and its loot would go with it.
        let lasting = game.world.minds.get(me).is_some_and(|mind| !mind.conjured);
        let Some(hero) = game.world.heroes.get(victim).filter(|_| lasting && recall(game, me, LADEN) == 0)
        else {
            return;
        };
        let loose = |item: &Id| {
            !hero.worn.contains(item) && game.world.items.get(*item).is_some_and(|item| !item.keepsake)
        };
        let items: Vec<Id> = game.world.items_at(Location::Pack(victim)).filter(loose).collect();
        let gold = self.gold.min(game.party.gold);
        let prize = match game.rng.pick(&items) {
            Some(&item) => {
                game.world.locations.set(item, Location::Pack(me));
                game.world.items.edit(item, |item| item.dropped = false);
                let look = game.content.looks.get(&loot::look(game, item));
                format!("{}'s {}", log::subject(game, victim), look.map_or("", |look| &look.name))
            }
            None if gold > 0 => {
                game.party.gold -= gold;
                remember(game, me, PURSE, gold.cast_signed());
                format!("{gold} gold")
            }
            None => return,
        };
        remember(game, me, LADEN, 1);
        log::note_if_seen(game, victim, format!("{} snatches {prize}, and runs!", log::subject(game, me)));
    }

    /// Out of sight it lies low, so that it is never far to look for.
    fn turn(&self, game: &mut Game, me: Id) -> bool {
        if recall(game, me, LADEN) == 0 || teams::team(game, me) != Team::Foe {
            return false;
        }
        if count_up(game, me, STRIDES) > self.sprint {
            remember(game, me, STRIDES, 0);
            return true;
        }
        movement::retreat(game, me) || !perception::is_engaged(game, me)
    }

    fn died(&self, game: &mut Game, me: Id, _: Pos) {
        let gold = recall(game, me, PURSE).unsigned_abs();
        if gold > 0 {
            game.party.gold = game.party.gold.saturating_add(gold);
            log::note(game, &format!("The party has its {gold} gold back."));
        }
    }
}

use protocol::Team;
use protocol::text::the;

use super::*;
use crate::ai::{movement, perception};
use crate::rules::{identification, log, teams};
use crate::world::Location;

/// On hitting a hero, the monster steals an unworn item, or else gold, and flees. Killing it returns
/// the loot.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Steal {
    gold: u32,
    /// The monster rests for a turn after this many steps, so that it can be caught.
    sprint: i32,
}

const HAS_LOOT: &str = "laden";
const STOLEN_GOLD: &str = "purse";
const STEPS_RUN: &str = "strides";

impl Behaviour for Steal {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Supports)
    }

    fn on_hit(&self, game: &mut Game, me: Id, victim: Id) {
        // A summoned monster never steals, since it can vanish without dying and take the loot along.
        let permanent = game.world.monsters.get(me).is_some_and(|state| !state.summoned);
        let Some(hero) =
            game.world.heroes.get(victim).filter(|_| permanent && recall(game, me, HAS_LOOT) == 0)
        else {
            return;
        };
        let mut items = game.world.pack(victim);
        items.retain(|item| !hero.worn.contains(item) && !game.world.is_keepsake(*item));
        let gold = self.gold.min(game.party.gold);
        let prize = match game.rng.pick(&items) {
            Some(&item) => {
                game.world.locations.set(item, Location::Pack(me));
                game.world.items.edit(item, |item| item.dropped = false);
                the(&identification::name(game, item))
            }
            None if gold > 0 => {
                game.party.gold -= gold;
                remember(game, me, STOLEN_GOLD, gold.cast_signed());
                format!("{gold} gold")
            }
            None => return,
        };
        remember(game, me, HAS_LOOT, 1);
        log::describe(game, &[victim], |say| {
            format!("{} snatches {prize} from {}, and runs!", say.name(me), say.name(victim))
        });
    }

    /// With no enemy in sight the thief stays put, so that the party can find it nearby.
    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        if recall(game, me, HAS_LOOT) == 0 || teams::team(game, me) != Team::Foe {
            return false;
        }
        if count_up(game, me, STEPS_RUN) > self.sprint {
            remember(game, me, STEPS_RUN, 0);
            return true;
        }
        movement::retreat(game, me) || !perception::is_engaged(game, me)
    }

    fn on_death(&self, game: &mut Game, me: Id, _: Pos) {
        let gold = recall(game, me, STOLEN_GOLD).unsigned_abs();
        if gold > 0 {
            game.party.gold = game.party.gold.saturating_add(gold);
            log::note(game, &format!("The party has its {gold} gold back."));
        }
    }
}

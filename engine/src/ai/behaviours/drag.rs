use protocol::{Flag, Id, Pos};
use serde::Deserialize;

use super::Conduct;
use crate::ai::memory::{count_down, recall, remember};
use crate::ai::{movement, perception};
use crate::content::{Ref, StatusDef};
use crate::rules::combat::{self, Blow};
use crate::rules::powers::{self, Effect, Source};
use crate::rules::traits;
use crate::rules::{conditions, ground};
use crate::world::Game;

/// Seizes whoever it hits, and hauls them away from their friends. A blow from anyone else breaks its
/// hold, and so does having nowhere to back into.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Drag {
    /// What its victim is while held.
    status: Ref<StatusDef>,
    /// It hauls on every other one of them, so that a friend can catch up.
    turns: u32,
    /// On each turn.
    damage: (u32, u32),
    /// Its turns between letting go and seizing again.
    rest: i32,
    /// Done to itself when someone else's blow breaks its hold.
    #[serde(default)]
    on_rescue: Vec<Effect>,
}

const VICTIM: &str = "victim";
const TURNS_LEFT: &str = "turns to drag";
const WINDED: &str = "winded";

impl Conduct for Drag {
    fn landed_a_hit(&self, game: &mut Game, me: Id, victim: Id) {
        let loose =
            !traits::has(game, victim, Flag::Anchored) && !conditions::has(game, victim, &self.status);
        if loose && recall(game, me, WINDED) == 0 && perception::enemies(game, me).contains(&victim) {
            conditions::afflict(game, victim, &self.status, self.turns, Some(me));
            remember(game, me, VICTIM, victim.0.cast_signed());
            remember(game, me, TURNS_LEFT, self.turns.cast_signed());
        }
    }

    fn turn(&self, game: &mut Game, me: Id) -> bool {
        count_down(game, me, WINDED);
        let hauled = held(game, me).is_some_and(|victim| self.haul(game, me, victim));
        if !hauled {
            self.let_go(game, me);
        }
        hauled
    }

    fn was_hurt(&self, game: &mut Game, me: Id, blow: &Blow) {
        if held(game, me).zip(blow.by).is_some_and(|(victim, by)| by != victim) {
            self.let_go(game, me);
            powers::apply_to(game, &Source::lingering(None, game.world.name(me)), me, &self.on_rescue);
        }
    }

    fn died(&self, game: &mut Game, me: Id, _: Pos) {
        self.let_go(game, me);
    }
}

impl Drag {
    fn haul(&self, game: &mut Game, me: Id, victim: Id) -> bool {
        let in_hand = conditions::has(game, victim, &self.status)
            && perception::is_beside(game, me, victim)
            && perception::enemies(game, me).contains(&victim);
        let Some(from) =
            game.world.places.get(me).filter(|&pos| in_hand && !game.floor.terrain.tile(pos).harmful)
        else {
            return false;
        };
        let heaves = recall(game, me, TURNS_LEFT) % 2 == 0;
        if !count_down(game, me, TURNS_LEFT) || heaves && !movement::retreat(game, me) {
            return false;
        }
        // What the step back set off may have killed the victim.
        if ground::is_free(game, from) && game.world.places.get(victim).is_some() {
            ground::enter(game, victim, from);
        }
        let damage = game.rng.roll(self.damage);
        combat::hurt(game, victim, Blow::of_effect(&Source::power(game, me, game.world.name(me)), damage));
        true
    }

    fn let_go(&self, game: &mut Game, me: Id) {
        if let Some(victim) = held(game, me) {
            conditions::end(game, victim, &self.status);
            remember(game, me, VICTIM, 0);
            remember(game, me, WINDED, self.rest);
        }
    }
}

fn held(game: &Game, me: Id) -> Option<Id> {
    Some(Id(recall(game, me, VICTIM).cast_unsigned())).filter(|&victim| victim != Id(0))
}

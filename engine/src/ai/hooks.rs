//! Passes what happens to a monster on to each of its behaviours.

use std::sync::Arc;

use protocol::{Id, Pos};

use super::behaviours::Conduct;
use super::sleep;
use crate::content::{Breed, Phase};
use crate::rules::combat::Blow;
use crate::rules::teams;
use crate::world::{Game, Mark};

pub(crate) fn guard(game: &mut Game, me: Id, blow: &mut Blow) {
    each_conduct(game, me, |conduct, game| conduct.guard(game, me, blow));
}

pub(crate) fn was_hurt(game: &mut Game, me: Id, blow: &Blow) {
    sleep::wake(game, me);
    each_conduct(game, me, |conduct, game| conduct.was_hurt(game, me, blow));
}

pub(crate) fn landed_a_hit(game: &mut Game, me: Id, victim: Id) {
    each_conduct(game, me, |conduct, game| conduct.landed_a_hit(game, me, victim));
}

pub(crate) fn died(game: &mut Game, me: Id, at: Pos) {
    each_conduct(game, me, |conduct, game| conduct.died(game, me, at));
    let side = teams::team(game, me);
    for other in game.world.minds.ids() {
        if other != me && teams::team(game, other) == side {
            each_conduct(game, other, |conduct, game| conduct.lost_a_friend(game, other, at));
        }
    }
}

pub(crate) fn landed_a_mark(game: &mut Game, me: Id, mark: &Mark) {
    each_conduct(game, me, |conduct, game| conduct.landed_a_mark(game, me, mark));
}

pub(super) fn stepped(game: &mut Game, me: Id, from: Pos) {
    each_conduct(game, me, |conduct, game| conduct.stepped(game, me, from));
}

fn each_conduct(game: &mut Game, me: Id, mut tell: impl FnMut(&dyn Conduct, &mut Game)) {
    any_conduct(game, me, |conduct, game| {
        tell(conduct, game);
        false
    });
}

pub(super) fn any_conduct(
    game: &mut Game,
    me: Id,
    mut ask: impl FnMut(&dyn Conduct, &mut Game) -> bool,
) -> bool {
    let Some(breed): Option<Arc<Breed>> = game.breed(me) else { return false };
    let phase: Option<&Phase> = game.world.bosses.get(me).and_then(|boss| breed.phases.get(boss.phase?));
    let mut behaviours = phase.into_iter().flat_map(|phase| &phase.behaviours).chain(&breed.behaviours);
    game.budget.spend(1);
    behaviours.any(|behaviour| {
        !game.world.minds.has(me) || !game.budget.afford(1) || ask(behaviour.conduct(), game)
    })
}

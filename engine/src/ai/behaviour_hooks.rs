use protocol::{Id, Pos};

use super::behaviours::Behaviour;
use super::sleep;
use crate::rules::combat::Hit;
use crate::rules::teams;
use crate::world::{Game, Mark};

pub(crate) fn before_damage(game: &mut Game, me: Id, hit: &mut Hit) {
    each_behaviour(game, me, |behaviour, game| behaviour.before_damage(game, me, hit));
}

pub(crate) fn on_damaged(game: &mut Game, me: Id, hit: &Hit) {
    sleep::wake(game, me);
    each_behaviour(game, me, |behaviour, game| behaviour.on_damaged(game, me, hit));
}

pub(crate) fn on_hit(game: &mut Game, me: Id, victim: Id) {
    each_behaviour(game, me, |behaviour, game| behaviour.on_hit(game, me, victim));
}

pub(crate) fn on_death(game: &mut Game, me: Id, at: Pos) {
    each_behaviour(game, me, |behaviour, game| behaviour.on_death(game, me, at));
    let side = teams::team(game, me);
    for other in game.world.monsters.ids() {
        if other != me && teams::team(game, other) == side {
            each_behaviour(game, other, |behaviour, game| behaviour.on_friend_died(game, other, at));
        }
    }
}

pub(crate) fn on_mark_landed(game: &mut Game, me: Id, mark: &Mark) {
    each_behaviour(game, me, |behaviour, game| behaviour.on_mark_landed(game, me, mark));
}

pub(super) fn on_step(game: &mut Game, me: Id, from: Pos) {
    each_behaviour(game, me, |behaviour, game| behaviour.on_step(game, me, from));
}

fn each_behaviour(game: &mut Game, me: Id, mut hook: impl FnMut(&dyn Behaviour, &mut Game)) {
    any_behaviour(game, me, |behaviour, game| {
        hook(behaviour, game);
        false
    });
}

pub(super) fn any_behaviour(
    game: &mut Game,
    me: Id,
    mut hook: impl FnMut(&dyn Behaviour, &mut Game) -> bool,
) -> bool {
    let Some(breed) = game.breed(me) else { return false };
    let phase = game.world.bosses.get(me).and_then(|boss| breed.phases.get(boss.phase?));
    let elite = game.elite(me).cloned();
    let added = elite.iter().map(|elite| &elite.behaviours).chain(phase.map(|phase| &phase.behaviours));
    let mut behaviours = added.flatten().chain(&breed.behaviours);
    game.budget.spend(1);
    behaviours.any(|behaviour| {
        !game.world.monsters.has(me) || !game.budget.try_spend(1) || hook(behaviour.behaviour(), game)
    })
}

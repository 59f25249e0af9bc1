//! The run's last stage: one hero carries the fire home while waves of monsters pursue the party.

use protocol::{Event, Id, Role};

use super::{effects, monster_scaling, time};
use crate::refusal::{Refusal, require};
use crate::world::{Fight, Game};

pub(crate) fn can_pass_fire(game: &Game, hero: Id, to: Id) -> Result<(), Refusal> {
    require(game.party.bearer == Some(hero), "You do not have the fire.")?;
    let seen = game.actor_pos(to).is_some_and(|pos| game.sight.sees(hero, pos));
    require(
        to != hero && seen && game.world.is_standing(to),
        "Only a standing friend in sight can catch the fire.",
    )
}

pub(crate) fn give_fire(game: &mut Game, hero: Id) {
    game.party.bearer = Some(hero);
    game.events.push(Event::TookFire { hero });
}

/// If the hero who carries the fire is down or absent, gives the fire to the nearest standing hero.
pub(crate) fn ensure_bearer(game: &mut Game) {
    if game.floor.role == Role::Flight
        && !game.party.bearer.is_some_and(|bearer| game.world.is_standing(bearer))
    {
        let from =
            game.party.bearer.and_then(|bearer| game.actor_pos(bearer)).unwrap_or(game.floor.starts[0]);
        time::nearest_hero(game, from).into_iter().for_each(|hero| give_fire(game, hero));
    }
}

pub(crate) fn advance_pursuit(game: &mut Game, fight: &Fight) {
    if !game.party.bearer.is_some_and(|bearer| fight.contains(&bearer)) {
        return;
    }
    game.floor.stairs_shut_rounds = game.floor.stairs_shut_rounds.saturating_sub(1);
    let stage = game.stage();
    let Some(pursuit) = stage.as_ref().and_then(|stage| stage.pursuit.as_ref()) else { return };
    game.floor.pursuit_rounds += 1;
    if game.floor.pursuit_rounds.is_multiple_of(pursuit.every) {
        for _ in 0..monster_scaling::current(game).pursuers {
            if let Some(kind) =
                game.rng.weighted(pursuit.monsters.iter().map(|(kind, &weight)| (kind, weight)))
            {
                effects::summon(game, None, kind, game.floor.starts[0], 0);
            }
        }
    }
}

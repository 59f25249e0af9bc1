use protocol::{Flag, Id, Team};

use super::{log, traits};
use crate::world::{Ally, Game};

pub(crate) fn team(game: &Game, actor: Id) -> Team {
    game.world.monsters.get(actor).map_or(Team::Ally, |state| state.team)
}

pub(crate) fn are_hostile(game: &Game, a: Id, b: Id) -> bool {
    match (team(game, a), team(game, b)) {
        (Team::Foe, Team::Ally) | (Team::Ally, Team::Foe) => true,
        (Team::Foe, Team::Foe) => a != b && [a, b].into_iter().any(|id| traits::has(game, id, Flag::Berserk)),
        _ => false,
    }
}

/// Neutral people and captives join no fight, and no effect reaches them.
pub(crate) fn is_bystander(game: &Game, actor: Id) -> bool {
    matches!(team(game, actor), Team::Neutral | Team::Captive)
}

/// Returns `actor` if it is a hero, or its owner if it is an allied monster. `None` for any other monster.
pub(crate) fn owning_hero(game: &Game, actor: Id) -> Option<Id> {
    if game.world.heroes.has(actor) {
        Some(actor)
    } else {
        game.world.allies.get(actor).map(|ally| ally.owner)
    }
}

pub(crate) fn make_ally(game: &mut Game, monster: Id, ally: Ally) {
    game.world.marks.remove(monster);
    game.world.allies.set(monster, ally);
    game.world.monsters.edit(monster, |state| {
        (state.team, state.awake, state.hunt) = (Team::Ally, true, None);
        state.opponents.clear();
        state.attackers.clear();
    });
}

pub(crate) fn tick(game: &mut Game, monster: Id) {
    let Some(rounds) = game.world.allies.get_mut(monster).and_then(|ally| ally.rounds.as_mut()) else {
        return;
    };
    *rounds = rounds.saturating_sub(1);
    if *rounds == 0 {
        dismiss(game, monster);
    }
}

pub(crate) fn dismiss(game: &mut Game, monster: Id) {
    if game.world.allies.remove(monster).is_some_and(|ally| ally.charmed) {
        game.world.monsters.edit(monster, |state| state.team = Team::Foe);
        log::narrate(game, monster, "shakes off the charm.");
    } else {
        log::narrate(game, monster, "fades away.");
        game.world.despawn(monster);
    }
}

/// Whether another creature of the actor's team, who is not down, is within this many steps.
pub(crate) fn has_friend_within(game: &Game, actor: Id, steps: u32) -> bool {
    let Some(here) = game.actor_pos(actor) else { return false };
    let mut near =
        game.world.positions.iter().filter(|&(other, pos)| other != actor && pos.steps_to(here) <= steps);
    near.any(|(other, _)| team(game, other) == team(game, actor) && !game.world.is_down(other))
}

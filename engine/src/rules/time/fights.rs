//! Tracks each monster's opponents: the heroes that it is fighting. Heroes who fight the same monster take
//! their turns in the same rounds.

use protocol::{Id, Pos, Role, Team};

use crate::ai::{sleep, target_memory};
use crate::rules::{sight, teams};
use crate::world::turn_trace_for_tests::trace;
use crate::world::{Fight, Game, MonsterState};

pub(crate) fn fight_of(game: &Game, hero: Id) -> Fight {
    let (mut fight, mut size) = (Fight::from([hero]), 0);
    while size < fight.len() && fight.len() < game.world.heroes.len() {
        size = fight.len();
        for (_, state) in game.world.monsters.iter().filter(|(_, state)| state.opponents.len() > 1) {
            if !state.opponents.is_disjoint(&fight) && !state.opponents.is_subset(&fight) {
                fight.extend(standing_opponents(game, state));
            }
        }
    }
    fight
}

pub(crate) fn in_danger(game: &Game, hero: Id) -> bool {
    game.world.is_standing(hero)
        && game.world.monsters.iter().any(|(_, state)| state.opponents.contains(&hero))
}

/// The monsters that take part in this fight's round. A sleeping monster is included while it still lists
/// heroes as opponents, so that the round can clear that list.
pub(super) fn monsters_of(game: &Game, fight: &Fight) -> Vec<Id> {
    game.world.monsters.ids_where(|id, state| {
        let active = state.awake || !state.opponents.is_empty();
        active && pacing_hero(game, id, state).is_some_and(|hero| fight.contains(&hero))
    })
}

/// A monster acts only in one hero's rounds. Returns that hero: the first that exists of the monster's owner,
/// a hero that it is fighting, the hero that it is hunting, and the nearest hero.
fn pacing_hero(game: &Game, monster: Id, state: &MonsterState) -> Option<Id> {
    let owner = game.world.allies.get(monster).map(|ally| ally.owner);
    let hunted = state.hunt.map(|hunt| hunt.target).filter(|&hero| game.world.is_standing(hero));
    owner
        .or(standing_opponents(game, state).next())
        .or(hunted)
        .or_else(|| nearest_hero(game, game.actor_pos(monster)?))
}

pub(crate) fn nearest_hero(game: &Game, pos: Pos) -> Option<Id> {
    game.world.standing().min_by_key(|&hero| game.actor_pos(hero).map(|at| at.distance_squared(pos)))
}

pub(crate) fn is_nearest(game: &Game, fight: &Fight, pos: Pos) -> bool {
    nearest_hero(game, pos).is_some_and(|hero| fight.contains(&hero))
}

fn standing_opponents<'a>(game: &'a Game, state: &'a MonsterState) -> impl Iterator<Item = Id> + 'a {
    state.opponents.iter().copied().filter(|&hero| game.world.is_standing(hero))
}

pub(crate) fn update_opponents(game: &mut Game) {
    sight::update(game);
    for monster in game.world.monsters.ids_where(|_, state| state.awake) {
        add_opponents(game, monster);
    }
}

pub(super) fn update_opponents_of(game: &mut Game, monster: Id) {
    sight::update(game);
    add_opponents(game, monster);
}

fn add_opponents(game: &mut Game, monster: Id) {
    let seen = heroes_noticed_by(game, monster);
    let (Some(&first), Some(state)) = (seen.first(), game.world.monsters.get(monster)) else { return };
    if !seen.iter().all(|hero| state.opponents.contains(hero)) {
        game.world.monsters.edit(monster, |state| state.opponents.extend(seen));
    }
    target_memory::start_if_idle(game, monster, first);
}

/// Wakes `monster` and makes it fight its attacker, `by`. If a hero owns `by`, it fights that hero.
pub(crate) fn provoke(game: &mut Game, monster: Id, by: Id) {
    sleep::wake(game, monster);
    if let Some(hero) = teams::owning_hero(game, by).filter(|_| teams::team(game, monster) == Team::Foe) {
        trace!(game, MonsterAttacked(monster));
        game.world.monsters.edit(monster, |state| {
            state.opponents.insert(hero);
            state.attackers.insert(hero);
        });
        target_memory::start_if_idle(game, monster, hero);
    }
}

pub(crate) fn join_fight_of(game: &mut Game, helper: Id, friend: Id) {
    if game.world.is_standing(friend) {
        for (_, state) in
            game.world.monsters.iter_mut().filter(|(_, state)| state.opponents.contains(&friend))
        {
            state.opponents.insert(helper);
        }
    }
}

/// After its round, a monster keeps only the opponents that it notices or that have just attacked it.
pub(super) fn drop_unseen_opponents(game: &mut Game, monster: Id) {
    let seen = heroes_noticed_by(game, monster);
    game.world.monsters.edit(monster, |state| {
        let attackers = std::mem::take(&mut state.attackers);
        state.opponents.retain(|hero| seen.contains(hero) || attackers.contains(hero));
    });
}

/// A monster notices a hero if it sees the hero or one of the hero's allied creatures. Bosses, and monsters
/// in a boss's arena or the final chase, notice every hero. On a safe floor (a hearth), no hero is noticed.
fn heroes_noticed_by(game: &Game, monster: Id) -> Vec<Id> {
    let hostile =
        game.world.monsters.get(monster).is_some_and(|state| state.awake && state.team == Team::Foe);
    let Some(pos) = game.actor_pos(monster).filter(|_| hostile && game.floor.role != Role::Hearth) else {
        return Vec::new();
    };
    let notices_all = game.world.bosses.has(monster) || matches!(game.floor.role, Role::Arena | Role::Flight);
    game.budget.spend_on_scan(game.world.allies.len() * game.world.heroes.len());
    let seen_by_ally =
        |hero| game.world.allies.iter().any(|(id, ally)| ally.owner == hero && game.sight.sees(id, pos));
    game.world
        .standing()
        .filter(|&hero| notices_all || game.sight.sees(hero, pos) || seen_by_ally(hero))
        .collect()
}

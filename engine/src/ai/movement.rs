//! How a monster moves. A function that returns `bool` says whether it used the monster's turn.

use protocol::{Dir, Flag, Id, Pos, Team};

use super::{behaviour_hooks, crowd_routes, pathfinding, perception, target_memory};
use crate::rules::{combat, ground, statuses, teams, traits};
use crate::world::{Game, Hunt};

const FOLLOW_DISTANCE: u32 = 2;

/// Steps towards the nearest enemy by path. If the monster has lost them all, it follows the hero it
/// last chased.
pub(super) fn chase(game: &mut Game, me: Id) -> bool {
    let Some(state) = game.world.monsters.get(me).filter(|_| !traits::has(game, me, Flag::Blind)) else {
        return false;
    };
    let seen = perception::enemies(game, me);
    let findable = |hero: &Id| game.world.is_standing(*hero) && !traits::has(game, *hero, Flag::Invisible);
    let mut targets: Vec<Id> = state.opponents.iter().copied().filter(findable).chain(seen).collect();
    let taunter = statuses::inflicted_by(game, me, Flag::Taunted);
    let wanted = [taunter, game.party.bearer].into_iter().flatten().find(|id| targets.contains(id));
    targets.retain(|&id| wanted.is_none_or(|wanted| wanted == id));

    let trail = target_memory::current(game, me)
        .and_then(|hunt| Some(Hunt { turns_left: hunt.turns_left.checked_sub(1)?, ..hunt }));
    let lost_sight = targets.is_empty();
    targets.extend(trail.map(|hunt| hunt.target).filter(|hunted| lost_sight && findable(hunted)));
    game.world.monsters.edit(me, |state| state.hunt = trail);

    let goals: Vec<Pos> = targets.iter().filter_map(|&id| game.actor_pos(id)).collect();
    let Some(route) = crowd_routes::route(game, me, &goals) else {
        attack_any_adjacent(game, me);
        return !targets.is_empty();
    };
    if let Some(hero) = game.actor_at(route.goal).filter(|&id| !lost_sight && game.world.heroes.has(id)) {
        target_memory::start(game, me, hero);
    }
    if !step(game, me, route.first_step) {
        attack_any_adjacent(game, me);
    }
    true
}

/// Used when a monster cannot reach its target. Otherwise a monster taunted by a distant hero would
/// never attack.
fn attack_any_adjacent(game: &mut Game, me: Id) {
    let next_to = |enemy: &Id| perception::is_adjacent(game, me, *enemy);
    if let Some(enemy) = perception::enemies(game, me).into_iter().find(next_to) {
        combat::attack(game, me, enemy);
    }
}

pub(super) fn approach(game: &mut Game, me: Id, goals: &[Pos]) -> bool {
    pathfinding::route(game, me, goals).is_some_and(|route| step(game, me, route.first_step))
}

/// Steps away from visible enemies. Even a flier keeps to safe ground, so that heroes can follow it.
pub(super) fn retreat(game: &mut Game, me: Id) -> bool {
    let threats = perception::enemy_cells(game, me);
    let safety =
        |pos: Pos| threats.iter().map(|&threat| (threat.steps_to(pos), threat.distance_squared(pos))).min();
    let Some(from) = game.actor_pos(me) else { return false };
    let open = from.neighbours().filter(|&pos| ground::is_free_and_safe(game, pos));
    let best = open.max_by_key(|&pos| safety(pos)).filter(|&pos| safety(pos) > safety(from));
    best.is_some_and(|to| step(game, me, to))
}

pub(super) fn dodge(game: &mut Game, me: Id) -> bool {
    let Some(from) = game.actor_pos(me).filter(|&pos| ground::is_harmful(game, pos)) else { return false };
    let refuge = from.neighbours().find(|&pos| ground::is_free_and_safe(game, pos));
    refuge.is_some_and(|to| step(game, me, to))
}

pub(super) fn idle(game: &mut Game, me: Id) {
    let owner = game.world.allies.get(me).and_then(|ally| game.actor_pos(ally.owner));
    let Some(from) = game.actor_pos(me) else { return };
    match (owner, game.rng.pick(&Dir::ALL).map(|&dir| from.step(dir))) {
        (Some(owner), _) if from.steps_to(owner) > FOLLOW_DISTANCE => _ = approach(game, me, &[owner]),
        // A wandering monster does not open doors.
        (None, Some(to)) if game.tile(to).transparent && !avoids(game, me, to) => _ = step(game, me, to),
        _ => {}
    }
}

pub(super) fn stagger(game: &mut Game, me: Id) {
    if let (Some(from), Some(&dir)) = (game.actor_pos(me), game.rng.pick(&Dir::ALL)) {
        step(game, me, from.step(dir));
    }
}

fn avoids(game: &Game, me: Id, pos: Pos) -> bool {
    ground::clouds::is_harmful(game, pos) || game.tile(pos).harmful && !traits::has(game, me, Flag::Flying)
}

pub(super) fn is_hovering(game: &Game, me: Id) -> bool {
    game.actor_pos(me).is_some_and(|pos| game.tile(pos).harmful) && traits::has(game, me, Flag::Flying)
}

pub(super) fn step(game: &mut Game, me: Id, to: Pos) -> bool {
    let Some(from) = game.actor_pos(me) else { return false };
    let hovering = game.tile(from).harmful;
    match game.actor_at(to) {
        _ if traits::has(game, me, Flag::Rooted) => return false,
        Some(hero) if game.world.is_down(hero) && !hovering && teams::team(game, me) == Team::Foe => {
            ground::swap(game, me, hero)
        }
        None if game.floor.terrain.walkable(to) => ground::enter(game, me, to),
        _ => return false,
    }
    behaviour_hooks::on_step(game, me, from);
    true
}

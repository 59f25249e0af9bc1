use std::collections::VecDeque;

use protocol::{CellSet, Dir, Item, Pos};

use super::goals::Goal;
use crate::bot::turn_context::TurnContext;
use crate::paths::Footing;

pub(super) const ANY_DISTANCE: u32 = u32::MAX;
/// A leader waits for a follower who is more than this many steps away.
pub(crate) const MAX_FOLLOWER_GAP: u32 = 6;
/// A follower ignores goals that are more than this many steps from its leader.
pub(super) const FOLLOWER_RADIUS: u32 = 12;

pub(super) struct Route {
    pub goal: Goal,
    /// In reverse: the next step is the last element.
    pub path: Vec<Pos>,
    /// The most hazardous kind of cell that the path may cross.
    pub footing: Footing,
}

/// Whether a path may cross `pos`. A companion bot avoids loot, since stepping on an item picks it up.
fn is_open(ctx: &TurnContext<'_>, pos: Pos, footing: Footing) -> bool {
    let is_loot = |item: &Item| item.pos() == Some(pos) && item.picked_by.is_none() && item.price.is_none();
    ctx.map.footing(pos) <= footing
        && !(ctx.is_companion() && footing == Footing::Safe && ctx.view.items().any(is_loot))
}

/// The route to the nearest cell that has a goal.
pub(super) fn find_route(
    ctx: &TurnContext<'_>,
    footing: Footing,
    limit: u32,
    goal_at: impl Fn(Pos) -> Option<Goal>,
) -> Option<Route> {
    let (here, wanted) = (ctx.me.pos(), |pos| goal_at(pos).is_some());
    let open = |pos| is_open(ctx, pos, footing) || ctx.is_companion() && ctx.map.is_safe(pos) && wanted(pos);
    let search = |limit, open: &dyn Fn(Pos) -> bool| {
        let (distances, found) = ctx.map.search([here], limit, open, wanted);
        Some(Route { goal: goal_at(found?)?, path: distances.path_back(found?, here), footing })
    };
    let route = search(limit, &open)?;
    let taken = |pos| ctx.friends().any(|friend| friend.pos() == pos);
    let meets_friend = ctx.is_companion() && route.path.iter().any(|&pos| taken(pos));
    let detour = meets_friend
        .then(|| search(route.path.len() as u32 + MAX_FOLLOWER_GAP, &|pos| open(pos) && !taken(pos)));
    detour.flatten().or(Some(route))
}

/// Crosses hazards only if the bot is far from `there`, or already stands in a hazard.
pub(super) fn first_step_towards(ctx: &TurnContext<'_>, there: Pos) -> Option<Pos> {
    let here = ctx.me.pos();
    let search = |footing| {
        let open = |pos| pos == here || is_open(ctx, pos, footing);
        let (distances, found) = ctx.map.search([there], ANY_DISTANCE, open, |pos| pos == here);
        let steps = distances.get(found?)?;
        let nearer = here.neighbours().filter(|&pos| distances.get(pos).is_some_and(|next| next < steps));
        nearer.min_by_key(|&pos| (ctx.view.actor_at(pos).is_some(), pos.distance_squared(there)))
    };
    let crosses_hazards =
        ctx.map.footing(here) == Footing::TemporaryHazard || here.steps_to(there) > FOLLOWER_RADIUS;
    Footing::WALKABLE.into_iter().take(if crosses_hazards { 3 } else { 1 }).find_map(search)
}

/// If something shuts off the known stairs, the cell nearest to them that the bot can walk to.
pub(crate) fn nearest_to_shut_stairs(ctx: &TurnContext<'_>) -> Option<Pos> {
    let (map, stairs) = (&ctx.map, *ctx.map.stairs().first()?);
    let (distances, found) =
        map.search([ctx.me.pos()], ANY_DISTANCE, |pos| map.is_passable(pos), |pos| pos == stairs);
    if found.is_some() {
        return None;
    }
    let reached = ctx.view.size().cells().filter(|&pos| distances.get(pos).is_some());
    reached.min_by_key(|pos| pos.distance_squared(stairs))
}

/// The first step towards `goal` over slippery ground, on which a step goes on until something stops it.
pub(super) fn first_slide_towards(ctx: &TurnContext<'_>, goal: Pos) -> Option<Pos> {
    let is_free =
        |pos| !ctx.map.is_blocked(pos) && ctx.view.actor_at(pos).is_none_or(|it| it.id() == ctx.me.id);
    let landing = |from: Pos, dir: Dir| {
        let mut at = Some(from.step(dir)).filter(|&pos| !ctx.map.is_blocked(pos))?;
        while is_slippery(ctx, at) && is_free(at.step(dir)) {
            at = at.step(dir);
        }
        Some(at)
    };
    let (here, mut seen) = (ctx.me.pos(), CellSet::new(ctx.view.size()));
    let mut queue: VecDeque<(Pos, Option<Pos>)> = VecDeque::from([(here, None)]);
    seen.insert(here);
    while let Some((from, first)) = queue.pop_front() {
        if first.is_some() && from.steps_to(goal) <= 1 {
            return first;
        }
        for (dir, to) in Dir::ALL.into_iter().filter_map(|dir| Some((dir, landing(from, dir)?))) {
            if !seen.contains(to) {
                seen.insert(to);
                queue.push_back((to, first.or(Some(here.step(dir)))));
            }
        }
    }
    None
}

pub(super) fn is_slippery(ctx: &TurnContext<'_>, pos: Pos) -> bool {
    ctx.view.tile(pos).is_some_and(|tile| tile.slippery)
}

use std::collections::BTreeMap;

use protocol::{Action, CellSet, Pos, Role, View};

use super::goals::{self, Goal, GoalKind};
use super::route_search::{
    ANY_DISTANCE, FOLLOWER_RADIUS, Route, find_route, is_slippery, nearest_to_shut_stairs,
};
use crate::bot::turn_context::TurnContext;
use crate::paths::Footing;

/// A goal is abandoned after the bot has set out for it this many times.
pub(super) const MAX_ATTEMPTS: u32 = 5;

#[derive(Default)]
pub(super) struct GoalSelector {
    entrance: Pos,
    /// Cells that have been in sight. Merely mapped cells do not count: a map shows no monsters or items.
    seen: Option<CellSet>,
    attempts: BTreeMap<GoalKind, u32>,
    last_goal: Option<GoalKind>,
    pinged: Option<Goal>,
}

impl GoalSelector {
    pub(super) fn new(entrance: Pos) -> Self {
        Self { entrance, ..Self::default() }
    }

    pub(super) fn observe(&mut self, view: &View) {
        self.seen.get_or_insert_with(|| CellSet::new(view.size())).merge(&view.shown);
    }

    pub(super) fn handle_ping(&mut self, goal: Goal) {
        self.attempts.remove(&goal.kind);
        self.pinged = Some(goal);
    }

    pub(super) fn handle_refusal(&mut self, refused: Option<&Action>) {
        // A refused descent means that a living boss seals the stairs, so explore again to find the boss.
        if refused == Some(&Action::Descend) {
            self.seen = None;
        }
        if let Some(kind) = self.last_goal {
            *self.attempts.entry(kind).or_default() += MAX_ATTEMPTS / 2;
        }
    }

    /// Ends the current attempt at a goal, so that resuming it counts towards `MAX_ATTEMPTS`.
    pub(super) fn end_attempt(&mut self) {
        self.last_goal = None;
    }

    pub(super) fn mark_reached(&mut self, kind: GoalKind) {
        self.pinged.take_if(|goal| goal.kind == kind);
        // Never revisit a reached goal, except to revive a friend, who may fall again.
        self.attempts.insert(kind, if matches!(kind, GoalKind::Lift(_)) { 0 } else { MAX_ATTEMPTS });
    }

    pub(super) fn explore_goal(&self, ctx: &TurnContext<'_>, at: Pos) -> Option<Goal> {
        let is_seen = self.seen.as_ref().is_some_and(|seen| seen.contains(at));
        (!is_seen || ctx.map.is_frontier(at)).then_some(Goal { kind: GoalKind::Explore, at })
    }

    /// The likeliest way out: the stairs if known, or else unexplored ground far from the entrance.
    pub(super) fn exits(&self, ctx: &TurnContext<'_>) -> Vec<Pos> {
        let (map, stairs) = (&ctx.map, ctx.map.stairs());
        if !stairs.is_empty() {
            return stairs;
        }
        let (distances, _) = map.search([ctx.me.pos()], ANY_DISTANCE, |pos| map.is_passable(pos), |_| false);
        let frontier =
            ctx.view.size().cells().filter(|&pos| distances.get(pos).is_some() && map.is_frontier(pos));
        let progress = |&pos: &Pos| {
            3 * i64::from(pos.steps_to(self.entrance)) - i64::from(distances.get(pos).unwrap_or(0))
        };
        frontier.max_by_key(progress).into_iter().collect()
    }

    pub(super) fn plan_as_leader(&mut self, ctx: &TurnContext<'_>) -> Option<Route> {
        // Descending heals, so an exhausted party stops exploring once the stairs are known.
        let explores = !ctx.is_party_exhausted() || ctx.map.stairs().is_empty();
        self.plan(ctx, goals::collect(ctx, true), ANY_DISTANCE, explores)
    }

    /// Plans a route to a goal near `centre`. Pinged cells and fallen friends count at any distance.
    pub(super) fn plan_as_follower(&mut self, ctx: &TurnContext<'_>, centre: Pos) -> Option<Route> {
        let mut goals = goals::collect(ctx, false);
        goals.retain(|goal| goal.at.steps_to(centre) <= FOLLOWER_RADIUS || goal.is_lift());
        let is_urgent = self.pinged.is_some() || goals.iter().any(Goal::is_lift);
        self.plan(ctx, goals, if is_urgent { ANY_DISTANCE } else { 2 * FOLLOWER_RADIUS }, false)
    }

    /// Prefers the safest way, but treats all ground up to `accepted` as safe.
    pub(super) fn plan_to_stairs(&self, ctx: &TurnContext<'_>, accepted: Footing) -> Option<Route> {
        let gate = (ctx.view.party.role == Role::Flight).then(|| nearest_to_shut_stairs(ctx)).flatten();
        let stairs = gate.map_or_else(|| ctx.map.stairs(), |gate| vec![gate]);
        let stairs = |at| stairs.contains(&at).then_some(Goal { kind: GoalKind::Stairs, at });
        // A hero slides past a slippery cell, so it would stay a goal for ever.
        let unexplored = |at| self.explore_goal(ctx, at).filter(|_| !is_slippery(ctx, at));
        let route =
            |footing, goal_at: &dyn Fn(Pos) -> Option<Goal>| find_route(ctx, footing, ANY_DISTANCE, goal_at);
        let boss_search =
            (ctx.view.party.role == Role::Arena).then(|| route(Footing::TemporaryHazard, &unexplored));
        boss_search.flatten().or_else(|| {
            Footing::WALKABLE
                .into_iter()
                .filter(|&footing| footing >= accepted)
                .find_map(|footing| route(footing, &stairs).or_else(|| route(footing, &unexplored)))
        })
    }

    /// Routes to the nearest goal, or to an unexplored cell if `explores`. Pings and fallen friends come
    /// first.
    fn plan(
        &mut self,
        ctx: &TurnContext<'_>,
        mut goals: Vec<Goal>,
        limit: u32,
        explores: bool,
    ) -> Option<Route> {
        goals.extend(self.pinged);
        goals.retain(|goal| self.attempts.get(&goal.kind).is_none_or(|&attempts| attempts < MAX_ATTEMPTS));
        let is_urgent =
            |goal: &Goal| goal.is_lift() || self.pinged.is_some_and(|pinged| pinged.kind == goal.kind);
        let urgent: Vec<Goal> = goals.iter().copied().filter(is_urgent).collect();
        let route = |goal_at: &dyn Fn(Pos) -> Option<Goal>| find_route(ctx, Footing::Safe, limit, goal_at);
        let urgent = if urgent.is_empty() { None } else { route(&|pos| goal_near(&urgent, pos)) };
        self.pinged.take_if(|_| urgent.is_none());
        if goals.is_empty() && limit != ANY_DISTANCE {
            return None;
        }
        let unexplored = |pos| explores.then(|| self.explore_goal(ctx, pos))?;
        let route = urgent.or_else(|| route(&|pos| goal_near(&goals, pos).or_else(|| unexplored(pos))))?;
        let kind = route.goal.kind;
        if self.last_goal.replace(kind) != Some(kind) && kind != GoalKind::Explore {
            *self.attempts.entry(kind).or_default() += 1;
        }
        Some(route)
    }
}

fn goal_near(goals: &[Goal], pos: Pos) -> Option<Goal> {
    goals.iter().copied().find(|goal| goal.at.steps_to(pos) <= goal.reach())
}

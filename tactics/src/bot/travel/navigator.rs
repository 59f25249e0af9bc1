//! Walks a bot along its route, or after its leader, one step at a time.

use std::collections::BTreeMap;

use protocol::rules::STAIRS_REACH;
use protocol::{Action, Entity, Flag, Hero, HeroState, Id, Pos, Role, View};

use super::goal_selector::{GoalSelector, MAX_ATTEMPTS};
use super::goals::{Goal, GoalKind};
use super::route_search::{
    FOLLOWER_RADIUS, MAX_FOLLOWER_GAP, Route, find_route, first_slide_towards, first_step_towards,
    is_slippery,
};
use crate::bot::turn_context::TurnContext;
use crate::paths::{Footing, KnownMap};

const FOLLOW_DISTANCE: u32 = 2;
/// After this many steps on one floor, the bot assumes that it is stuck and heads for the stairs.
const MAX_STEPS: u32 = 2_500;
/// After this many decisions on one floor, a bot follows its leader more closely, in case it blocks a door.
const MAX_DECISIONS: u32 = 3_000;
const MAX_RESCUE_ACTIONS: u32 = 200;
const MAX_CHOICES_BLOCKING_STAIRS: u32 = 20;

#[derive(Default)]
pub(crate) struct Navigator {
    selector: GoalSelector,
    route: Option<Route>,
    /// The view's hash when the route was last checked. The route is dropped when the hash changes.
    checked_hash: u64,
    /// Where the leader stood when the bot last found no goal nearby.
    no_goals_near: Option<Pos>,
    obstacles: BTreeMap<Id, Pos>,
    /// The cell that a player told this bot to go to. The bot stays there until its leader is far away.
    held_cell: Option<Pos>,
    /// `((friend in the way, their cell), times that the bot has waited for them to move)`
    yielded: Option<((Id, Pos), u32)>,
    steps: u32,
    decisions: u32,
    rescue_actions: u32,
    steps_to_help: u32,
    choices_blocking_stairs: u32,
}

impl Navigator {
    pub(crate) fn new(entrance: Pos) -> Self {
        Self { selector: GoalSelector::new(entrance), ..Self::default() }
    }

    pub(crate) fn observe(&mut self, ctx: &TurnContext<'_>) {
        self.selector.observe(ctx.view);
        self.decisions += 1;
    }

    pub(crate) fn is_stuck(&self) -> bool {
        self.steps > MAX_STEPS
    }

    /// A bot that has long been stuck walks through hazards, since they may block every way out.
    pub(crate) fn ignores_hazards(&self) -> bool {
        self.steps > 2 * MAX_STEPS
    }

    pub(crate) fn exits(&self, ctx: &TurnContext<'_>) -> Vec<Pos> {
        self.selector.exits(ctx)
    }

    pub(crate) fn handle_ping(&mut self, view: &View, at: Pos) {
        let item = view.items().find(|item| item.pos() == Some(at)).map(|item| GoalKind::PickUp(item.id));
        let actor = view.actor_at(at).map(|actor| GoalKind::Approach(actor.id()));
        let kind = actor.or(item).unwrap_or(GoalKind::StandOn(at));
        self.selector.handle_ping(Goal { kind, at });
        self.held_cell = Some(at).filter(|_| kind == GoalKind::StandOn(at));
        (self.route, self.no_goals_near) = (None, None);
    }

    pub(crate) fn handle_refusal(&mut self, refused: Option<&Action>) {
        self.selector.handle_refusal(refused);
        self.route = None;
    }

    pub(crate) fn clear_route(&mut self) {
        self.route = None;
    }

    pub(crate) fn interrupt_for_fight(&mut self) {
        (self.route, self.no_goals_near) = (None, None);
        self.selector.end_attempt();
        self.steps += 1;
    }

    /// Blocks the cells where immovable creatures were last seen, or the bot would keep trying those ways.
    pub(crate) fn block_remembered_obstacles(&mut self, map: &mut KnownMap<'_>) {
        for monster in map.view.monsters() {
            if map.is_blocked(monster.pos()) {
                self.obstacles.entry(monster.id).or_insert(monster.pos());
            } else {
                self.obstacles.remove(&monster.id);
            }
        }
        self.obstacles.values().for_each(|&pos| map.block(pos));
    }

    pub(crate) fn has_more_to_do(&mut self, ctx: &TurnContext<'_>) -> bool {
        self.plan_as_leader(ctx).is_some()
    }

    pub(crate) fn lead(&mut self, ctx: &TurnContext<'_>) -> Option<Action> {
        // Loop so as to pick another goal when the current one is already reached and needs no action.
        for _ in 0..MAX_ATTEMPTS {
            if !self.validate_route(ctx) {
                self.route = self.plan_as_leader(ctx).or_else(|| self.plan_to_stairs(ctx));
            }
            let route = self.route.as_ref()?;
            if route.goal.kind == GoalKind::Stairs && route.path.is_empty() {
                return ctx.try_descend();
            }
            let action = self.advance(ctx);
            if action.is_some() || self.route.is_some() {
                return action;
            }
        }
        Some(Action::Wait)
    }

    pub(crate) fn pursue_nearby_goals(
        &mut self,
        ctx: &TurnContext<'_>,
        leader: Option<&Hero>,
    ) -> Option<Action> {
        let centre = leader.unwrap_or(ctx.me).pos();
        if !self.validate_route(ctx) {
            if self.no_goals_near.is_some_and(|pos| pos.steps_to(centre) < MAX_FOLLOWER_GAP) {
                return None;
            }
            self.route = self.selector.plan_as_follower(ctx, centre);
            self.no_goals_near = self.route.is_none().then_some(centre);
        }
        self.advance(ctx)
    }

    pub(crate) fn follow(&mut self, ctx: &TurnContext<'_>, leader: &Hero) -> Option<Action> {
        let (here, there) = (ctx.me.pos(), leader.pos());
        // Follow more closely if the floor is taking very long, in case the bot is blocking a doorway.
        let distance = if self.decisions > MAX_DECISIONS { 1 } else { FOLLOW_DISTANCE };
        let is_close =
            here.steps_to(there) <= distance && ctx.map.sight_from(here, FOLLOW_DISTANCE + 1).contains(there);
        let holds =
            ctx.is_companion() && self.held_cell == Some(here) && here.steps_to(there) <= FOLLOWER_RADIUS;
        if self.route.is_some() || (is_close || holds) && ctx.map.footing(here) != Footing::TemporaryHazard {
            return None;
        }
        self.held_cell = None;
        let next = first_step_towards(ctx, there);
        let slides = next.is_some() && here.neighbours().any(|pos| is_slippery(ctx, pos));
        let next = slides.then(|| first_slide_towards(ctx, there)).flatten().or(next);
        if next.is_none() && ctx.me.danger {
            let anywhere = self.wander(ctx)?.path.pop()?;
            return self.step(ctx, anywhere);
        }
        self.step(ctx, next.filter(|&next| next != there)?)
    }

    /// The next step to a free cell by the stairs, once following the leader has long failed to get the bot
    /// there. In a crowd, followers can keep swapping each other out of reach, and so block the party's call.
    pub(crate) fn make_room_by_stairs(&mut self, ctx: &TurnContext<'_>) -> Option<Action> {
        let leader =
            Some(ctx.leader()?.pos()).filter(|&at| ctx.view.tile(at).is_some_and(|tile| tile.stairs))?;
        self.choices_blocking_stairs += u32::from(ctx.blocks_descent(ctx.me));
        let is_blocked = ctx.friends().chain([ctx.me]).any(|hero| ctx.blocks_descent(hero));
        if self.choices_blocking_stairs < MAX_CHOICES_BLOCKING_STAIRS || !is_blocked {
            return None;
        }
        // Go on past the edge of the stairs' reach, or the friend who was swapped out could not get back in.
        let here = ctx.me.pos();
        let reach = here.steps_to(leader).saturating_sub(1).min(STAIRS_REACH as u32);
        let is_wanted = |pos: Pos| pos.steps_to(leader) <= reach && ctx.view.actor_at(pos).is_none();
        let first_step = |avoids_friends: bool| {
            let open = |pos| ctx.map.is_safe(pos) && !(avoids_friends && ctx.view.actor_at(pos).is_some());
            let (distances, found) = ctx.map.search([here], 2 * FOLLOWER_RADIUS, open, is_wanted);
            distances.path_back(found?, here).pop()
        };
        ctx.step(first_step(true).or_else(|| first_step(false))?)
    }

    /// The next step towards a distant friend who is in danger. A companion stays with its player instead.
    pub(crate) fn go_to_help(&mut self, ctx: &TurnContext<'_>) -> Option<Action> {
        let is_far = |friend: &&Hero| friend.pos().steps_to(ctx.me.pos()) > FOLLOWER_RADIUS;
        let may_go = !ctx.is_companion() && !ctx.me.danger && self.steps_to_help < MAX_RESCUE_ACTIONS;
        let friend = ctx.friends().filter(|friend| may_go && friend.danger).find(is_far)?;
        self.steps_to_help += 1;
        self.route = None;
        self.follow(ctx, friend)
    }

    /// Walks to the nearest fallen hero and lifts them, whatever the danger. If the way is blocked, the bot
    /// plays `Wait`, because the obstacle can clear only if time passes.
    pub(crate) fn rescue(&mut self, ctx: &TurnContext<'_>) -> Option<Action> {
        let fallen = ctx.view.heroes().filter(|hero| hero.state == HeroState::Down);
        let friend = fallen.min_by_key(|hero| hero.pos().steps_to(ctx.me.pos()))?;
        self.rescue_actions += 1;
        if self.rescue_actions > MAX_RESCUE_ACTIONS {
            return None;
        }
        let can_lift = ctx.is_worth_lifting(friend) && (!ctx.me.danger || ctx.view.party.embers > 0);
        if friend.pos().steps_to(ctx.me.pos()) == 1 && can_lift {
            self.rescue_actions = 0;
            return Some(Action::Lift { target: friend.id });
        }
        let next = first_step_towards(ctx, friend.pos()).filter(|&next| next != friend.pos());
        next.and_then(|next| self.step(ctx, next)).or(Some(Action::Wait))
    }

    pub(crate) fn charge(&mut self, ctx: &TurnContext<'_>, foe: Pos) -> Option<Action> {
        self.interrupt_for_fight();
        let here = ctx.me.pos();
        let first_step = |avoid_friends: bool| {
            let taken = |pos| avoid_friends && ctx.friends().any(|friend| friend.pos() == pos);
            let open = |pos| ctx.map.is_passable(pos) && !taken(pos);
            let (distances, found) = ctx.map.search([foe], 3 * FOLLOWER_RADIUS, open, |pos| pos == here);
            Some(distances.path_back(found?, foe).get(1).copied().unwrap_or(foe))
        };
        let next = first_step(true).or_else(|| first_step(false))?;
        if self.is_stuck() && next != foe { None } else { self.step(ctx, next) }
    }

    /// The next step towards the stairs, exploring until they are found. `None` once the bot is on them.
    pub(crate) fn head_for_stairs(&mut self, ctx: &TurnContext<'_>) -> Option<Action> {
        if !self.validate_route(ctx) || self.route.as_ref().is_some_and(|route| route.path.is_empty()) {
            self.route = self.plan_to_stairs(ctx);
        }
        self.route.as_ref().filter(|route| !route.path.is_empty())?;
        self.advance(ctx)
    }

    /// Drops the route if it is blocked or out of date. Returns whether there is still a route.
    fn validate_route(&mut self, ctx: &TurnContext<'_>) -> bool {
        if std::mem::replace(&mut self.checked_hash, ctx.view_hash) != ctx.view_hash {
            (self.route, self.no_goals_near) = (None, None);
        }
        let Some(route) = &mut self.route else { return false };
        route.path.pop_if(|next| *next == ctx.me.pos());
        let open = match route.path.last() {
            Some(&next) => next.steps_to(ctx.me.pos()) == 1 && ctx.map.footing(next) <= route.footing,
            None => ctx.me.pos().steps_to(route.goal.at) <= route.goal.reach(),
        };
        let wanted =
            route.goal.kind != GoalKind::Explore || self.selector.explore_goal(ctx, route.goal.at).is_some();
        self.route.take_if(|_| !(open && wanted)).is_none()
    }

    fn plan_as_leader(&mut self, ctx: &TurnContext<'_>) -> Option<Route> {
        let gives_up = self.is_stuck() && ctx.view.party.role != Role::Arena;
        if gives_up { None } else { self.selector.plan_as_leader(ctx) }
    }

    fn plan_to_stairs(&mut self, ctx: &TurnContext<'_>) -> Option<Route> {
        let accepted = if self.ignores_hazards() { Footing::TemporaryHazard } else { Footing::Safe };
        self.selector.plan_to_stairs(ctx, accepted).or_else(|| self.wander(ctx))
    }

    fn advance(&mut self, ctx: &TurnContext<'_>) -> Option<Action> {
        let route = self.route.as_ref()?;
        if let Some(&next) = route.path.last() {
            let slides = route.footing == Footing::PermanentHazard
                && route.path.iter().any(|&pos| is_slippery(ctx, pos));
            let slide = slides.then(|| first_slide_towards(ctx, route.goal.at)).flatten();
            return self.step(ctx, slide.unwrap_or(next));
        }
        let goal = self.route.take()?.goal;
        self.selector.mark_reached(goal.kind);
        goal.action_on_arrival(ctx)
    }

    /// A route to an arbitrary cell, for a bot with no path. Walking passes time, so obstacles may clear.
    fn wander(&mut self, ctx: &TurnContext<'_>) -> Option<Route> {
        self.obstacles.clear();
        let (here, salt) = (ctx.me.pos(), self.steps.wrapping_mul(0x9e37_79b9) >> 16);
        let any = |at| (at != here).then_some(Goal { kind: GoalKind::StandOn(at), at });
        let chosen =
            |at: Pos| any(at).filter(|_| (at.x as u32 * 7 + at.y as u32 * 13 + salt).is_multiple_of(31));
        find_route(ctx, Footing::Safe, FOLLOWER_RADIUS, chosen)
            .or_else(|| find_route(ctx, Footing::Safe, 1, any))
    }

    /// Waits a few times before swapping with a friend, since the friend may be about to move on.
    fn step(&mut self, ctx: &TurnContext<'_>, next: Pos) -> Option<Action> {
        let occupant = ctx.view.actor_at(next);
        let friend = occupant.and_then(Entity::as_hero).filter(|hero| hero.state == HeroState::Standing);
        // Bots wait for different lengths of time by role, so that two never keep swapping back and forth.
        let max_waits = match ctx.leader().map(|leader| leader.id) {
            Some(leader) if leader == ctx.me.id => 0,
            Some(leader) if !ctx.is_companion() && friend.is_some_and(|friend| friend.id == leader) => 40,
            _ if self.route.is_some() => 2,
            _ => 4,
        };
        let before = self.yielded.take();
        if let Some(blocker) = friend.map(|friend| (friend.id, next)) {
            let waits = before.filter(|&(previous, _)| previous == blocker).map_or(0, |(_, waits)| waits);
            if waits < max_waits {
                self.yielded = Some((blocker, waits + 1));
                return None;
            }
        }
        self.steps += 1;
        if ctx.has_status_with(Flag::Rooted) && occupant.is_none() {
            Some(Action::Wait)
        } else {
            ctx.step(next)
        }
    }
}

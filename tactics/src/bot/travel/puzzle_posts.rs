//! Takes a bot's part in a puzzle whose doors open when enough heroes each hold a post, such as a plate.
//!
//! A leader goes to a post first. Its followers take the other posts for as long as it stays there, so they
//! need no other signal to start or stop. A companion takes a post while its person is near one.

use std::collections::BTreeMap;

use protocol::{Action, HeroState, Id, Pos, TileFacts, View};

use super::route_search::FOLLOWER_RADIUS;
use crate::bot::turn_context::{PlayStyle, TurnContext};

/// The most actions that a bot spends on the posts of one floor without being asked.
const MAX_ACTIONS: u32 = 120;
/// A bot leaves a floor's posts alone once going for them has led into danger this often.
const MAX_INTERRUPTIONS: u32 = 2;
const MAX_ROUTE_STEPS: u32 = 30;
/// A companion starts to help when its person is this near to a post.
const START_DISTANCE: u32 = 3;
/// A bot ignores the puzzle while its leader is further than this from every post.
const STOP_DISTANCE: u32 = 8;

/// What a bot does for the puzzle this turn.
pub(crate) enum Part {
    Act(Action),
    /// Does not even wait, since a round would burn down a beacon.
    KeepStill,
}

impl Part {
    pub(crate) fn action(self) -> Option<Action> {
        match self {
            Self::Act(action) => Some(action),
            Self::KeepStill => None,
        }
    }
}

#[derive(Default)]
pub(crate) struct PostPlanner {
    actions: u32,
    interruptions: u32,
    /// Whether the bot's last choice was to play a part.
    is_busy: bool,
    /// The most posts that have been held at once. A door that wants no more is open, even if out of sight.
    most_held: usize,
    /// How many posts the leader knew of when it last gave up. It tries again only if it finds another.
    gave_up_knowing: usize,
    is_helping: bool,
    /// Set by a ping, which overrides the bot's own choice of post until the party leaves the puzzle.
    was_pinged: bool,
    request: Option<Request>,
}

/// A lever, winch or the like that a player has pinged.
struct Request {
    at: Pos,
    bumped: bool,
    actions: u32,
}

impl PostPlanner {
    /// Returns whether the pinged tile is one to walk into, in which case this planner deals with the ping.
    pub(crate) fn handle_ping(&mut self, view: &View, at: Pos) -> bool {
        let is_usable = view.tile(at).is_some_and(|tile| !tile.walkable && (tile.usable || tile.post));
        self.request = is_usable.then_some(Request { at, bumped: false, actions: 0 });
        self.was_pinged = true;
        is_usable
    }

    /// `None` if the bot has no part to play, and should travel as usual.
    pub(crate) fn choose(&mut self, ctx: &TurnContext<'_>, is_impatient: bool) -> Option<Part> {
        if ctx.view.party.call.is_some() || ctx.view.heroes().any(|hero| hero.state == HeroState::Down) {
            return None;
        }
        if let Some(part) = self.serve_request(ctx) {
            return Some(part);
        }
        self.request = None;
        let cooperates = !matches!(ctx.style, PlayStyle::Selfish | PlayStyle::Tab);
        let has_given_up = self.actions >= MAX_ACTIONS || self.interruptions >= MAX_INTERRUPTIONS;
        if !cooperates || has_given_up || ctx.friends().next().is_none() {
            return None;
        }
        let in_danger = ctx.friends().chain([ctx.me]).any(|hero| hero.danger);
        self.interruptions += u32::from(in_danger && self.is_busy);
        let part = if in_danger { None } else { self.take_part(ctx, is_impatient) };
        self.actions += u32::from(matches!(part, Some(Part::Act(_))));
        self.is_busy = part.is_some();
        part
    }

    /// Walks into the pinged tile once. If it is a post, the bot then holds it until its leader leaves.
    fn serve_request(&mut self, ctx: &TurnContext<'_>) -> Option<Part> {
        let request = self.request.as_mut().filter(|request| request.actions <= MAX_ROUTE_STEPS)?;
        let tile = ctx.view.tile(request.at)?;
        let part = if !is_in_reach(ctx, ctx.me.pos(), request.at) {
            walk_to(ctx, &[request.at])?
        } else if !std::mem::replace(&mut request.bumped, true) && tile.usable {
            Part::Act(ctx.step(request.at)?)
        } else {
            let leader = ctx.leader().filter(|leader| leader.id != ctx.me.id)?;
            (tile.post && leader.pos().steps_to(request.at) <= FOLLOWER_RADIUS).then_some(Part::KeepStill)?
        };
        request.actions += u32::from(matches!(part, Part::Act(_)));
        Some(part)
    }

    fn take_part(&mut self, ctx: &TurnContext<'_>, is_impatient: bool) -> Option<Part> {
        let leader = ctx.leader()?;
        let party = ctx.friends().count() + 1;
        let doors = cells_where(ctx, |tile| (1..=party).contains(&(tile.posts_wanted as usize)));
        let posts = if doors.is_empty() { Vec::new() } else { cells_where(ctx, |tile| tile.post) };
        let distance = posts.iter().map(|post| post.steps_to(leader.pos())).min();
        let leads = leader.id == ctx.me.id;
        // A leader's way to a post may lead away from it at first.
        let Some(distance) = distance.filter(|&steps| steps <= STOP_DISTANCE || leads && self.is_busy) else {
            (self.is_helping, self.was_pinged) = (false, false);
            return None;
        };
        if self.was_pinged {
            return None;
        }
        let holders = holders(ctx, &posts);
        let is_idle = |post: Pos| ctx.view.tile(post).is_some_and(|tile| tile.idle);
        self.most_held = self.most_held.max(holders.values().filter(|&&post| !is_idle(post)).count());
        let is_open = |door: &Pos| {
            ctx.view.tile(*door).is_some_and(|tile| tile.posts_wanted as usize <= self.most_held)
        };
        let (opened, shut): (Vec<Pos>, Vec<Pos>) = doors.into_iter().partition(is_open);
        self.is_helping |= distance <= START_DISTANCE;
        let is_wanted = match leads {
            true => posts.len() > self.gave_up_knowing.max(1),
            false if ctx.is_companion() => self.is_helping,
            false => holders.contains_key(&leader.id),
        };
        if shut.is_empty() || !is_wanted {
            // The leader goes to see a door that opened out of sight, or it would never explore behind it.
            return (leads && !opened.is_empty()).then(|| next_step(ctx, &opened, true))?.map(Part::Act);
        }
        let free: Vec<Pos> =
            posts.iter().copied().filter(|post| !holders.values().any(|held| held == post)).collect();
        match holders.get(&ctx.me.id) {
            None if leads => next_step(ctx, &free, true).map(Part::Act),
            None => walk_to(ctx, &free),
            Some(&post) if is_idle(post) => ctx.step(post).map(Part::Act),
            Some(_) if leads && (is_impatient || !can_hold_more(ctx, &holders, &free)) => {
                self.gave_up_knowing = posts.len();
                None
            }
            Some(_) => Some(Part::KeepStill),
        }
    }
}

fn cells_where(ctx: &TurnContext<'_>, wanted: impl Fn(&TileFacts) -> bool) -> Vec<Pos> {
    ctx.map.cells_where(|look| look.tile.as_ref().is_some_and(&wanted))
}

fn is_in_reach(ctx: &TurnContext<'_>, from: Pos, post: Pos) -> bool {
    from.steps_to(post) == u32::from(ctx.view.tile(post).is_some_and(|tile| !tile.walkable))
}

/// The post that each hero is at, idle or not. No two heroes have the same one.
fn holders(ctx: &TurnContext<'_>, posts: &[Pos]) -> BTreeMap<Id, Pos> {
    let mut holders = BTreeMap::new();
    for hero in ctx.view.heroes().filter(|hero| hero.state == HeroState::Standing) {
        let free = posts.iter().copied().filter(|post| !holders.values().any(|held| held == post));
        let near = free.filter(|&post| is_in_reach(ctx, hero.pos(), post));
        holders.extend(near.min_by_key(|post| post.steps_to(hero.pos())).map(|post| (hero.id, post)));
    }
    holders
}

/// Whether a friend is about to start an idle post, or has no post and could walk to a free one.
fn can_hold_more(ctx: &TurnContext<'_>, holders: &BTreeMap<Id, Pos>, free: &[Pos]) -> bool {
    ctx.friends().any(|friend| match holders.get(&friend.id) {
        Some(&post) => ctx.view.tile(post).is_some_and(|tile| tile.idle),
        None => route(ctx, friend.pos(), free, |pos| ctx.map.is_safe(pos)).is_some(),
    })
}

/// Never swaps with a friend, who may be holding a post. If only friends are in the way, it lets them pass.
fn walk_to(ctx: &TurnContext<'_>, targets: &[Pos]) -> Option<Part> {
    let waits = || next_step(ctx, targets, false).map(|_| Part::KeepStill);
    next_step(ctx, targets, true).map(Part::Act).or_else(waits)
}

fn next_step(ctx: &TurnContext<'_>, targets: &[Pos], avoids_actors: bool) -> Option<Action> {
    // A companion keeps off items, since a step onto one picks it up.
    let has_loot = |pos| ctx.is_companion() && ctx.view.items().any(|item| item.pos() == Some(pos));
    let is_taken = |pos| avoids_actors && ctx.view.actor_at(pos).is_some();
    let open = |pos| ctx.map.is_safe(pos) && !has_loot(pos) && !is_taken(pos);
    ctx.step(route(ctx, ctx.me.pos(), targets, open)?.pop()?)
}

/// The path to the nearest cell from which one of `targets` is in reach. The next step is its last element.
fn route(ctx: &TurnContext<'_>, from: Pos, targets: &[Pos], open: impl Fn(Pos) -> bool) -> Option<Vec<Pos>> {
    let arrives = |pos| targets.iter().any(|&target| is_in_reach(ctx, pos, target));
    let (distances, found) = ctx.map.search([from], MAX_ROUTE_STEPS, open, arrives);
    Some(distances.path_back(found?, from))
}

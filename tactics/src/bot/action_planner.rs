//! A bot's top-level decision on each turn: whether to fight, manage its items, travel or descend.

use std::collections::BTreeSet;
use std::sync::Arc;

use protocol::{Action, Flag, Hero, Id, Pos, Role, Team, View};

use super::fight::FightPlanner;
use super::travel::{MAX_FOLLOWER_GAP, Navigator, PostPlanner};
use super::turn_context::{PlayStyle, TurnContext};
use super::{healing, inventory, perks, reckless, tab};
use crate::paths::Footing;

/// After choosing to do nothing this many times in a row, the bot stops waiting for its friends.
const MAX_IDLE_CHOICES: u32 = 30;

/// Holds everything that a bot remembers. Each floor gets a new planner.
#[derive(Default)]
pub(super) struct ActionPlanner {
    depth_and_place: (u32, Arc<str>),
    pub navigator: Navigator,
    fight: FightPlanner,
    posts: PostPlanner,
    left_behind: BTreeSet<Id>,
    idle_choices: u32,
    gave_up_on_help: bool,
    last_action: Option<Action>,
    /// Where the bot's last step should have left it.
    stepped_to: Option<Pos>,
    was_refused: bool,
    has_asked_to_stay: bool,
    /// The view's hash when the inventory last needed no action. It is not rechecked until that changes.
    inventory_checked_hash: Option<u64>,
    /// The view's hash when an act was last refused. The bot tries no healing until that changes, since a
    /// curse may forbid it for good.
    refused_hash: Option<u64>,
}

impl ActionPlanner {
    pub(super) fn for_current_floor<'p>(slot: &'p mut Option<Self>, view: &View, me: &Hero) -> &'p mut Self {
        let depth_and_place = (view.depth, view.party.place.clone());
        slot.take_if(|planner| planner.depth_and_place != depth_and_place);
        slot.get_or_insert_with(|| Self {
            depth_and_place,
            navigator: Navigator::new(me.pos()),
            ..Self::default()
        })
    }

    pub(super) fn choose(&mut self, ctx: &TurnContext<'_>) -> Option<Action> {
        let best = self.best_action(ctx).filter(|action| !self.swaps_back(ctx, action));
        let is_stranded = || !ctx.me.pos().neighbours().any(|pos| ctx.map.is_safe(pos));
        let best = best.or_else(|| is_stranded().then(|| step_off_hazard(ctx))?);
        self.idle_choices = if best.is_some() { 0 } else { self.idle_choices.saturating_add(1) };
        // In a shared fight the bot must act, or its friends would wait.
        let action = best.or(ctx.me.fight.map(|_| Action::Wait));
        self.last_action.clone_from(&action);
        self.stepped_to = action.as_ref().and_then(|action| destination(ctx, action));
        action
    }

    /// Whether `action` takes back a cell that a friend has just taken from the bot. Bots that all want one
    /// doorway would otherwise swap for ever, and none would get through.
    fn swaps_back(&self, ctx: &TurnContext<'_>, action: &Action) -> bool {
        let is_taken = |&cell: &Pos| ctx.friends().any(|friend| friend.pos() == cell);
        destination(ctx, action).filter(is_taken).is_some_and(|cell| self.stepped_to == Some(cell))
    }

    pub(super) fn handle_refusal(&mut self) {
        self.was_refused = true;
    }

    pub(super) fn stop_waiting(&mut self) {
        self.idle_choices = MAX_IDLE_CHOICES;
    }

    pub(super) fn handle_ping(&mut self, view: &View, at: Pos) {
        match view.monsters().find(|monster| monster.pos() == at && monster.team == Team::Foe) {
            Some(foe) => self.fight.focus_on(foe.id),
            None if self.posts.handle_ping(view, at) => {}
            None => self.navigator.handle_ping(view, at),
        }
    }

    fn best_action(&mut self, ctx: &TurnContext<'_>) -> Option<Action> {
        self.navigator.observe(ctx);
        if std::mem::take(&mut self.was_refused) {
            self.navigator.handle_refusal(self.last_action.as_ref());
            (self.inventory_checked_hash, self.refused_hash) = (Some(ctx.view_hash), Some(ctx.view_hash));
            let step = step_off_hazard(ctx).filter(|step| Some(step) != self.last_action.as_ref());
            return step.or(Some(Action::Wait));
        }
        if ctx.has_status_with(Flag::Stunned) {
            return Some(Action::Wait);
        }
        // Leave a rest floor at once. Only on the starting floor is it worth waiting for players to join.
        if ctx.view.party.resting
            && (ctx.must_answer_call() || ctx.may_call() && ctx.view.party.call.is_none())
        {
            return Some(Action::Descend);
        }
        if ctx.style == PlayStyle::Reckless {
            return reckless::choose(ctx, &mut self.navigator);
        }
        if let Some(learn) = perks::choose(ctx) {
            return Some(learn);
        }
        if ctx.view.party.role == Role::Hearth {
            return ctx.must_answer_call().then_some(Action::Descend);
        }
        if ctx.style == PlayStyle::Tab {
            return tab::choose(ctx, &mut self.navigator).or_else(|| self.travel(ctx));
        }
        if ctx.view.party.role == Role::Flight {
            return ctx.try_descend().or_else(|| self.fight.flee(ctx, &self.navigator));
        }
        if let Some(action) = self.fight.choose(ctx, &mut self.navigator) {
            self.inventory_checked_hash = None;
            return (!self.waits_for_help(ctx)).then_some(action);
        }
        self.gave_up_on_help = false;
        let heal = healing::heal_with_ability(ctx).filter(|_| self.refused_hash != Some(ctx.view_hash));
        heal.or_else(|| self.manage_inventory(ctx)).or_else(|| self.travel(ctx))
    }

    /// Whether to hold off fighting until friends arrive. That is safe: monsters wait for a lone hero.
    fn waits_for_help(&mut self, ctx: &TurnContext<'_>) -> bool {
        let alone = ctx.me.danger && ctx.me.fight.is_none();
        let is_coming = |friend: &Hero| !friend.danger && !self.left_behind.contains(&friend.id);
        self.gave_up_on_help |= self.idle_choices >= MAX_IDLE_CHOICES;
        alone && !self.gave_up_on_help && ctx.friends().any(is_coming)
    }

    fn manage_inventory(&mut self, ctx: &TurnContext<'_>) -> Option<Action> {
        let view_hash = Some(ctx.view_hash);
        let action = if self.inventory_checked_hash == view_hash { None } else { inventory::manage(ctx) };
        self.inventory_checked_hash = view_hash.filter(|_| action.is_none());
        action
    }

    fn travel(&mut self, ctx: &TurnContext<'_>) -> Option<Action> {
        if let Some(step) = self.navigator.go_to_help(ctx).or_else(|| self.navigator.make_room_by_stairs(ctx))
        {
            return Some(step);
        }
        if let Some(part) = self.posts.choose(ctx, self.idle_choices >= MAX_IDLE_CHOICES) {
            return part.action();
        }
        let leader = ctx.leader();
        if leader.is_some_and(|leader| leader.id == ctx.me.id) {
            return self.lead(ctx);
        }
        if ctx.must_answer_call() && ctx.is_companion() {
            return Some(Action::Descend);
        }
        self.navigator.pursue_nearby_goals(ctx, leader).or_else(|| {
            if ctx.must_answer_call() {
                self.answer_call(ctx)
            } else if leader.is_none() && ctx.is_companion() {
                self.navigator.rescue(ctx)
            } else {
                self.navigator.follow(ctx, leader?)
            }
        })
    }

    fn lead(&mut self, ctx: &TurnContext<'_>) -> Option<Action> {
        if ctx.must_answer_call() {
            // When a friend calls the party to descend, the bot asks to stay at most once per floor.
            let stays = !self.has_asked_to_stay && self.navigator.has_more_to_do(ctx);
            self.has_asked_to_stay |= stays;
            return if stays { Some(Action::Stay) } else { self.answer_call(ctx) };
        }
        let distance = |friend: &Hero| friend.pos().steps_to(ctx.me.pos());
        let lags =
            |friend: &&Hero| distance(friend) > MAX_FOLLOWER_GAP && !self.left_behind.contains(&friend.id);
        let lagging: Vec<Id> = ctx.friends().filter(lags).map(|friend| friend.id).collect();
        if !lagging.is_empty() && self.idle_choices < MAX_IDLE_CHOICES {
            return None;
        }
        self.left_behind.extend(lagging);
        self.left_behind.retain(|&id| ctx.view.hero(id).is_some_and(|friend| distance(friend) > 1));
        self.navigator.lead(ctx)
    }

    fn answer_call(&mut self, ctx: &TurnContext<'_>) -> Option<Action> {
        if ctx.blocks_descent(ctx.me) { self.navigator.head_for_stairs(ctx) } else { Some(Action::Descend) }
    }
}

fn destination(ctx: &TurnContext<'_>, action: &Action) -> Option<Pos> {
    if let Action::Move { dir, .. } = action { Some(ctx.me.pos().step(*dir)) } else { None }
}

/// A bot on a harmful tile is refused every swap, so it must find a free cell instead. If it was thrown far
/// in, it crosses more of the same tile.
fn step_off_hazard(ctx: &TurnContext<'_>) -> Option<Action> {
    let here = Some(ctx.me.pos()).filter(|&here| ctx.map.footing(here) == Footing::PermanentHazard)?;
    let is_more_of_it =
        |pos| ctx.view.is_harmful(pos) && ctx.view.tiles.kind_at(pos) == ctx.view.tiles.kind_at(here);
    let open = |pos| (ctx.map.is_safe(pos) || is_more_of_it(pos)) && ctx.view.actor_at(pos).is_none();
    let (distances, found) = ctx.map.search([here], u32::MAX, open, |pos| ctx.map.is_safe(pos));
    ctx.step(distances.path_back(found?, here).pop()?)
}

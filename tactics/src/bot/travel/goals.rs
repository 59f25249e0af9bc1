//! Lists what a bot should walk to, and decides which hero gets each item.

use protocol::rules::MAX_RELICS;
use protocol::{
    Action, Effect, Entity, Hero, Id, Item, ItemGroup, Look, Occasion, Pos, Prop, Team, TileFacts, View,
};

use super::event_choices;
use crate::bot::gear_value::Appraiser;
use crate::bot::inventory::{MIN_GEAR_GAIN, NEARLY_FULL};
use crate::bot::pseudo_random;
use crate::bot::turn_context::TurnContext;

/// Loot is shared only among friends within this many steps.
const SHARING_RADIUS: u32 = 12;
const MIN_GAIN_TO_BUY: f32 = 12.0;
const MAX_POTIONS_TO_BUY: usize = 4;
/// A bot takes a curse only if its value is above a threshold, which varies at random from 0 up to this.
const MAX_CURSE_THRESHOLD: f32 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum GoalKind {
    PickUp(Id),
    Use(Id),
    /// Walks close to an entity without using it, for example to lead a friend to an item.
    Approach(Id),
    Free(Id),
    Lift(Id),
    /// Walks into a locked or secret door.
    Open(Pos),
    StandOn(Pos),
    Explore,
    Stairs,
}

#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub kind: GoalKind,
    pub at: Pos,
}

impl Goal {
    pub(super) fn is_lift(&self) -> bool {
        matches!(self.kind, GoalKind::Lift(_))
    }

    /// The distance from the goal's cell, in steps, at which the hero counts as having arrived.
    pub(super) fn reach(&self) -> u32 {
        match self.kind {
            GoalKind::PickUp(_) | GoalKind::StandOn(_) | GoalKind::Explore | GoalKind::Stairs => 0,
            GoalKind::Approach(_) => 2,
            GoalKind::Use(_) | GoalKind::Free(_) | GoalKind::Lift(_) | GoalKind::Open(_) => 1,
        }
    }

    pub(super) fn action_on_arrival(&self, ctx: &TurnContext<'_>) -> Option<Action> {
        let is_there = |id| ctx.view.entity(id).is_some_and(|thing| thing.pos() == Some(self.at));
        match self.kind {
            GoalKind::PickUp(item) if is_there(item) => Some(Action::PickUp { item: Some(item) }),
            GoalKind::Use(item) if is_there(item) => Some(Action::Use { item }),
            GoalKind::Lift(target) if is_there(target) => Some(Action::Lift { target }),
            GoalKind::Free(captive) if is_there(captive) => ctx.step(self.at),
            GoalKind::Open(_) => ctx.step(self.at),
            _ => None,
        }
    }
}

/// Lists the bot's goals. If it leads the party, they include doors, events, captives, and loot for friends.
pub(super) fn collect(ctx: &TurnContext<'_>, is_leader: bool) -> Vec<Goal> {
    let (view, me) = (ctx.view, ctx.me);
    let near = ctx
        .friends()
        .filter(|friend| friend.pos().steps_to(me.pos()) <= SHARING_RADIUS && !ctx.neglects_perks(friend));
    let sharers = near.filter(|_| !ctx.is_companion()).chain([me]);
    let sharers: Vec<Appraiser<'_>> = sharers.map(|hero| Appraiser::new(view, hero)).collect();
    let kind = |entity: &Entity| match entity {
        Entity::Hero(hero) => (ctx.is_worth_lifting(hero) && !me.danger).then_some(GoalKind::Lift(hero.id)),
        Entity::Monster(captive) => {
            (is_leader && captive.team == Team::Captive).then_some(GoalKind::Free(captive.id))
        }
        Entity::Item(item) => match best_owner(ctx, &sharers, item)? {
            hero if hero == me.id => Some(GoalKind::PickUp(item.id)),
            _ => is_leader.then_some(GoalKind::Approach(item.id)),
        },
        Entity::Prop(prop) if is_a_curse(ctx, prop) => {
            wants_curse(ctx, prop).then_some(GoalKind::Use(prop.id))
        }
        Entity::Prop(prop) if is_a_bargain(ctx, prop) => {
            let is_unused = prop.used_by.as_ref().is_some_and(|heroes| !heroes.contains(&me.id));
            (is_leader && is_unused && event_choices::is_best(ctx, prop)).then_some(GoalKind::Use(prop.id))
        }
        Entity::Prop(prop) if would_use(ctx, me, prop) => Some(GoalKind::Use(prop.id)),
        Entity::Prop(prop) => (is_leader && sharers.iter().any(|friend| would_use(ctx, friend.hero, prop)))
            .then_some(GoalKind::Approach(prop.id)),
        _ => None,
    };
    let placed = view.entities.iter().filter_map(|entity| Some((entity, entity.pos()?)));
    let mut goals: Vec<Goal> =
        placed.filter_map(|(entity, at)| Some(Goal { kind: kind(entity)?, at })).collect();
    if is_leader {
        let opens = |tile: &TileFacts| tile.secret || tile.locked && view.party.keys > 0;
        let doors = ctx.map.cells_where(|look| look.tile.as_ref().is_some_and(opens));
        goals.extend(doors.into_iter().map(|at| Goal { kind: GoalKind::Open(at), at }));
    }
    goals
}

fn best_owner(ctx: &TurnContext<'_>, sharers: &[Appraiser<'_>], item: &Item) -> Option<Id> {
    let view = ctx.view;
    let look = view.look(&item.look).filter(|_| item.price.unwrap_or(0) <= view.party.gold)?;
    if let Some(people) = ctx.people {
        // A companion bot takes only loot that is limited to one item per hero, and lets humans choose first.
        let picked_by = item.picked_by.as_ref()?;
        if ctx.friends().any(|friend| people.contains(&friend.id) && !picked_by.contains(&friend.id)) {
            return None;
        }
    }
    let eligible = sharers
        .iter()
        .filter(|sharer| item.picked_by.as_ref().is_none_or(|ids| !ids.contains(&sharer.hero.id)));
    let scores = eligible.filter_map(|sharer| Some((sharer, score(sharer, item, look)?)));
    let scores =
        scores.filter(|&(sharer, score)| item.picked_by.is_none() || is_best_pick(view, sharer, item, score));
    scores
        .max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.hero.id.cmp(&a.0.hero.id)))
        .map(|(sharer, _)| sharer.hero.id)
}

fn is_best_pick(view: &View, appraiser: &Appraiser<'_>, pick: &Item, pick_score: f32) -> bool {
    let same_chest = |other: &&Item| {
        other.picked_by == pick.picked_by
            && other.pos().zip(pick.pos()).is_some_and(|(a, b)| a.steps_to(b) <= 5)
    };
    let score_of = |other: &Item| score(appraiser, other, view.look(&other.look)?);
    view.items().filter(same_chest).filter_map(score_of).all(|score| score <= pick_score)
}

/// How much the hero wants the item, or `None` if not at all. Used to rank heroes, or one chest's items.
fn score(appraiser: &Appraiser<'_>, item: &Item, look: &Look) -> Option<f32> {
    let facts = look.item.as_ref()?;
    let item_count = appraiser.pack.iter().filter(|item| !item.keepsake).count();
    let boon = look.on(Occasion::Used).any(|outcome| outcome.effect == Effect::Boon);
    if facts.group == ItemGroup::Treasure {
        return (item.price.is_none() || boon).then_some(0.0);
    }
    if facts.group == ItemGroup::Relic {
        let carried = appraiser.relics();
        // The more relics a hero has, the less their claim, so that relics are spread through the party.
        let value = appraiser.passive_value(look).max(1.0) / (1 + carried) as f32;
        let is_worth_it = item.price.is_none()
            || value * 2.0 * pseudo_random::fraction([item.id.0.into()]) > MIN_GAIN_TO_BUY / 2.0;
        return (carried < MAX_RELICS && item_count <= NEARLY_FULL + 1 && is_worth_it).then_some(value);
    }
    if facts.group.is_gear() {
        let min_gain = if item.price.is_some() { MIN_GAIN_TO_BUY } else { MIN_GEAR_GAIN };
        return Some(appraiser.gain(item)).filter(|&gain| gain > min_gain && item_count <= NEARLY_FULL + 1);
    }
    let same_kind = appraiser.pack.iter().filter(|other| other.look == item.look).count();
    let vital = boon || facts.heals > 0 && (item.price.is_none() || same_kind < MAX_POTIONS_TO_BUY);
    let room = if vital { NEARLY_FULL + 2 } else { NEARLY_FULL };
    let wanted = item_count < room && (vital || item.price.is_none()) && item.charges != Some(0);
    wanted.then_some(2.0 * MIN_GEAR_GAIN - same_kind as f32 - item_count as f32 / 100.0)
}

fn is_a_curse(ctx: &TurnContext<'_>, prop: &Prop) -> bool {
    ctx.view.look(&prop.look).is_some_and(|look| look.curse.is_some())
}

/// A companion leaves curses to people.
fn wants_curse(ctx: &TurnContext<'_>, prop: &Prop) -> bool {
    let value =
        ctx.view.look(&prop.look).map_or(0.0, |look| Appraiser::new(ctx.view, ctx.me).passive_value(look));
    let threshold = MAX_CURSE_THRESHOLD
        * pseudo_random::fraction([prop.id.0.into(), ctx.me.id.0.into(), prop.x as u64, prop.y as u64]);
    !ctx.is_companion() && value > threshold
}

/// Whether the prop has a price, or rules out other choices.
fn is_a_bargain(ctx: &TurnContext<'_>, prop: &Prop) -> bool {
    prop.choice_of.is_some() || ctx.view.look(&prop.look).is_some_and(|look| look.choice.is_some())
}

fn would_use(ctx: &TurnContext<'_>, hero: &Hero, prop: &Prop) -> bool {
    let unused = prop.used_by.as_ref().is_some_and(|used_by| !used_by.contains(&hero.id));
    let Some(look) = unused.then(|| ctx.view.look(&prop.look)).flatten() else { return false };
    let is_chest = look.outcomes.is_empty();
    let effects = || look.on(Occasion::Used).map(|outcome| &outcome.effect);
    let price: u32 =
        effects().map(|effect| if let Effect::Damage { most, .. } = effect { *most } else { 0 }).sum();
    let is_useful = effects().any(|effect| match effect {
        Effect::Heal { .. } => u64::from(hero.hp) * 10 < u64::from(hero.max_hp) * 6,
        Effect::Sparks { change } => *change > 0 && hero.sparks * 2 < hero.max_sparks,
        Effect::Boon => true,
        Effect::Insight => hero.id == ctx.me.id && ctx.leader().is_some_and(|leader| leader.id == hero.id),
        _ => false,
    });
    is_chest && !ctx.is_companion() || is_useful && (price == 0 || hero.hp > price + hero.max_hp / 3)
}

//! A bot that attacks the nearest foe, drinks when low, lifts friends and wears upgrades. It uses no ability,
//! dodges nothing and has no plan.

use protocol::limits::SIGHT_RADIUS;
use protocol::rules::is_badly_hurt;
use protocol::{Action, Monster, Role, line};

use super::inventory;
use super::travel::Navigator;
use super::turn_context::TurnContext;

/// `None` if there is nothing to do but travel.
pub(super) fn choose(ctx: &TurnContext<'_>, navigator: &mut Navigator) -> Option<Action> {
    if let Some(action) = drink(ctx).or_else(|| lift(ctx)) {
        return Some(action);
    }
    if ctx.view.party.role == Role::Flight {
        return Some(ctx.try_descend().or_else(|| navigator.head_for_stairs(ctx)).unwrap_or(Action::Wait));
    }
    attack_nearest(ctx, navigator)
        .or_else(|| inventory::wear_upgrade(ctx))
        .or_else(|| inventory::discard_junk(ctx))
}

fn drink(ctx: &TurnContext<'_>) -> Option<Action> {
    let mut pack = ctx.carried(ctx.me).filter(|_| is_badly_hurt(ctx.me.hp, ctx.me.max_hp));
    pack.find(|(.., facts)| facts.heals > 0).map(|(potion, ..)| Action::Use { item: potion.id })
}

fn lift(ctx: &TurnContext<'_>) -> Option<Action> {
    let mut fallen = ctx.view.heroes().filter(|hero| ctx.is_worth_lifting(hero));
    let friend = fallen.find(|friend| friend.pos().steps_to(ctx.me.pos()) == 1)?;
    (!ctx.me.danger || ctx.view.party.embers > 0).then_some(Action::Lift { target: friend.id })
}

fn attack_nearest(ctx: &TurnContext<'_>, navigator: &mut Navigator) -> Option<Action> {
    let here = ctx.me.pos();
    ctx.map.foes().next()?;
    let sight = ctx.map.sight_from(here, SIGHT_RADIUS.unsigned_abs());
    let foes = ctx.map.foes().filter(|foe| sight.contains(foe.pos()) && !ctx.map.is_blocked(foe.pos()));
    let foe = foes.min_by_key(|foe| foe.pos().distance_squared(here))?;
    if can_hit(ctx, foe) && !navigator.is_stuck() {
        navigator.interrupt_for_fight();
        Some(Action::Shoot { at: foe.pos(), target: Some(foe.id) })
    } else {
        navigator.charge(ctx, foe.pos())
    }
}

fn can_hit(ctx: &TurnContext<'_>, foe: &Monster) -> bool {
    let (here, there) = (ctx.me.pos(), foe.pos());
    let range = crate::Fighter::hero(ctx.view, ctx.me).map_or(1, |me| me.range);
    let mut between = line(here, there).take_while(|&pos| pos != there);
    here.steps_to(there) <= range && between.all(|pos| ctx.map.foes().all(|other| other.pos() != pos))
}

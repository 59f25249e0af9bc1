//! How a bot votes at a fork.

use protocol::{Action, Kind, Way};

use super::pseudo_random;
use super::turn_context::TurnContext;

/// A party with less than this percentage of its health passes a side floor by.
const FIT_PERCENT: u64 = 50;

/// The vote to cast before taking the stairs. Unless it has a preferred way, a bot votes only when it is the
/// one to call, so that it never outvotes a person whom it follows.
pub(super) fn choose(ctx: &TurnContext<'_>, preferred: &[Kind]) -> Option<Action> {
    let fork = ctx.view.route.next_fork().filter(|fork| fork.vote_of(ctx.me.id).is_none())?;
    let way = match preferred.iter().find(|&id| fork.ways.iter().any(|way| way.id == *id)) {
        Some(way) => way,
        None if ctx.is_companion() || ctx.view.party.call.is_some() => return None,
        None => &pick(ctx, &fork.ways)?.id,
    };
    Some(Action::Vote { way: way.clone() })
}

fn pick<'w>(ctx: &TurnContext<'_>, ways: &'w [Way]) -> Option<&'w Way> {
    let (hp, max_hp) = ctx
        .view
        .heroes()
        .fold((0, 0), |sum, hero| (sum.0 + u64::from(hero.hp), sum.1 + u64::from(hero.max_hp)));
    let is_fit = hp * 100 >= max_hp * FIT_PERCENT && ctx.view.party.embers > 0;
    let onward = ways.iter().find(|way| way.id.as_str() == Way::ONWARD);
    // Going on counts twice, so that a fit party takes one side floor in three.
    let choices: Vec<&Way> = ways.iter().chain(onward).collect();
    onward.filter(|_| !is_fit).or(pseudo_random::pick(&choices, [ctx.view.rev]).copied())
}

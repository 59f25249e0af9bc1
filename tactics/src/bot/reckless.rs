//! A bot that only walks into monsters and descends. In a party, it follows the leader between fights.

use protocol::{Action, Mood, Role};

use super::travel::Navigator;
use super::turn_context::TurnContext;

const MAX_CHARGE_DISTANCE: u32 = 7;

pub(super) fn choose(ctx: &TurnContext<'_>, navigator: &mut Navigator) -> Option<Action> {
    let (here, role) = (ctx.me.pos(), ctx.view.party.role);
    let awake = ctx.map.foes().filter(|foe| foe.mood != Mood::Asleep);
    let foes = awake.map(|foe| foe.pos()).filter(|&pos| !ctx.map.is_blocked(pos));
    let foes = foes.filter(|pos| role == Role::Arena || pos.steps_to(here) <= MAX_CHARGE_DISTANCE);
    let nearest = foes.min_by_key(|pos| pos.distance_squared(here)).filter(|_| role != Role::Flight);
    if let Some(action) = nearest.and_then(|foe| navigator.charge(ctx, foe)) {
        return Some(action);
    }
    let leader = ctx
        .leader()
        .filter(|leader| leader.id != ctx.me.id && role != Role::Flight && !ctx.must_answer_call());
    match leader {
        Some(leader) => {
            navigator.clear_route();
            navigator.follow(ctx, leader)
        }
        None => ctx.try_descend().or_else(|| navigator.head_for_stairs(ctx)),
    }
}

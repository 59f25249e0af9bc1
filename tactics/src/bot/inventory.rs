//! Between fights, equips, uses, gives away and discards items.

use protocol::rules::PACK_SIZE;
use protocol::{Action, Effect, ItemFacts, ItemGroup, Look, Occasion, Team};

use super::gear_value::Appraiser;
use super::turn_context::{PlayStyle, TurnContext};

/// With more items than this, a bot drops junk to make room.
pub(super) const NEARLY_FULL: usize = PACK_SIZE - 2;
/// The least gain worth changing gear for, in percent of a typical hero's strength.
pub(super) const MIN_GEAR_GAIN: f32 = 2.0;
/// Between fights, a bot drinks a potion only below this fraction of its health, as stairs heal for free.
const HEAL_BELOW: f32 = 0.33;

pub(super) fn manage(ctx: &TurnContext<'_>) -> Option<Action> {
    let use_now = || {
        let mut spare = ctx.carried(ctx.me).filter(|(item, ..)| !item.worn);
        let (item, ..) = spare.find(|(_, look, facts)| should_use_now(ctx, look, facts))?;
        Some(Action::Use { item: item.id })
    };
    wear_upgrade(ctx).or_else(use_now).or_else(|| gift(ctx)).or_else(|| discard_junk(ctx))
}

pub(super) fn wear_upgrade(ctx: &TurnContext<'_>) -> Option<Action> {
    let appraiser = Appraiser::new(ctx.view, ctx.me);
    let spare = ctx.carried(ctx.me).filter(|(item, ..)| !item.worn);
    let gains = spare.map(|(item, ..)| (item, appraiser.gain(item)));
    let better = gains.filter(|&(_, gain)| gain > MIN_GEAR_GAIN);
    better.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(item, _)| Action::Use { item: item.id })
}

fn should_use_now(ctx: &TurnContext<'_>, look: &Look, facts: &ItemFacts) -> bool {
    let health = ctx.me.hp as f32 / ctx.me.max_hp.max(1) as f32;
    let is_permanent = |effect: &Effect| matches!(effect, Effect::Boon | Effect::Insight);
    // Identify an unknown item by using it, when that is safe. A companion leaves this to human players.
    let should_identify = facts.unknown && !ctx.is_companion() && health > 0.5 && !ctx.me.danger;
    let is_upgrade = facts.aim.is_some_and(|aim| aim.range == 0)
        && look.on(Occasion::Used).any(|outcome| is_permanent(&outcome.effect));
    should_identify || is_upgrade || facts.heals > 0 && health < HEAL_BELOW
}

/// Shares out healing potions, and passes on gear that a nearby friend would gain from.
fn gift(ctx: &TurnContext<'_>) -> Option<Action> {
    let (view, me) = (ctx.view, ctx.me);
    let friends =
        ctx.friends().filter(|friend| ctx.style == PlayStyle::Careful && !ctx.neglects_perks(friend));
    let mut friends = friends.filter(|friend| friend.pos().steps_to(me.pos()) <= 3).peekable();
    friends.peek()?;
    let sight = ctx.map.sight_from(me.pos(), 5);
    let mine = ctx.healing_potions(me);
    friends
        .filter(|friend| sight.contains(friend.pos()) && view.pack(friend.id).count() < NEARLY_FULL)
        .find_map(|friend| {
            let (theirs, appraiser) = (ctx.healing_potions(friend), Appraiser::new(view, friend));
            let needy =
                mine > theirs + 1 || theirs == 0 && friend.hp * 2 < friend.max_hp && me.hp * 2 > me.max_hp;
            let mut spare = ctx.carried(me).filter(|(item, ..)| !item.worn && !item.keepsake);
            let (item, ..) = spare.find(|(item, _, facts)| {
                facts.heals > 0 && needy || appraiser.gain(item) > 2.0 * MIN_GEAR_GAIN
            })?;
            Some(Action::Give { item: item.id, to: friend.id })
        })
}

pub(super) fn discard_junk(ctx: &TurnContext<'_>) -> Option<Action> {
    let spare = ctx.carried(ctx.me).filter(|(item, ..)| !item.worn && !item.keepsake);
    let junk = spare.clone().find(|(item, _, facts)| facts.group.is_gear() || item.charges == Some(0));
    let buys = |look: &Look| look.monster.as_ref().is_some_and(|facts| facts.buys);
    let mut npcs = ctx.view.monsters().filter(|npc| npc.team == Team::Neutral && !ctx.is_companion());
    let merchant = npcs.find(|npc| {
        ctx.view.look(&npc.look).is_some_and(buys) && ctx.map.sight_from(ctx.me.pos(), 9).contains(npc.pos())
    });
    if let Some(((item, ..), merchant)) = junk.zip(merchant) {
        return Some(Action::Give { item: item.id, to: merchant.id });
    }
    let least_useful =
        || spare.clone().find(|(.., facts)| facts.heals == 0 && facts.group != ItemGroup::Wand);
    let (item, ..) = junk.or_else(least_useful).filter(|_| spare.clone().count() > NEARLY_FULL)?;
    Some(Action::Drop { item: item.id })
}

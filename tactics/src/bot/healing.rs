//! Spends sparks on healing between fights.

use protocol::{Action, Affects, Effect, Hero, Look, Occasion};

use super::turn_context::{PlayStyle, TurnContext};

/// A hero below this percentage of health is worth the bot's last sparks.
const URGENT_PERCENT: u32 = 50;

/// `None` unless an ability would heal someone with little waste, and the sparks can be spared.
pub(super) fn heal_with_ability(ctx: &TurnContext<'_>) -> Option<Action> {
    let (view, me) = (ctx.view, ctx.me);
    let sheet = view.sheet(me.id).filter(|_| !me.danger && me.sparks > 0)?;
    let friends = ctx.friends().filter(|_| ctx.style == PlayStyle::Careful);
    let mut patients: Vec<&Hero> =
        friends.chain([me]).filter(|hero| hero.hp < hero.max_hp && !hero.danger).collect();
    patients.sort_by_key(|hero| u64::from(hero.hp) * 100 / u64::from(hero.max_hp.max(1)));
    sheet.abilities.iter().find_map(|kind| {
        let look = view.look(kind)?;
        let facts = look.ability.as_ref().filter(|facts| (1..=me.sparks).contains(&facts.cost))?;
        // The stairs refill sparks, so none need be kept once the party is about to take them.
        let can_spare = view.party.call.is_some() || 2 * (me.sparks - facts.cost) >= me.max_sparks;
        let reach = facts.aim.range.max(facts.aim.radius);
        let patient = patients.iter().find(|hero| {
            let is_urgent = u64::from(hero.hp) * 100 < u64::from(hero.max_hp) * u64::from(URGENT_PERCENT);
            let amount = mended(look, hero.id == me.id).saturating_mul(sheet.potency) / 100;
            (1..=hero.max_hp - hero.hp).contains(&amount)
                && (can_spare || is_urgent)
                && hero.pos().steps_to(me.pos()) <= reach
                && ctx.map.sight_from(me.pos(), reach).contains(hero.pos())
        })?;
        let at = (facts.aim.range > 0).then(|| patient.pos());
        Some(Action::Ability { ability: kind.clone(), at, target: None })
    })
}

/// The hit points that an ability surely restores to a friend or to its user, before the user's potency.
fn mended(ability: &Look, is_user: bool) -> u32 {
    let aim = ability.ability.as_ref().map(|facts| facts.aim);
    let sure = ability.on(Occasion::Used).filter(|it| !it.sometimes && !it.to_user && it.needs.is_none());
    let on_friends = sure
        .filter(|it| !(is_user && it.spares_user))
        .filter(|it| it.around.or(aim).is_some_and(|aim| aim.affects != Affects::Foes));
    on_friends
        .map(|it| if let Effect::Mend { amount } = it.effect { amount } else { 0 })
        .fold(0, u32::saturating_add)
}

//! Perks, and what is done with the pack between fights.

use protocol::rules::PACK_SIZE;
use protocol::{Action, Effect, Hero, Item, ItemFacts, ItemGroup, Look, Occasion, Team, View};

use super::{Moment, PlayStyle};
use crate::bot::gear_value::Appraiser;

/// With more than this in the pack, junk is dropped to make room.
pub(super) const ROOMY: usize = PACK_SIZE - 2;
/// Gear that is better by less than this is not worth the trouble.
pub(super) const TRIFLE: f32 = 2.0;
/// Between fights it drinks below this share of health. Any sooner, and a level or the stairs might have done it.
const THIRSTY: f32 = 0.33;

pub(super) fn perk(now: &Moment<'_>) -> Option<Action> {
    let offer = now.view.sheet(now.me.id).map(|sheet| &sheet.offer).filter(|offer| !offer.is_empty())?;
    let appraiser = Appraiser::new(now.view, now.me);
    let merits = offer.iter().filter_map(|perk| Some((perk, appraiser.lasting(now.view.look(perk)?))));
    merits.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(perk, _)| Action::Learn { perk: perk.clone() })
}

pub(super) fn tidy(now: &Moment<'_>) -> Option<Action> {
    let appraiser = Appraiser::new(now.view, now.me);
    let mut spare = carried(now.view, now.me).filter(|(item, ..)| !item.worn);
    let better =
        spare.clone().map(|(item, ..)| (item, appraiser.gain(item))).filter(|&(_, gain)| gain > TRIFLE);
    let better = better.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(item, _)| item);
    let used =
        better.or_else(|| spare.find(|(_, look, facts)| is_due(now, look, facts)).map(|(item, ..)| item));
    used.map(|item| Action::Use { item: item.id }).or_else(|| gift(now)).or_else(|| be_rid_of_junk(now))
}

pub(super) fn carried<'v>(
    view: &'v View,
    hero: &Hero,
) -> impl Iterator<Item = (&'v Item, &'v Look, &'v ItemFacts)> + Clone + use<'v> {
    let id = Some(hero.id);
    let items =
        view.entities.iter().filter_map(|entity| entity.as_item()).filter(move |item| item.holder == id);
    items.filter_map(|item| {
        let look = view.look(&item.look)?;
        Some((item, look, look.item.as_ref()?))
    })
}

pub(super) fn potions_of_healing(view: &View, hero: &Hero) -> usize {
    carried(view, hero).filter(|(.., facts)| facts.heals > 0).count()
}

/// Whether there is no better time to use it than now.
fn is_due(now: &Moment<'_>, look: &Look, facts: &ItemFacts) -> bool {
    let health = now.me.hp as f32 / now.me.max_hp.max(1) as f32;
    let keeps = |effect: &Effect| matches!(effect, Effect::Boon | Effect::Insight);
    // The first of a kind is tried, so that the rest can be planned with. A companion lets people decide that.
    let experiment = facts.unknown && now.people.is_none() && health > 0.5 && !now.me.danger;
    let lasting =
        facts.aim.is_some_and(|aim| aim.range == 0) && look.on(Occasion::Used).any(|it| keeps(&it.effect));
    experiment || lasting || facts.heals > 0 && health < THIRSTY
}

/// Evens out the healing, and passes on gear that a friend would be glad of.
fn gift(now: &Moment<'_>) -> Option<Action> {
    let (view, me) = (now.view, now.me);
    let friends = now.friends().filter(|friend| now.style == PlayStyle::Careful && !now.is_heedless(friend));
    let mut friends = friends.filter(|friend| friend.pos().steps_to(me.pos()) <= 3).peekable();
    friends.peek()?;
    let sight = now.ground.sight_from(me.pos(), 5);
    let mine = potions_of_healing(view, me);
    friends.filter(|friend| sight.contains(friend.pos()) && view.pack(friend.id).count() < ROOMY).find_map(
        |friend| {
            let (theirs, appraiser) = (potions_of_healing(view, friend), Appraiser::new(view, friend));
            let needy =
                mine > theirs + 1 || theirs == 0 && friend.hp * 2 < friend.max_hp && me.hp * 2 > me.max_hp;
            let mut spare = carried(view, me).filter(|(item, ..)| !item.worn && !item.keepsake);
            let (item, ..) = spare
                .find(|(item, _, facts)| facts.heals > 0 && needy || appraiser.gain(item) > 2.0 * TRIFLE)?;
            Some(Action::Give { item: item.id, to: friend.id })
        },
    )
}

fn be_rid_of_junk(now: &Moment<'_>) -> Option<Action> {
    let spare = carried(now.view, now.me).filter(|(item, ..)| !item.worn && !item.keepsake);
    let junk = spare.clone().find(|(item, _, facts)| facts.group.is_gear() || item.charges == Some(0));
    let buys = |look: &Look| look.monster.as_ref().is_some_and(|facts| facts.buys);
    let mut people =
        now.view.monsters().filter(|person| person.team == Team::Neutral && now.people.is_none());
    let merchant = people.find(|person| {
        now.view.look(&person.look).is_some_and(buys)
            && now.ground.sight_from(now.me.pos(), 9).contains(person.pos())
    });
    if let Some(((item, ..), merchant)) = junk.zip(merchant) {
        return Some(Action::Give { item: item.id, to: merchant.id });
    }
    let least = || spare.clone().find(|(.., facts)| facts.heals == 0 && facts.group != ItemGroup::Wand);
    let (item, ..) = junk.or_else(least).filter(|_| spare.clone().count() > ROOMY)?;
    Some(Action::Drop { item: item.id })
}

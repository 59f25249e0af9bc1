//! What is worth walking to, and whose it is.

use protocol::{
    Action, Effect, Entity, Hero, HeroState, Id, Item, ItemGroup, Look, Occasion, Pos, Prop, Team, View,
};

use crate::bot::Moment;
use crate::bot::gear_value::Appraiser;
use crate::bot::inventory::{ROOMY, TRIFLE};

/// Only friends this near are thought of when loot is shared out.
const COMPANY: u32 = 12;
/// Gear must be better by this much to be paid for.
const BARGAIN: f32 = 12.0;
/// No more healing is bought for a hero who has this many potions.
const WELL_STOCKED: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::bot) enum Errand {
    Take(Id),
    Use(Id),
    /// Leads a friend to what is theirs.
    Show(Id),
    Free(Id),
    Lift(Id),
    Unlock(Pos),
    Visit(Pos),
    Explore,
    Stairs,
}

#[derive(Clone, Copy)]
pub(in crate::bot) struct Goal {
    pub errand: Errand,
    pub at: Pos,
}

impl Goal {
    /// How near it must come.
    pub(in crate::bot) fn reach(&self) -> u32 {
        match self.errand {
            Errand::Take(_) | Errand::Visit(_) | Errand::Explore | Errand::Stairs => 0,
            Errand::Show(_) => 2,
            Errand::Use(_) | Errand::Free(_) | Errand::Lift(_) | Errand::Unlock(_) => 1,
        }
    }

    /// What to do on arrival, if anything is left to do.
    pub(in crate::bot) fn deed(&self, now: &Moment<'_>) -> Option<Action> {
        let is_there = |id| now.view.entity(id).is_some_and(|thing| thing.pos() == Some(self.at));
        match self.errand {
            Errand::Take(item) if is_there(item) => Some(Action::PickUp { item: Some(item) }),
            Errand::Use(item) if is_there(item) => Some(Action::Use { item }),
            Errand::Lift(target) if is_there(target) => Some(Action::Lift { target }),
            Errand::Free(captive) if is_there(captive) => now.step(self.at),
            Errand::Unlock(_) => now.step(self.at),
            _ => None,
        }
    }
}

pub(in crate::bot) fn fingerprint(view: &View) -> u64 {
    let facts = view.entities.iter().filter_map(|entity| match entity {
        Entity::Item(item) => Some([item.id.0, item.holder.map_or(0, |hero| hero.0), item.worn.into()]),
        Entity::Prop(prop) => Some([prop.id.0, prop.used_by.as_ref()?.len() as u32, 0]),
        Entity::Hero(hero) => {
            let sixths = u64::from(hero.hp) * 6 / u64::from(hero.max_hp.max(1));
            Some([hero.id.0, hero.state as u32, sixths as u32])
        }
        Entity::Monster(person) if matches!(person.team, Team::Captive | Team::Neutral) => {
            Some([person.id.0, 0, 0])
        }
        _ => None,
    });
    let party = [view.party.keys, view.party.gold, view.legend.len() as u32];
    let mix = |[a, b, c]: [u32; 3]| {
        (u64::from(a) << 32 ^ u64::from(b) << 12 ^ u64::from(c)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    facts.chain([party]).fold(0, |hash: u64, fact| hash.rotate_left(5) ^ mix(fact))
}

/// All that this hero would walk to. A leader also sees to locks and captives, and shows friends their share.
pub(in crate::bot) fn goals(now: &Moment<'_>, leads: bool) -> Vec<Goal> {
    let (view, me) = (now.view, now.me);
    let near =
        now.friends().filter(|friend| friend.pos().steps_to(me.pos()) <= COMPANY && !now.is_heedless(friend));
    let company = near.filter(|_| now.people.is_none()).chain([me]);
    let company: Vec<Appraiser<'_>> = company.map(|hero| Appraiser::new(view, hero)).collect();
    let errand = |entity: &Entity| match entity {
        Entity::Hero(hero) => (hero.state == HeroState::Down && !me.danger).then_some(Errand::Lift(hero.id)),
        Entity::Monster(captive) => {
            (leads && captive.team == Team::Captive).then_some(Errand::Free(captive.id))
        }
        Entity::Item(item) => match claimant(now, &company, item)? {
            hero if hero == me.id => Some(Errand::Take(item.id)),
            _ => leads.then_some(Errand::Show(item.id)),
        },
        Entity::Prop(prop) if would_use(now, me, prop) => Some(Errand::Use(prop.id)),
        Entity::Prop(prop) => (leads && company.iter().any(|friend| would_use(now, friend.hero, prop)))
            .then_some(Errand::Show(prop.id)),
        _ => None,
    };
    let placed = view.entities.iter().filter_map(|entity| Some((entity, entity.pos()?)));
    let mut goals: Vec<Goal> =
        placed.filter_map(|(entity, at)| Some(Goal { errand: errand(entity)?, at })).collect();
    if leads && view.party.keys > 0 {
        let locks = now.ground.cells_where(|look| look.tile.as_ref().is_some_and(|tile| tile.locked));
        goals.extend(locks.into_iter().map(|at| Goal { errand: Errand::Unlock(at), at }));
    }
    goals
}

/// Whoever would gain most by an item on the floor.
fn claimant(now: &Moment<'_>, company: &[Appraiser<'_>], item: &Item) -> Option<Id> {
    let view = now.view;
    let look = view.look(&item.look).filter(|_| item.price.unwrap_or(0) <= view.party.gold)?;
    if let Some(people) = now.people {
        // A companion takes only its own pick, and only once the people have had theirs.
        let had = item.picked_by.as_ref()?;
        now.friends().all(|friend| had.contains(&friend.id) || !people.contains(&friend.id)).then_some(())?;
    }
    let eligible =
        company.iter().filter(|it| item.picked_by.as_ref().is_none_or(|had| !had.contains(&it.hero.id)));
    let desires = eligible.filter_map(|it| Some((it, desire(it, item, look)?)));
    let desires =
        desires.filter(|&(it, desire)| item.picked_by.is_none() || is_best_pick(view, it, item, desire));
    desires.max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.hero.id.cmp(&a.0.hero.id))).map(|(it, _)| it.hero.id)
}

fn is_best_pick(view: &View, appraiser: &Appraiser<'_>, pick: &Item, its_desire: f32) -> bool {
    let same_heap = |other: &&Item| {
        other.picked_by == pick.picked_by
            && other.pos().zip(pick.pos()).is_some_and(|(a, b)| a.steps_to(b) <= 5)
    };
    let desire_for = |other: &Item| desire(appraiser, other, view.look(&other.look)?);
    view.items().filter(same_heap).filter_map(desire_for).all(|desire| desire <= its_desire)
}

/// None if the hero would leave it. Only desires for the same item, or for picks, are ever compared.
fn desire(appraiser: &Appraiser<'_>, item: &Item, look: &Look) -> Option<f32> {
    let facts = look.item.as_ref()?;
    let load = appraiser.pack.iter().filter(|item| !item.keepsake).count();
    let boon = look.on(Occasion::Used).any(|outcome| outcome.effect == Effect::Boon);
    if facts.group == ItemGroup::Treasure {
        return (item.price.is_none() || boon).then_some(0.0);
    }
    if facts.group.is_gear() {
        let least = if item.price.is_some() { BARGAIN } else { TRIFLE };
        return Some(appraiser.gain(item)).filter(|&gain| gain > least && load <= ROOMY + 1);
    }
    let alike = appraiser.pack.iter().filter(|other| other.look == item.look).count();
    let vital = boon || facts.heals > 0 && (item.price.is_none() || alike < WELL_STOCKED);
    let room = if vital { ROOMY + 2 } else { ROOMY };
    let wanted = load < room && (vital || item.price.is_none()) && item.charges != Some(0);
    wanted.then_some(2.0 * TRIFLE - alike as f32 - load as f32 / 100.0)
}

fn would_use(now: &Moment<'_>, hero: &Hero, prop: &Prop) -> bool {
    let fresh = prop.used_by.as_ref().is_some_and(|used_by| !used_by.contains(&hero.id));
    let Some(look) = fresh.then(|| now.view.look(&prop.look)).flatten() else { return false };
    let is_chest = look.outcomes.is_empty();
    let effects = || look.on(Occasion::Used).map(|outcome| &outcome.effect);
    let price: u32 =
        effects().map(|effect| if let Effect::Damage { most, .. } = effect { *most } else { 0 }).sum();
    let welcome = effects().any(|effect| match effect {
        Effect::Heal { .. } => u64::from(hero.hp) * 10 < u64::from(hero.max_hp) * 6,
        Effect::Sparks { change } => *change > 0 && hero.sparks * 2 < hero.max_sparks,
        Effect::Boon => true,
        Effect::Insight => hero.id == now.me.id && now.leader().is_some_and(|leader| leader.id == hero.id),
        _ => false,
    });
    is_chest && now.people.is_none() || welcome && (price == 0 || hero.hp > price + hero.max_hp / 3)
}

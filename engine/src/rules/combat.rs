//! Blows, harm, healing and death.

use std::sync::Arc;

use protocol::rules::{self, LEVELS_PER_DAMAGE, SNEAK_ATTACK_PERCENT, TOO_CLOSE_PERCENT, UNARMED_DAMAGE};
use protocol::{Alarm, Event, Flag, Id, ItemGroup, Tally};

use super::powers::{self, Source};
use super::traits;
use super::{bosses, downed, grit, levelling, log, loot, scaling, sight, spawning, teams, time};
use crate::ai::hooks;
use crate::world::{Game, Location, Spawn};

/// Each wound takes this share of a hero's full health, in percent.
const WOUND_COST: u64 = 15;
/// More wounds than this cost nothing further, so that a hero can always go on.
const WORST_WOUNDS: u32 = 4;
const HERO_ACCURACY: u32 = 88;

/// An actor's numbers, with everything counted in.
pub(crate) struct Prowess {
    pub damage: (u32, u32),
    pub accuracy: u32,
    pub armour: u32,
    pub range: u32,
    /// Whether the weapon is weak against a foe in the next cell.
    cramped: bool,
}

/// Harm on its way to someone.
#[derive(Clone, Debug)]
pub(crate) struct Blow {
    pub by: Option<Id>,
    pub damage: u32,
    pub manner: Manner,
    cause: Arc<str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Manner {
    /// A swing from the next cell.
    Melee,
    /// A swing from further off.
    Ranged,
    Effect,
}

impl Blow {
    pub(crate) fn of_effect(source: &Source, damage: u32) -> Self {
        Self { by: source.by, damage, manner: Manner::Effect, cause: source.name.clone() }
    }
}

pub(crate) fn worn(game: &Game, hero: Id, group: ItemGroup) -> Option<Id> {
    game.world
        .heroes
        .get(hero)?
        .worn
        .iter()
        .copied()
        .find(|&item| game.item(item).is_some_and(|def| def.group == group))
}

pub(crate) fn prowess(game: &Game, actor: Id) -> Prowess {
    let plus = |group| {
        worn(game, actor, group).and_then(|item| game.world.items.get(item)).map_or(0, |item| item.plus)
    };
    let weapon = worn(game, actor, ItemGroup::Weapon).and_then(|item| game.item(item));
    let ((least, most), accuracy) = match game.breed(actor) {
        Some(breed) => (breed.damage, breed.accuracy),
        None => (weapon.as_ref().and_then(|w| w.damage).unwrap_or(UNARMED_DAMAGE), HERO_ACCURACY),
    };
    let learns =
        game.world.heroes.has(actor) || game.world.allies.get(actor).is_some_and(|ally| !ally.charmed);
    let skill = if learns { game.party.level / LEVELS_PER_DAMAGE } else { 0 };
    let with = |base: u32, number| base.saturating_add_signed(traits::sum(game, actor, number));
    let bonus = skill.saturating_add(plus(ItemGroup::Weapon));
    let damage = |base| with(bonus.saturating_add(base), |traits| traits.damage);
    let range = weapon.map_or(1, |weapon| weapon.range);
    Prowess {
        damage: (damage(least), damage(most)),
        accuracy: with(accuracy, |traits| traits.accuracy),
        // Half of its plus, or fine armour would soon make a hero untouchable.
        armour: with(plus(ItemGroup::Armour).div_ceil(2), |traits| traits.armour),
        range: with(range, |traits| traits.range).max(1),
        cramped: rules::is_missile_range(range) && !traits::has(game, actor, Flag::PointBlank),
    }
}

/// Hit points, and the most that traits and wounds allow.
pub(crate) fn health(game: &Game, actor: Id) -> (u32, u32) {
    let Some(health) = game.world.health.get(actor) else { return (0, 0) };
    let whole = health.max.saturating_add_signed(traits::sum(game, actor, |traits| traits.max_hp)).max(1);
    let wounds = game.world.heroes.get(actor).map_or(0, |hero| hero.wounds.min(WORST_WOUNDS));
    let max = whole - (u64::from(whole) * u64::from(wounds) * WOUND_COST / 100) as u32;
    (health.hp.min(max), max)
}

/// A share of full health, rounded up.
pub(crate) fn share(game: &Game, actor: Id, percent: u32) -> u32 {
    (u64::from(health(game, actor).1) * u64::from(percent.min(100))).div_ceil(100) as u32
}

pub(crate) fn is_badly_hurt(game: &Game, actor: Id) -> bool {
    let (hp, max) = health(game, actor);
    rules::is_badly_hurt(hp, max)
}

/// Whether an enemy other than this one stands next to the actor.
pub(crate) fn is_flanked(game: &Game, actor: Id, besides: Option<Id>) -> bool {
    let around = game.world.places.get(actor).into_iter().flat_map(|pos| pos.neighbours());
    let mut others =
        around.filter_map(|pos| game.world.places.occupant(pos)).filter(|&other| Some(other) != besides);
    others.any(|other| teams::are_hostile(game, actor, other) && !game.world.is_down(other))
}

pub(crate) fn attack(game: &mut Game, by: Id, target: Id) {
    let asleep = game.world.minds.get(target).is_some_and(|mind| !mind.awake);
    time::provoke(game, target, by);
    strike(game, by, target, if asleep { SNEAK_ATTACK_PERCENT } else { 100 }, asleep);
}

/// A swing that is part of a power, which has provoked its target already.
pub(crate) fn swing(game: &mut Game, by: Id, target: Id, percent: u32) {
    strike(game, by, target, percent, false);
}

fn strike(game: &mut Game, by: Id, target: Id, percent: u32, sure: bool) {
    let (attacker, armour) = (prowess(game, by), prowess(game, target).armour);
    let manner = if game.world.steps_between(by, target) == Some(1) { Manner::Melee } else { Manner::Ranged };
    let percent =
        if attacker.cramped && manner == Manner::Melee { percent * TOO_CLOSE_PERCENT / 100 } else { percent };
    let chance = attacker.accuracy.saturating_add_signed(-traits::sum(game, target, |traits| traits.evasion));
    let hits = sure || traits::has(game, target, Flag::Stunned) || game.rng.percent(chance);
    let roll = game.rng.roll(attacker.damage);
    let damage = if hits { rules::hit_damage(roll, percent, armour) } else { 0 };
    let source = Source::power(game, by, game.world.name(by));
    let Some(struck) = game.world.places.get(target) else { return };
    let retort = traits::effects(game, target, |traits| &traits.when_hit);
    if hurt(game, target, Blow { by: Some(by), damage, manner, cause: source.name.clone() }) == 0 {
        return;
    }
    let cell = game.world.places.get(target).unwrap_or(struck);
    powers::apply(game, &source, cell, Some(target), &traits::effects(game, by, |traits| &traits.on_hit));
    hooks::landed_a_hit(game, by, target);
    if manner == Manner::Melee && !retort.is_empty() {
        powers::apply_to(game, &Source::lingering(Some(target), game.world.name(target)), by, &retort);
    }
}

/// The only way to lose hit points, and so the place that keeps heroes safe outside their own time.
/// Returns the damage done.
pub(crate) fn hurt(game: &mut Game, target: Id, mut blow: Blow) -> u32 {
    let is_hero = game.world.heroes.has(target);
    if is_hero && !time::is_exposed(game, target) || game.world.places.get(target).is_none() {
        return 0;
    }
    let frailty = 100_u32.saturating_add_signed(traits::sum(game, target, |traits| traits.frailty));
    let odds = match blow.by.map(|by| teams::patron(game, by)) {
        Some(None) => scaling::ferocity(game, blow.manner),
        Some(Some(_)) => blow.by.map_or(100, |by| grit::hardness(game, by)),
        None => 100,
    };
    let scaled = rules::scale_damage(blow.damage, odds, frailty, grit::hardness(game, target));
    blow.damage = if traits::has(game, target, Flag::Invulnerable) { 0 } else { scaled };
    hooks::guard(game, target, &mut blow);
    blow.damage = bosses::limit_blow(game, target, blow.damage);
    let damage = blow.damage;
    match (blow.manner, blow.by) {
        (Manner::Melee | Manner::Ranged, Some(by)) => {
            log::event_if_seen(game, &[by, target], Event::Attack { by, target, damage })
        }
        _ if damage > 0 => {
            log::event_if_seen(game, &[target], Event::Hurt { target, damage, cause: blow.cause.clone() })
        }
        _ => {}
    }
    if damage > 0 {
        wound(game, target, &blow);
    }
    damage
}

fn wound(game: &mut Game, target: Id, blow: &Blow) {
    let (was_badly_hurt, (hp, _)) = (is_badly_hurt(game, target), health(game, target));
    let left = hp.saturating_sub(blow.damage);
    game.world.health.edit(target, |health| health.hp = left);
    tally(game, blow.by.filter(|&by| by != target), |tally| {
        tally.dealt = tally.dealt.saturating_add(hp - left)
    });
    match (left, game.world.heroes.get_mut(target)) {
        (_, Some(hero)) => {
            hero.tally.taken = hero.tally.taken.saturating_add(hp - left);
            if left == 0 {
                hero.tally.felled_by = Some(blow.cause.clone());
                downed::fall(game, target);
            } else if !was_badly_hurt && is_badly_hurt(game, target) {
                sight::alarm(game, target, Alarm::Health);
            }
        }
        (0, None) => slay(game, target, blow.by),
        (_, None) => {
            hooks::was_hurt(game, target, blow);
            bosses::review_phase(game, target);
        }
    }
    if left > 0 && !was_badly_hurt && is_badly_hurt(game, target) {
        traits::trigger(game, target, |traits| &traits.when_badly_hurt);
    }
}

pub(crate) fn heal(game: &mut Game, by: Option<Id>, target: Id, amount: u32) {
    let amount = restore(game, target, amount);
    if amount > 0 {
        log::event_if_seen(game, &[target], Event::Healed { target, amount });
        tally(game, by.filter(|&by| by != target), |tally| {
            tally.healed = tally.healed.saturating_add(amount)
        });
    }
}

/// Returns how much health there was room for.
pub(crate) fn restore(game: &mut Game, target: Id, amount: u32) -> u32 {
    let (hp, max) = health(game, target);
    let amount = amount.min(max - hp);
    game.world.health.edit(target, |health| health.hp = health.hp.max(hp + amount));
    amount
}

pub(crate) fn slay(game: &mut Game, monster: Id, by: Option<Id>) {
    let (Some(breed), Some(pos)) = (game.breed(monster), game.world.places.get(monster)) else { return };
    // Even the invisible are seen to die.
    if sight::is_on_shown_cell(game, monster) {
        game.events.push(Event::Died { target: monster });
    }
    let last_gasp = traits::effects(game, monster, |traits| &traits.on_death);
    if game.world.bosses.has(monster) {
        bosses::defeated(game, monster);
    }
    game.world.places.remove(monster);
    if game.world.allies.get(monster).is_none_or(|ally| ally.charmed) {
        tally(game, by, |tally| tally.kills += 1);
        levelling::reward_kill(game, monster, by);
    }
    hooks::died(game, monster, pos);

    let conjured = game.world.minds.get(monster).is_some_and(|mind| mind.conjured);
    let mut spoils: Vec<Id> = game.world.items_at(Location::Pack(monster)).collect();
    for kind in breed.drops.iter().filter(|_| !conjured) {
        if !game.world.is_full() {
            spoils.push(spawning::spawn(game, &Spawn::new(kind.id().clone(), pos)));
        }
    }
    spoils.into_iter().for_each(|item| loot::put_down(game, item, pos));
    if !conjured && !game.floor.terrain.tile(pos).harmful {
        let corpse = spawning::spawn(game, &Spawn::new("corpse".into(), pos));
        game.world.names.set(corpse, format!("{} corpse", breed.look.name).into());
    }
    game.world.despawn(monster);
    powers::apply_at(game, &Source::lingering(None, breed.look.name.clone()), pos, &last_gasp);
    if let Some(by) = by.filter(|_| !conjured) {
        traits::trigger(game, by, |traits| &traits.on_kill);
    }
}

/// Credits a hero, or an ally's owner, in the run's summary.
pub(crate) fn tally(game: &mut Game, actor: Option<Id>, count: impl FnOnce(&mut Tally)) {
    if let Some(hero) = actor.and_then(|actor| teams::patron(game, actor)) {
        game.world.heroes.edit(hero, |hero| count(&mut hero.tally));
    }
}

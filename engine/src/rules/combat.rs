use std::sync::Arc;

use protocol::rules::{self, LEVELS_PER_DAMAGE, SNEAK_ATTACK_PERCENT, TOO_CLOSE_PERCENT, UNARMED_DAMAGE};
use protocol::{Alarm, Event, Flag, Id, ItemGroup, Tally};

use super::effects::{self, Source};
use super::traits::Traits;
use super::{
    bosses, downed, guarding, health, levelling, log, loot, monster_scaling, sight, spawning, teams, time,
    traits,
};
use crate::ai::behaviour_hooks;
use crate::mapgen::spawn_roller::Random;
use crate::percent;
use crate::world::{Game, Mode, Spawn};

const HERO_ACCURACY: u32 = 88;
/// A miser's weapon deals 1% more damage for this much of the party's gold.
const GOLD_PER_MIGHT: u32 = 3;
const MAX_MISER_MIGHT: u32 = 100;

pub(crate) struct CombatStats {
    pub damage: (u32, u32),
    pub accuracy: u32,
    pub armour: u32,
    pub range: u32,
    weak_up_close: bool,
}

/// Damage that is about to be dealt, by an attack or an effect.
#[derive(Clone, Debug)]
pub(crate) struct Hit {
    pub by: Option<Id>,
    pub damage: u32,
    pub kind: HitKind,
    cause: Arc<str>,
    marked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HitKind {
    Melee,
    Ranged,
    Effect,
}

impl Hit {
    pub(crate) fn is_weapon_damage(&self) -> bool {
        self.kind != HitKind::Effect && self.damage > 0
    }
}

pub(crate) fn worn_item(game: &Game, hero: Id, group: ItemGroup) -> Option<Id> {
    let worn = &game.world.heroes.get(hero)?.worn;
    worn.iter().copied().find(|&item| game.item(item).is_some_and(|def| def.group == group))
}

pub(crate) fn stats(game: &Game, actor: Id) -> CombatStats {
    let plus =
        |item: Option<Id>| item.and_then(|item| game.world.items.get(item)).map_or(0, |item| item.plus);
    let [wielded, worn] = [ItemGroup::Weapon, ItemGroup::Armour].map(|group| worn_item(game, actor, group));
    let weapon = wielded.and_then(|item| game.item(item));
    let ((min, max), accuracy) = match game.breed(actor) {
        Some(breed) => (breed.damage, breed.accuracy),
        None => (weapon.as_ref().and_then(|w| w.damage).unwrap_or(UNARMED_DAMAGE), HERO_ACCURACY),
    };
    let levels_up =
        game.world.heroes.has(actor) || game.world.allies.get(actor).is_some_and(|ally| !ally.charmed);
    let skill = if levels_up { game.party.level / LEVELS_PER_DAMAGE } else { 0 };
    let [damage, accuracy_bonus, armour, range_bonus, might] = traits::sums(game, actor, |traits| {
        [traits.damage, traits.accuracy, traits.armour, traits.range, might(game, traits)]
    });
    let bonus = skill.saturating_add(plus(wielded));
    let damage = |base| rules::with_might(bonus.saturating_add(base).saturating_add_signed(damage), might);
    let range = weapon.map_or(1, |weapon| weapon.range);
    CombatStats {
        damage: (damage(min), damage(max)),
        accuracy: accuracy.saturating_add_signed(accuracy_bonus),
        armour: rules::armour_from_plus(plus(worn)).saturating_add_signed(armour),
        range: range.saturating_add_signed(range_bonus).max(1),
        weak_up_close: rules::is_missile_range(range) && !traits::has(game, actor, Flag::PointBlank),
    }
}

fn might(game: &Game, traits: &Traits) -> i32 {
    let from_gold = (game.party.gold / GOLD_PER_MIGHT).min(MAX_MISER_MIGHT).cast_signed();
    traits.might + if traits.flags.contains(&Flag::Miser) { from_gold } else { 0 }
}

pub(crate) fn is_flanked(game: &Game, actor: Id, besides: Option<Id>) -> bool {
    let around = game.actor_pos(actor).into_iter().flat_map(|pos| pos.neighbours());
    let mut others = around.filter_map(|pos| game.actor_at(pos)).filter(|&other| Some(other) != besides);
    others.any(|other| teams::are_hostile(game, actor, other) && !game.world.is_down(other))
}

pub(crate) fn attack(game: &mut Game, by: Id, target: Id) {
    let asleep = game.world.monsters.get(target).is_some_and(|state| !state.awake);
    let is_unhurt = || health::hp(game, target) == health::max(game, target);
    let sneaks = asleep || traits::has(game, by, Flag::Ambusher) && is_unhurt();
    time::provoke(game, target, by);
    resolve_attack(game, by, target, if sneaks { SNEAK_ATTACK_PERCENT } else { 100 }, sneaks);
}

/// A weapon attack made as part of a spell or other power. Unlike [`attack`], it does not provoke the target,
/// because using the power has already done so.
pub(crate) fn power_attack(game: &mut Game, by: Id, target: Id, percent: u32) {
    resolve_attack(game, by, target, percent, false);
}

fn resolve_attack(game: &mut Game, by: Id, target: Id, percent: u32, never_misses: bool) {
    let (attacker, armour) = (stats(game, by), stats(game, target).armour);
    let kind = if game.world.steps_between(by, target) == Some(1) { HitKind::Melee } else { HitKind::Ranged };
    let percent = if attacker.weak_up_close && kind == HitKind::Melee {
        percent * TOO_CLOSE_PERCENT / 100
    } else {
        percent
    };
    let evasion = traits::sum(game, target, |traits| traits.evasion);
    let chance = rules::hit_chance(attacker.accuracy.into(), evasion.into());
    let hits = never_misses || traits::has(game, target, Flag::Stunned) || game.rng.chance(chance);
    let roll = game.rng.roll(attacker.damage);
    let damage = if hits { rules::hit_damage(roll, percent, armour) } else { 0 };
    let source = Source::actor(game, by);
    let Some(struck) = game.actor_pos(target) else { return };
    let when_hit = traits::effects(game, target, |traits| &traits.when_hit);
    let hit = Hit { by: Some(by), damage, kind, cause: source.name.clone(), marked: false };
    if deal_damage(game, target, hit) == 0 {
        if !hits && kind == HitKind::Melee {
            traits::trigger_passively(game, target, by, |traits| &traits.when_missed);
        }
        return;
    }
    let cell = game.actor_pos(target).unwrap_or(struck);
    effects::apply(game, &source, cell, Some(target), &traits::effects(game, by, |traits| &traits.on_hit));
    behaviour_hooks::on_hit(game, by, target);
    if kind == HitKind::Melee && !when_hit.is_empty() {
        effects::apply_to(game, &Source::passive(Some(target), game.world.name(target)), by, &when_hit);
    }
}

pub(crate) fn effect_damage(game: &mut Game, target: Id, source: &Source, damage: u32) -> u32 {
    let (cause, marked) = (source.name.clone(), source.marked);
    deal_damage(game, target, Hit { by: source.by, damage, kind: HitKind::Effect, cause, marked })
}

/// Applies a hit, and returns the damage dealt. Every source of damage goes through this function, so that it
/// can protect a hero from harm outside that hero's own turns.
fn deal_damage(game: &mut Game, target: Id, mut hit: Hit) -> u32 {
    if time::is_protected(game, target) || game.actor_pos(target).is_none() {
        return 0;
    }
    let frailty = 100_u32.saturating_add_signed(traits::sum(game, target, |traits| traits.frailty));
    let by_a_foe = hit.by.is_some_and(|by| teams::owning_hero(game, by).is_none());
    let scale = match hit.kind {
        _ if !by_a_foe => 100,
        HitKind::Effect => monster_scaling::power_percent(game, hit.marked),
        HitKind::Melee | HitKind::Ranged => monster_scaling::swing_percent(game),
    };
    let scaled = rules::scale_damage(hit.damage, scale, frailty);
    hit.damage = if traits::has(game, target, Flag::Invulnerable) { 0 } else { scaled };
    behaviour_hooks::before_damage(game, target, &mut hit);
    hit.damage = bosses::cap_damage(game, target, hit.damage);
    let guard = by_a_foe.then(|| guarding::share_of(game, target, hit.damage)).flatten();
    hit.damage -= guard.map_or(0, |(_, share)| share);
    if traits::has(game, target, Flag::Stalwart) {
        hit.damage = hit.damage.min(rules::stalwart_limit(health::max(game, target)));
    }
    let damage = hit.damage;
    match (hit.kind, hit.by) {
        (HitKind::Melee | HitKind::Ranged, Some(by)) => {
            log::event_if_seen(game, &[by, target], Event::Attack { by, target, damage })
        }
        _ if damage > 0 => {
            log::event_if_seen(game, &[target], Event::Hurt { target, damage, cause: hit.cause.clone() })
        }
        _ => {}
    }
    if damage > 0 {
        lose_hp(game, target, &hit);
    }
    if let Some((guard, share)) = guard {
        let cause = format!("guarding {}", game.world.name(target)).into();
        let taken = effect_damage(game, guard, &Source::passive(None, cause), share);
        tally(game, Some(guard), |tally| tally.guarded = tally.guarded.saturating_add(taken));
    }
    damage
}

fn lose_hp(game: &mut Game, target: Id, hit: &Hit) {
    let (was_badly_hurt, hp) = (health::is_badly_hurt(game, target), health::hp(game, target));
    let left = hp.saturating_sub(hit.damage);
    let blow_percent = u64::from(hit.damage) * 100 / u64::from(health::unwounded_max(game, target));
    game.world.health.edit(target, |health| health.hp = left);
    tally(game, hit.by.filter(|&by| by != target), |tally| {
        tally.dealt = tally.dealt.saturating_add(hp - left)
    });
    match (left, game.world.heroes.get_mut(target)) {
        (_, Some(hero)) => {
            hero.tally.taken = hero.tally.taken.saturating_add(hp - left);
            if !hit.marked {
                hero.tally.worst_blow = hero.tally.worst_blow.max(percent::saturate(blow_percent));
            }
            if left == 0 {
                (hero.tally.felled_by, hero.hp_before_fall) = (Some(hit.cause.clone()), Some(hp));
                downed::fall(game, target);
            } else if !was_badly_hurt && health::is_badly_hurt(game, target) {
                sight::alarm(game, target, Alarm::Health);
            }
        }
        (0, None) => kill(game, target, hit.by),
        (_, None) => {
            behaviour_hooks::on_damaged(game, target, hit);
            bosses::advance_phase(game, target);
        }
    }
    if left > 0 && !was_badly_hurt && health::is_badly_hurt(game, target) {
        traits::trigger(game, target, |traits| &traits.when_badly_hurt);
    }
}

pub(crate) fn kill(game: &mut Game, monster: Id, by: Option<Id>) {
    let (Some(breed), Some(pos)) = (game.breed(monster), game.actor_pos(monster)) else { return };
    if sight::is_on_shown_cell(game, monster) {
        game.events.push(Event::Died { target: monster });
    }
    let on_death = traits::effects(game, monster, |traits| &traits.on_death);
    if game.world.bosses.has(monster) {
        bosses::on_death(game, monster);
    }
    game.world.positions.remove(monster);
    if game.world.allies.get(monster).is_none_or(|ally| ally.charmed) {
        tally(game, by, |tally| tally.kills += 1);
        levelling::reward_kill(game, monster, by);
    }
    behaviour_hooks::on_death(game, monster, pos);

    let summoned = game.world.monsters.get(monster).is_some_and(|state| state.summoned);
    let mut drops = game.world.pack(monster);
    for kind in breed.drops.iter().filter(|_| !summoned) {
        if !game.world.is_full() {
            drops.push(spawning::spawn(game, &Spawn::new(kind.id().clone(), pos)));
        }
    }
    if game.elite(monster).is_some() && game.mode == Mode::Dungeon {
        drops.extend(effects::place_random(game, Random::Item, pos));
    }
    drops.into_iter().for_each(|item| loot::put_down(game, item, pos));
    if !summoned && !game.tile(pos).harmful {
        let corpse = spawning::spawn(game, &Spawn::new("corpse".into(), pos));
        game.world.names.set(corpse, format!("{} corpse", breed.look.name).into());
    }
    game.world.despawn(monster);
    effects::apply_at(game, &Source::passive(None, breed.look.name.clone()), pos, &on_death);
    if let Some(by) = by.filter(|_| !summoned) {
        traits::trigger(game, by, |traits| &traits.on_kill);
        let on_slay = traits::effects(game, by, |traits| &traits.on_slay);
        effects::apply_at(game, &Source::aura(game, by), pos, &on_slay);
    }
}

pub(crate) fn tally(game: &mut Game, actor: Option<Id>, count: impl FnOnce(&mut Tally)) {
    if let Some(hero) = actor.and_then(|actor| teams::owning_hero(game, actor)) {
        game.world.heroes.edit(hero, |hero| count(&mut hero.tally));
    }
}

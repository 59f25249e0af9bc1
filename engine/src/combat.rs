//! Blows, harm, healing and death.

use protocol::{Alarm, Event, Id};

use crate::floor::{self, Spawn};
use crate::party::falling;
use crate::referee::{Beat, record};
use crate::{Game, sight, time};

/// Each wound takes this share of a hero's full health, in percent.
const WOUND_COST: u64 = 15;
/// More wounds than this cost nothing further, so that a hero can always go on.
const WORST_WOUNDS: u32 = 4;

#[derive(Default)]
struct Prowess {
    damage: (u32, u32),
    accuracy: u32,
    armour: u32,
}

fn prowess(game: &Game, actor: Id) -> Prowess {
    let class = game.world.heroes.get(actor).and_then(|hero| game.content.classes.get(&hero.class));
    match (class, game.content.breeds.get(&game.world.kind(actor))) {
        (Some(class), _) => Prowess { damage: class.damage, accuracy: class.accuracy, armour: 0 },
        (_, Some(breed)) => Prowess { damage: breed.damage, accuracy: breed.accuracy, armour: breed.armour },
        _ => Prowess::default(),
    }
}

/// Hit points, and the most that wounds allow.
pub(crate) fn health(game: &Game, actor: Id) -> (u32, u32) {
    let Some(health) = game.world.health.get(actor) else { return (0, 0) };
    let wounds = game.world.heroes.get(actor).map_or(0, |hero| hero.wounds.min(WORST_WOUNDS));
    (health.hp, health.max - (u64::from(health.max) * u64::from(wounds) * WOUND_COST / 100) as u32)
}

pub(crate) fn is_badly_hurt(game: &Game, actor: Id) -> bool {
    let (hp, max) = health(game, actor);
    u64::from(hp) * 3 < u64::from(max)
}

pub(crate) fn attack(game: &mut Game, by: Id, target: Id) {
    let (attacker, defender) = (prowess(game, by), prowess(game, target));
    let asleep = game.world.minds.get(target).is_some_and(|mind| !mind.awake);
    let damage = if asleep {
        attacker.damage.1.saturating_sub(defender.armour).max(1)
    } else if game.rng.percent(attacker.accuracy) {
        game.rng.roll(attacker.damage).saturating_sub(defender.armour).max(1)
    } else {
        0
    };
    record(game, || Beat::Attacked(target));
    game.witness(&[by, target], Event::Attack { by, target, damage });
    time::provoke(game, target, by);
    harm(game, target, damage);
}

/// The only way to lose hit points, and so the place that keeps heroes safe outside their own time.
pub(crate) fn harm(game: &mut Game, target: Id, damage: u32) {
    let is_hero = game.world.heroes.has(target);
    if is_hero && !time::is_exposed(game, target) {
        return;
    }
    let was_badly_hurt = is_badly_hurt(game, target);
    let Some(health) = game.world.health.get_mut(target) else { return };
    health.hp = health.hp.saturating_sub(damage);
    match (health.hp, is_hero) {
        (0, true) => falling::fall(game, target),
        (0, false) => die(game, target),
        (_, true) if !was_badly_hurt && is_badly_hurt(game, target) => {
            sight::alarm(game, target, Alarm::Health)
        }
        _ => {}
    }
}

/// Restores a share of full health, rounded up, and returns how much that was.
pub(crate) fn restore(game: &mut Game, target: Id, percent: u32) -> u32 {
    let (hp, max) = health(game, target);
    let amount =
        (u64::from(max) * u64::from(percent)).div_ceil(100).min(max.saturating_sub(hp).into()) as u32;
    game.world.health.edit(target, |health| health.hp += amount);
    amount
}

fn die(game: &mut Game, monster: Id) {
    game.witness(&[monster], Event::Died { target: monster });
    if let Some(pos) = game.world.places.get(monster) {
        let corpse = floor::spawn(game, &Spawn::new("corpse".into(), pos));
        game.world.names.set(corpse, format!("{} corpse", game.world.name(monster)).into());
    }
    game.world.despawn(monster);
}

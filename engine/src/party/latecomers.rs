//! What a hero who joins a run in progress arrives with. It is never more than a hero who stayed would have,
//! so that replacing heroes, or adding some for one fight, gains nothing.

use protocol::{Flag, Id, Role};

use crate::percent;
use crate::rules::{bands, health, levelling, log, time};
use crate::world::{Fatigue, Game, Mode, Spawn};

/// Call once the new hero is on the map, and before the monsters that they bring are spawned.
pub(super) fn admit(game: &mut Game, id: Id) {
    let Some(late) = would_be_late(game) else { return };
    let owed = std::mem::take(&mut game.party.removed_paid);
    game.world.heroes.edit(id, |hero| (hero.late, hero.paid) = (late, owed));
    health::pay_vigour(game, id, owed.vigour);
    let others = game.world.heroes.ids().into_iter().filter(|&other| other != id);
    tire(game, id, others.map(|other| fatigue(game, other)).fold(game.party.removed_fatigue, worst));
    if game.floor.actions > 0 {
        enter_fight(game, id);
    }
}

/// Whether a hero who joins now is a latecomer. `None` if joining has no price at all.
pub(super) fn would_be_late(game: &Game) -> Option<bool> {
    let in_a_run = game.mode == Mode::Dungeon
        && game.party.started
        && game.floor.role != Role::Hearth
        && !game.is_in_lesson();
    let grace = game.difficulty().join_grace.filter(|_| in_a_run)?;
    Some(game.floor.actions > grace)
}

/// Call before the hero is removed, so that whoever takes their place is no better off.
pub(super) fn remember_removed(game: &mut Game, id: Id) {
    if !game.party.started {
        return;
    }
    let mut left = fatigue(game, id);
    left.wounds += u32::from(game.world.is_down(id));
    game.party.removed_fatigue = worst(game.party.removed_fatigue, left);
    game.party.removed_paid.add(game.world.heroes.get(id).map(|hero| hero.paid).unwrap_or_default());
    for item in game.world.pack(id) {
        if let Some(kit) = game.world.items.get(item).filter(|item| item.keepsake) {
            game.party.removed_kit.insert(game.world.kind(item), kit.plus);
        }
    }
}

/// Rests a removed hero as the stairs would have, under the ladder's rules.
pub(super) fn rest_removed(game: &mut Game, heal_percent: u32, rests_fully: bool) {
    let is_kept = |flag| !rests_fully && game.rungs().any(|rung| rung.traits.flags.contains(&flag));
    let old = game.party.removed_fatigue;
    game.party.removed_fatigue = Fatigue {
        lost_health_percent: if rests_fully {
            0
        } else {
            old.lost_health_percent.saturating_sub(heal_percent)
        },
        wounds: if is_kept(Flag::KeepsWounds) { old.wounds } else { 0 },
        spent_sparks: if is_kept(Flag::ColdStairs) { old.spent_sparks } else { 0 },
    };
}

fn fatigue(game: &Game, id: Id) -> Fatigue {
    let Some(hero) = game.world.heroes.get(id) else { return Fatigue::default() };
    let (hp, max) = health::hp_and_max(game, id);
    let hp = if game.world.is_down(id) { hero.hp_before_fall.unwrap_or(0).min(max / 4) } else { hp };
    Fatigue {
        lost_health_percent: 100 - percent::saturate(u64::from(hp) * 100 / u64::from(max.max(1))),
        wounds: hero.wounds,
        spent_sparks: levelling::max_sparks(game, id).saturating_sub(hero.sparks),
    }
}

fn worst(a: Fatigue, b: Fatigue) -> Fatigue {
    Fatigue {
        lost_health_percent: a.lost_health_percent.max(b.lost_health_percent),
        wounds: a.wounds.max(b.wounds),
        spent_sparks: a.spent_sparks.max(b.spent_sparks),
    }
}

fn tire(game: &mut Game, id: Id, fatigue: Fatigue) {
    game.world.heroes.edit(id, |hero| {
        (hero.wounds, hero.sparks) = (fatigue.wounds, hero.sparks.saturating_sub(fatigue.spent_sparks))
    });
    let hp = percent::rounded_down(health::max(game, id), 100 - fatigue.lost_health_percent.min(100)).max(1);
    if game.world.is_down(id) {
        game.world.heroes.edit(id, |hero| hero.hp_before_fall = Some(hp));
    } else {
        game.world.health.edit(id, |health| health.hp = hp);
    }
    if fatigue.lost_health_percent > 0 {
        log::describe(game, &[id], |say| {
            format!("{} as worn as the party, after a hard way here.", say.does(id, ["are", "is"]))
        });
    }
}

/// A hero who joins during a fight has no action until its next round, and brings their share of foes into
/// it.
fn enter_fight(game: &mut Game, id: Id) {
    let is_standing = |hero: &Id| game.world.is_standing(*hero);
    let foes = game.world.monsters.ids_where(|_, state| state.opponents.iter().any(is_standing));
    let Some(&foe) = foes.first() else { return };
    let fighter = game.world.standing().find(|&hero| time::in_danger(game, hero)).unwrap_or(id);
    game.world.energy.set(id, 0);
    let (heroes, content) = (game.world.heroes.len(), &game.content);
    let is_due = |spawn: &mut Spawn| {
        let walks = content.breeds.get(&spawn.kind).is_some_and(|breed| !breed.stays_put());
        spawn.party_size == heroes && spawn.band.is_some() && walks
    };
    let share = foes.len().div_ceil(heroes.saturating_sub(1).max(1));
    let followers = game.floor.pending_spawns.extract_if(.., is_due).take(share).collect();
    bands::attack_from_behind(game, followers, fighter, foe);
}

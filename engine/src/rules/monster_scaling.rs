//! Scales monsters by difficulty and party size, with the numbers in the content's `balance.toml`.

use protocol::{Role, Team};

use super::downed;
use crate::content::{Breed, Scaling};
use crate::percent;
use crate::world::{Game, Health, Mode, Presence};

/// The numbers for the party size that the floor's monsters are now scaled for.
pub(crate) fn current(game: &Game) -> Scaling {
    game.content.scaling(game.floor.friends_present as usize + 1)
}

/// The numbers for the largest party that the floor's monsters have been spawned for.
pub(crate) fn spawned_for(game: &Game) -> Scaling {
    game.content.scaling(game.floor.friends_spawned_for as usize + 1)
}

/// The damage of a monster's weapon attack, in percent.
pub(crate) fn swing_percent(game: &Game) -> u32 {
    percent::rounded_down(power_percent(game, false), current(game).swing)
}

/// The damage of a monster's power, in percent. The party's size never changes it.
pub(crate) fn power_percent(game: &Game, marked: bool) -> u32 {
    let difficulty = game.difficulty();
    match game.mode {
        Mode::Dungeon if marked => at_depth(game, difficulty.marked_damage, difficulty.damage_per_floor),
        Mode::Dungeon => at_depth(game, difficulty.monster_damage, difficulty.damage_per_floor),
        Mode::Scenario { .. } => 100,
    }
}

/// Depth adds nothing in an arena, so that a hero who has found nothing can still beat its boss by skill.
fn at_depth(game: &Game, percent: u32, per_floor: u32) -> u32 {
    let floors = if game.floor.role == Role::Arena { 0 } else { game.floor.depth.saturating_sub(1) };
    percent + per_floor * floors
}

pub(crate) fn monster_hp(game: &Game, breed: &Breed, team: Team) -> u32 {
    if game.mode != Mode::Dungeon || team != Team::Foe {
        return breed.hp;
    }
    let difficulty = game.difficulty();
    let hp =
        percent::rounded_up(breed.hp, at_depth(game, difficulty.monster_health, difficulty.health_per_floor));
    percent::rounded_down(hp, hp_percent(game, game.floor.friends_present, !breed.phases.is_empty())).max(1)
}

/// Rescales every foe's health after heroes come or go, keeping the fraction that is left. Monsters never
/// shrink while the party is in trouble, or leaving would help the friends who stay.
pub(crate) fn rescale_monsters(game: &mut Game) {
    let is_counted = |presence| !matches!(presence, Presence::Away(absence) if !absence.left_mid_fight);
    let counted = game.world.heroes.iter().filter(|(_, hero)| is_counted(hero.presence)).count() as u32;
    let before = game.floor.friends_present;
    let Some(friends) = counted.checked_sub(1).filter(|&now| game.mode == Mode::Dungeon && now != before)
    else {
        return;
    };
    if friends < before && downed::anyone_down_or_in_danger(game) {
        return;
    }
    game.floor.friends_present = friends;
    for id in game.world.monsters.ids_where(|_, state| state.team == Team::Foe) {
        let [old, new] =
            [before, friends].map(|it| u64::from(hp_percent(game, it, game.world.bosses.has(id))));
        // Round health up when it falls and down when it rises, so that rejoining cannot wear monsters down.
        let divide = |n: u64| if new < old { n.div_ceil(old) } else { n / old };
        let scale = |hp: u32| percent::saturate(divide(u64::from(hp) * new)).max(1);
        game.world
            .health
            .edit(id, |health| *health = Health { hp: scale(health.hp), max: scale(health.max) });
    }
}

fn hp_percent(game: &Game, friends: u32, is_boss: bool) -> u32 {
    let scaling = game.content.scaling(friends as usize + 1);
    match game.floor.role {
        Role::Arena if is_boss => scaling.boss_health,
        Role::Arena => scaling.servant_health,
        _ => scaling.health,
    }
}

//! Scales monsters by difficulty and party size. A "friend" is each hero after the first.
//!
//! Only adding monsters would favour large parties: a blast hits more of a crowd, and every kill gives each
//! hero a spark (mana). So monsters also gain health and damage. `docs/bots.md` has the win rates.

use protocol::{Difficulty, Role, Team};

use super::combat::HitKind;
use crate::percent;
use crate::world::{Game, Health, Hero, Mode, Presence};

/// Each hero after the first adds these percentages to the monsters' number, damage and health.
pub(crate) const MONSTERS_PER_FRIEND: u32 = 100;
const DAMAGE_PER_FRIEND: u32 = 60;
const HEALTH_PER_FRIEND: u32 = 35;
const ARENA_HEALTH_PER_FRIEND: u32 = 80;

/// `monster_hp` and `monster_damage` are in percent.
pub(crate) struct DifficultyParams {
    pub embers: u32,
    monster_hp: u32,
    monster_damage: u32,
}

impl DifficultyParams {
    pub(crate) fn of(difficulty: Difficulty) -> Self {
        match difficulty {
            Difficulty::Easy => Self { embers: 4, monster_hp: 75, monster_damage: 55 },
            Difficulty::Hard => Self { embers: 1, monster_hp: 110, monster_damage: 115 },
            _ => Self { embers: 2, monster_hp: 100, monster_damage: 100 },
        }
    }
}

/// Difficulty scales all monster damage. Party size scales only weapon attacks.
pub(crate) fn monster_damage_percent(game: &Game, kind: HitKind) -> u32 {
    let with_grit = present_heroes(game).filter(|hero| hero.grit > 0).count() as u32;
    let friends =
        if kind == HitKind::Effect { 0 } else { game.floor.friends_present.saturating_sub(with_grit) };
    let params = DifficultyParams::of(game.party.difficulty);
    let by_difficulty = if game.mode == Mode::Dungeon { params.monster_damage } else { 100 };
    by_difficulty * (100 + DAMAGE_PER_FRIEND * friends) / 100
}

pub(crate) fn monster_hp(game: &Game, hp: u32, team: Team) -> u32 {
    if game.mode != Mode::Dungeon || team != Team::Foe {
        return hp;
    }
    (hp * DifficultyParams::of(game.party.difficulty).monster_hp).div_ceil(100)
        * hp_percent(game, game.floor.friends_present)
        / 100
}

/// The party size that decides how many monsters appear. It omits heroes with grit (a bonus for struggling
/// players). Those heroes still raise monster health, or a weak player would be a better ally than a good
/// one.
pub(crate) fn effective_party_size(game: &Game) -> usize {
    let without_grit = game.world.heroes.iter().filter(|(_, hero)| hero.grit == 0).count();
    // A party never counts as solo, or a pair could halve the monsters by earning grit (a handicap bonus).
    without_grit.max(game.world.heroes.len().clamp(1, 2))
}

/// Rescales every foe's health after heroes come or go, keeping the fraction that is left.
pub(crate) fn rescale_monsters(game: &mut Game) {
    let Some(friends) =
        (present_heroes(game).count() as u32).checked_sub(1).filter(|_| game.mode == Mode::Dungeon)
    else {
        return;
    };
    let before = std::mem::replace(&mut game.floor.friends_present, friends);
    let (old, new) = (u64::from(hp_percent(game, before)), u64::from(hp_percent(game, friends)));
    // Round health up when it falls and down when it rises, so that rejoining cannot wear monsters down.
    let divide = |n: u64| if new < old { n.div_ceil(old) } else { n / old };
    let scale = |hp: u32| percent::saturate(divide(u64::from(hp) * new));
    for (id, _) in game.world.monsters.iter().filter(|(_, state)| old != new && state.team == Team::Foe) {
        game.world
            .health
            .edit(id, |health| *health = Health { hp: scale(health.hp), max: scale(health.max) });
    }
}

fn hp_percent(game: &Game, friends: u32) -> u32 {
    100 + friends * if game.floor.role == Role::Arena { ARENA_HEALTH_PER_FRIEND } else { HEALTH_PER_FRIEND }
}

fn present_heroes(game: &Game) -> impl Iterator<Item = &Hero> {
    game.world.heroes.iter().map(|(_, hero)| hero).filter(|hero| !matches!(hero.presence, Presence::Away(_)))
}

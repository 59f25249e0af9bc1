//! How the dungeon measures up to the party: by the difficulty, and by how many have come.
//!
//! Friends kill sooner and share the blows, so four are far more than four times one. More monsters alone
//! would only make a floor longer, so they are also tougher and fiercer.

use protocol::{Difficulty, Team};

use crate::Game;
use crate::game::Course;
use crate::world::{Health, Presence};

/// What each hero after the first adds, in percent: to the number of monsters, and, while that hero is
/// not away, to their health, to a boss's, and to the damage that they deal.
pub(crate) const MONSTERS_PER_FRIEND: u32 = 35;
const HEALTH_PER_FRIEND: u32 = 40;
const BOSS_HEALTH_PER_FRIEND: u32 = 80;
const DAMAGE_PER_FRIEND: u32 = 15;

/// What a difficulty comes to. Health and damage are in percent.
pub(crate) struct Odds {
    pub embers: u32,
    monster_hp: u32,
    monster_damage: u32,
}

impl Odds {
    pub(crate) fn at(difficulty: Difficulty) -> Self {
        match difficulty {
            Difficulty::Easy => Self { embers: 4, monster_hp: 85, monster_damage: 70 },
            Difficulty::Hard => Self { embers: 1, monster_hp: 120, monster_damage: 125 },
            _ => Self { embers: 2, monster_hp: 100, monster_damage: 100 },
        }
    }
}

/// Scales what monsters deal, in percent.
pub(crate) fn ferocity(game: &Game) -> u32 {
    let for_the_party = 100 + DAMAGE_PER_FRIEND * game.floor.friends;
    if game.course == Course::Dungeon {
        Odds::at(game.party.difficulty).monster_damage * for_the_party / 100
    } else {
        100
    }
}

/// The health of a new monster whose breed has so much.
pub(crate) fn health(game: &Game, hp: u32, team: Team, boss: bool) -> u32 {
    if game.course != Course::Dungeon || team != Team::Foe {
        return hp;
    }
    (hp * Odds::at(game.party.difficulty).monster_hp).div_ceil(100) * toughness(game.floor.friends, boss)
        / 100
}

/// Keeps each foe's share of health as heroes come and go.
pub(crate) fn rescale(game: &mut Game) {
    let present = game.world.heroes.iter().filter(|(_, hero)| !matches!(hero.presence, Presence::Away(_)));
    let Some(friends) = (present.count() as u32).checked_sub(1).filter(|_| game.course == Course::Dungeon)
    else {
        return;
    };
    let before = std::mem::replace(&mut game.floor.friends, friends);
    let foes = game.world.minds.iter().filter(|(_, mind)| before != friends && mind.team == Team::Foe);
    for (id, _) in foes {
        let boss = game.world.bosses.has(id);
        let (was, is) = (u64::from(toughness(before, boss)), u64::from(toughness(friends, boss)));
        // Rounding up one way and down the other, so that going and coming again wears nothing off.
        let scale = |hp: u32| {
            (if is < was { (u64::from(hp) * is).div_ceil(was) } else { u64::from(hp) * is / was }) as u32
        };
        game.world
            .health
            .edit(id, |health| *health = Health { hp: scale(health.hp), max: scale(health.max) });
    }
}

fn toughness(friends: u32, boss: bool) -> u32 {
    100 + friends * if boss { BOSS_HEALTH_PER_FRIEND } else { HEALTH_PER_FRIEND }
}

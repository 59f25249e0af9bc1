//! Rules that the engine, clients and bots share. Not a stable API: any release may rebalance them.

use crate::geometry::Pos;
use crate::view::Team;

/// The least and the most damage of a hero with no weapon.
pub const UNARMED_DAMAGE: (u32, u32) = (1, 3);
/// Heroes and their allies deal 1 extra point of damage for every this many party levels.
pub const LEVELS_PER_DAMAGE: u32 = 3;
/// The damage of an attack on a sleeping monster, as a percentage of normal.
pub const SNEAK_ATTACK_PERCENT: u32 = 200;
/// The damage of a missile weapon against an adjacent foe, as a percentage of normal.
pub const TOO_CLOSE_PERCENT: u32 = 50;
/// The damage to a pushed creature that hits an obstacle, for each cell that it had left to travel.
pub const PUSH_IMPACT_DAMAGE: u32 = 2;
/// The least energy that an actor gains in a round. An action costs 100.
pub const MIN_SPEED: u32 = 50;
/// The most energy that an actor gains in a round.
pub const MAX_SPEED: u32 = 200;
/// The most items that a hero can carry, not counting their starting equipment.
pub const PACK_SIZE: usize = 20;
/// The furthest that any light reaches, in cells.
pub const MAX_LIGHT_RADIUS: i16 = 5;
/// A hero in danger blocks the party's descent, unless within this many steps of the stairs. Without that
/// exception, a monster that no one can reach could trap the party.
pub const STAIRS_REACH: i16 = 2;

/// Whether a weapon with this range is a missile weapon. Melee weapons reach up to 2 cells, as a spear does.
pub fn is_missile_range(range: u32) -> bool {
    range > 2
}

/// Whether health is below a third.
pub fn is_badly_hurt(hp: u32, max_hp: u32) -> bool {
    u64::from(hp) * 3 < u64::from(max_hp)
}

/// The chance that a weapon attack hits, in percent.
pub fn hit_chance(accuracy: i64, evasion: i64) -> u32 {
    (accuracy - evasion).clamp(0, 100) as u32
}

/// The damage of a weapon hit after armour, and before [`scale_damage`]. Armour stops at most half of a hit,
/// so that weak monsters stay dangerous.
pub fn hit_damage(roll: u32, strength_percent: u32, armour: u32) -> u32 {
    let damage = saturate((u64::from(roll) * u64::from(strength_percent)).div_ceil(100));
    damage.saturating_sub(armour).max(damage.div_ceil(2)).max(1)
}

/// [`hit_damage`] in floating point, for bots that estimate average damage. A normal `strength` is 1.0.
pub fn mean_hit_damage(mean_roll: f32, strength: f32, armour: f32) -> f32 {
    let damage = mean_roll * strength;
    (damage - armour).max(damage / 2.0).max(1.0)
}

/// Multiplies damage by the attacker's bonus (`might`) and the target's vulnerability (`frailty`). Both are
/// percentages, where 100 has no effect.
pub fn scale_damage(damage: u32, might: u32, frailty: u32) -> u32 {
    let scale = u64::from(frailty) * u64::from(might);
    saturate(u64::from(damage).saturating_mul(scale).saturating_add(5_000) / 10_000)
}

/// Halves the duration of a hindering status on a boss, so that no boss is disabled for a whole fight.
pub fn boss_status_rounds(rounds: u32) -> u32 {
    (rounds / 2).max(1)
}

/// Whether `attacker` is in front of a monster that stands on `monster` and faces `faced`.
pub fn is_in_front(monster: Pos, faced: Pos, attacker: Pos) -> bool {
    let offset = |to: Pos| (i32::from(to.x - monster.x), i32::from(to.y - monster.y));
    let ((ahead_x, ahead_y), (x, y)) = (offset(faced), offset(attacker));
    ahead_x * x + ahead_y * y > 0
}

/// What a hero does by walking into another creature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contact {
    /// Swaps places with a friend.
    Swap,
    /// Swaps places with a foe, since the hero who carries the fire cannot attack.
    PushPast,
    /// Attacks a foe.
    Attack,
    /// Talks to a neutral creature, or frees a captive.
    Greet,
}

impl Contact {
    /// What a hero does by walking into a creature of this team. For another hero, pass [`Team::Ally`].
    pub fn with(team: Team, hero_carries_fire: bool) -> Self {
        match team {
            Team::Ally => Self::Swap,
            Team::Foe if hero_carries_fire => Self::PushPast,
            Team::Foe => Self::Attack,
            _ => Self::Greet,
        }
    }

    /// Whether the hero ends up on the creature's cell.
    pub fn moves_hero(self) -> bool {
        matches!(self, Self::Swap | Self::PushPast)
    }
}

fn saturate(amount: u64) -> u32 {
    amount.try_into().unwrap_or(u32::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mean_hit_damage_differs_from_hit_damage_only_by_rounding() {
        for (roll, armour) in (0..20).flat_map(|roll| (0..20).map(move |armour| (roll, armour))) {
            let mean = mean_hit_damage(roll as f32, 2.0, armour as f32);
            assert_eq!(mean.ceil() as u32, hit_damage(roll, 200, armour));
        }
    }
}

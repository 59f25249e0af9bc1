//! Rules that the engine, clients and bots share. Not a stable API: any release may rebalance them.

use crate::view::Team;

/// The least and the most damage of a hero with no weapon.
pub const UNARMED_DAMAGE: (u32, u32) = (1, 3);
/// Heroes and their allies deal one more damage each time the party gains this many levels.
pub const LEVELS_PER_DAMAGE: u32 = 3;
/// The strength of an attack on a sleeping monster.
pub const SNEAK_ATTACK_PERCENT: u32 = 200;
/// The strength of a missile weapon against an adjacent foe.
pub const TOO_CLOSE_PERCENT: u32 = 50;
/// Damage for each cell of a push that a wall or a creature cuts short.
pub const PUSH_IMPACT_DAMAGE: u32 = 2;
/// The least energy that an actor gains in a round. An action costs 100.
pub const MIN_SPEED: u32 = 50;
/// The most energy that an actor gains in a round.
pub const MAX_SPEED: u32 = 200;
/// Items that a hero can carry, not counting keepsakes.
pub const PACK_SIZE: usize = 20;
/// The furthest that any light reaches, in cells.
pub const MAX_LIGHT_RADIUS: i16 = 5;
/// A hero in danger can descend from this many steps off the stairs, so that an unreachable monster cannot
/// trap the party.
pub const STAIRS_REACH: i16 = 2;

/// Whether a weapon with this range shoots. A spear has range 2, and does not.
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

/// The damage of a weapon hit, before [`scale_damage`]. Armour stops at most half of it, so that weak
/// monsters still matter.
pub fn hit_damage(roll: u32, strength_percent: u32, armour: u32) -> u32 {
    let damage = saturate((u64::from(roll) * u64::from(strength_percent)).div_ceil(100));
    damage.saturating_sub(armour).max(damage.div_ceil(2)).max(1)
}

/// [`hit_damage`] without rounding, for bots, which work with mean rolls. A `strength` of 1 is 100 percent.
pub fn mean_hit_damage(mean_roll: f32, strength: f32, armour: f32) -> f32 {
    let damage = mean_roll * strength;
    (damage - armour).max(damage / 2.0).max(1.0)
}

/// Multiplies damage by the attacker's `might` (grit or ferocity) and the target's `frailty`, and divides it
/// by the target's `grit`. All three are in percent, where 100 has no effect.
pub fn scale_damage(damage: u32, might: u32, frailty: u32, grit: u32) -> u32 {
    let scale = u64::from(frailty).saturating_mul(u64::from(might) * 100 / u64::from(grit));
    saturate(u64::from(damage).saturating_mul(scale).saturating_add(5_000) / 10_000)
}

/// Halves a hindering status on a boss, so that the party cannot disable it for a whole fight.
pub fn boss_status_rounds(rounds: u32) -> u32 {
    (rounds / 2).max(1)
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
    /// The contact with a creature of this team. Heroes count as [`Team::Ally`].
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

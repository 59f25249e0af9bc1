//! Rules that the engine, clients and bots share. Not a stable API: any release may rebalance them.

use crate::geometry::Pos;
use crate::view::{Hero, HeroState, ItemGroup, Price, Role, Status, Team, View};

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
/// The most relics that a hero can carry.
pub const MAX_RELICS: usize = 3;
/// A hero who guards takes a share of the damage to heroes within this many steps.
pub const GUARD_STEPS: u32 = 2;
/// A hero who shares potions shares them with the heroes within this many steps.
pub const POTION_SHARING_STEPS: u32 = 3;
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

/// Only half of an armour's enchantment counts, or it would soon block too much damage.
pub fn armour_from_plus(plus: u32) -> u32 {
    plus.div_ceil(2)
}

/// The most that one blow takes from a creature that has [`Flag::Stalwart`](crate::Flag::Stalwart).
pub fn stalwart_limit(max_hp: u32) -> u32 {
    max_hp.div_ceil(8)
}

/// A weapon's damage roll with a bonus or penalty of `might` percent.
pub fn with_might(roll: u32, might: i32) -> u32 {
    saturate((u64::from(roll) * u64::from(100_u32.saturating_add_signed(might))).div_ceil(100))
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

/// What a hero has with which to pay a [`Price`].
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each number matches the price's field of the same name")]
pub struct Means {
    pub gold: u32,
    pub embers: u32,
    pub vigour: u32,
    pub weapon: u32,
    pub armour: u32,
    /// Whether the hero could part with the item that the price asks for.
    pub has_item: bool,
}

/// The part of a [`Price`] that a hero cannot pay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is a field of the price")]
pub enum Shortfall {
    Gold,
    Embers,
    Vigour,
    Weapon,
    Armour,
    Item,
}

impl Means {
    /// What the view shows that `hero` has.
    pub fn of(view: &View, hero: &Hero, price: &Price) -> Self {
        let plus = |group| {
            let is_in_group =
                |kind| view.look(kind).and_then(|it| it.item.as_ref()).is_some_and(|it| it.group == group);
            view.pack(hero.id).find(|item| item.worn && is_in_group(&item.look)).map_or(0, |item| item.plus)
        };
        let mut spare = view.pack(hero.id).filter(|item| !item.worn && !item.keepsake);
        Self {
            gold: view.party.gold,
            embers: view.party.embers,
            vigour: hero.max_hp,
            weapon: plus(ItemGroup::Weapon),
            armour: plus(ItemGroup::Armour),
            has_item: spare.any(|item| Some(&item.look) == price.item.as_ref()),
        }
    }

    /// `None` if the whole price can be paid. A hero must keep at least 1 health.
    pub fn shortfall(self, price: &Price) -> Option<Shortfall> {
        let parts = [
            (self.gold < price.gold, Shortfall::Gold),
            (self.embers < price.embers, Shortfall::Embers),
            (self.vigour <= price.vigour, Shortfall::Vigour),
            (self.weapon < price.weapon, Shortfall::Weapon),
            (self.armour < price.armour, Shortfall::Armour),
            (price.item.is_some() && !self.has_item, Shortfall::Item),
        ];
        parts.into_iter().find_map(|(is_short, part)| is_short.then_some(part))
    }
}

/// Why a hero cannot go on until friends do something. The hero's player may hurry those friends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// The hero has acted, and friends in the same fight have not.
    Round,
    /// The hero is down.
    Lift,
    /// The hero is ready to leave the hearth, and friends are not.
    Hearth,
    /// The hero is on the stairs in the flight home, and friends are too far from them.
    Stairs,
}

impl Wait {
    /// What `hero` waits for, if a friend is holding them up.
    pub fn of(view: &View, hero: &Hero) -> Option<Self> {
        let wait = match hero.state {
            _ if view.status != Status::Playing => return None,
            HeroState::Down => Self::Lift,
            HeroState::Standing if view.party.role == Role::Hearth && has_accepted_call(view, hero) => {
                Self::Hearth
            }
            HeroState::Standing if !hero.ready => Self::Round,
            HeroState::Standing if view.party.role == Role::Flight && is_stairs(view, hero.pos()) => {
                Self::Stairs
            }
            _ => return None,
        };
        view.heroes().any(|friend| wait.is_for(view, hero, friend)).then_some(wait)
    }

    /// Whether `friend` is one of those who hold up `hero`.
    pub fn is_for(self, view: &View, hero: &Hero, friend: &Hero) -> bool {
        let reach = || -STAIRS_REACH..=STAIRS_REACH;
        let is_near_stairs = || reach().any(|x| reach().any(|y| is_stairs(view, friend.pos().offset(x, y))));
        friend.state == HeroState::Standing
            && match self {
                Self::Round => friend.ready && friend.fight.is_some() && friend.fight == hero.fight,
                Self::Lift => friend.ready,
                Self::Hearth => !has_accepted_call(view, friend),
                Self::Stairs => friend.ready && !is_near_stairs(),
            }
    }
}

fn has_accepted_call(view: &View, hero: &Hero) -> bool {
    view.party.call.as_ref().is_some_and(|call| call.accepted.contains(&hero.id))
}

fn is_stairs(view: &View, pos: Pos) -> bool {
    view.tile(pos).is_some_and(|tile| tile.stairs)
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

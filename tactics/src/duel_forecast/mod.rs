//! Predicts a fight between one hero and one monster who use only weapon attacks.

mod attack;
mod fighter;

use attack::Attack;
pub use attack::{AttackForecast, AttacksToKill};
pub use fighter::Fighter;
pub(crate) use fighter::mean_damage;
use protocol::rules::{SNEAK_ATTACK_PERCENT, TOO_CLOSE_PERCENT};
use protocol::{Habit, Hero, Monster, Mood, Team, View};

#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    /// The forecast for the hero's attacks on the monster, made from the hero's current cell.
    pub yours: AttackForecast,
    pub theirs: AttackForecast,
    /// Whether the monster is adjacent, which weakens a missile weapon.
    pub is_too_close: bool,
    pub verdict: Verdict,
    /// What could make this forecast wrong. Special powers are not listed, since every forecast ignores them.
    pub caveats: Vec<Caveat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The monster cannot hurt the hero.
    OneSided,
    /// The fight usually costs less than a quarter of the hero's current health.
    Easy,
    Costly,
    /// The hero usually wins, but can lose through bad luck.
    Risky,
    /// The hero usually loses.
    Deadly,
    /// The hero cannot hurt the monster.
    Futile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// The monster can block or weaken attacks.
    Guard,
    /// This many other monsters are hunting the hero.
    OtherFoes(u32),
}

impl Forecast {
    /// `None` if the view lacks the hero's or the monster's stats.
    pub fn of(view: &View, hero: &Hero, monster: &Monster) -> Option<Self> {
        let (you, foe) = (Fighter::hero(view, hero)?, Fighter::monster(view, monster)?);
        let distance = hero.pos().steps_to(monster.pos());
        let adjacent_strength = if you.is_weak_when_adjacent() { TOO_CLOSE_PERCENT } else { 100 };
        let strength = if distance <= 1 { adjacent_strength } else { 100 };
        let attack = |strength| Attack::new(&you, &foe, strength);
        let (yours, theirs) = (attack(strength), Attack::new(&foe, &you, 100));
        let sneak = you
            .sneaks_up_on(&foe, monster.mood == Mood::Asleep)
            .then(|| Attack { chance: 1.0, ..attack(strength * SNEAK_ATTACK_PERCENT / 100) });
        let opening = sneak.as_ref().unwrap_or(&yours);

        let verdict = match (yours.mean_to_kill(monster.hp, opening), theirs.mean_to_kill(hero.hp, &theirs)) {
            (None, _) => Verdict::Futile,
            (_, None) => Verdict::OneSided,
            (Some(attacks), Some(survivable)) => {
                let exchanges = (attacks - free_attacks(&you, &foe, distance)).max(0.0);
                let slowing = yours.mean() / attack(adjacent_strength).mean().max(f32::EPSILON);
                let foe_attacks = exchanges * slowing * foe.speed / you.speed;
                verdict_for(
                    foe_attacks / survivable,
                    foe_attacks.ceil() * theirs.most() as f32 >= hero.hp as f32,
                )
            }
        };
        Some(Self {
            yours: yours.summary(monster.hp, opening),
            theirs: theirs.summary(hero.hp, &theirs),
            is_too_close: strength == TOO_CLOSE_PERCENT,
            verdict,
            caveats: caveats(view, hero, &foe),
        })
    }
}

/// `cost` is the fraction of the hero's health that the fight takes on average.
fn verdict_for(cost: f32, could_fall: bool) -> Verdict {
    match cost {
        1.0.. => Verdict::Deadly,
        0.6.. => Verdict::Risky,
        0.4.. if could_fall => Verdict::Risky,
        0.25.. => Verdict::Costly,
        _ if could_fall => Verdict::Costly,
        _ => Verdict::Easy,
    }
}

/// How many ranged attacks the hero can make before the approaching monster can hit back.
fn free_attacks(you: &Fighter<'_>, foe: &Fighter<'_>, distance: u32) -> f32 {
    let shoots = foe.habits.iter().any(|habit| matches!(habit, Habit::Shoots { .. }));
    let gap = if shoots { 0 } else { distance.min(you.range).saturating_sub(1) };
    gap as f32 * you.speed / foe.speed
}

fn caveats(view: &View, hero: &Hero, foe: &Fighter<'_>) -> Vec<Caveat> {
    let guards = |habit: &Habit| {
        matches!(habit, Habit::Shrouded { .. } | Habit::Parries { .. } | Habit::Deflects | Habit::Blocks)
    };
    let hunters = view.monsters().filter(|other| other.team == Team::Foe && other.after == Some(hero.id));
    let others = hunters.filter(|other| other.id != foe.id).count() as u32;
    let guard = foe.habits.iter().any(guards).then_some(Caveat::Guard);
    guard.into_iter().chain((others > 0).then_some(Caveat::OtherFoes(others))).collect()
}

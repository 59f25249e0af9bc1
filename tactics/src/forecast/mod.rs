//! Predicts a fight between one hero and one monster who use only weapon attacks.

mod fighter;

use protocol::rules::{self, SNEAK_ATTACK_PERCENT, TOO_CLOSE_PERCENT};
use protocol::{Habit, Hero, Monster, Mood, Team, Traits, View};

pub use fighter::Fighter;

/// Above these limits, damage rolls are sampled and health is extrapolated, so that a forecast stays fast.
const MAX_SAMPLED_ROLLS: u64 = 32;
const MAX_EXACT_HP: u32 = 1_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    /// The hero's attacks, from their current cell.
    pub yours: AttackForecast,
    pub theirs: AttackForecast,
    /// Whether the hero's missile weapon is weakened because the monster is adjacent.
    pub is_too_close: bool,
    pub verdict: Verdict,
    /// Known factors that the forecast leaves out. Powers are always left out, and are not listed.
    pub caveats: Vec<Caveat>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AttackForecast {
    /// The chance to hit, in percent.
    pub chance: u32,
    /// The least and the most damage of a hit, after armour.
    pub damage: (u32, u32),
    /// `None` if the attacks cannot hurt the target.
    pub to_kill: Option<AttacksToKill>,
}

/// The attacks needed to take all of the target's current health.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AttacksToKill {
    /// If every attack hits for its maximum.
    pub fewest: u32,
    /// Counting misses.
    pub mean: u32,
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
        let (you, foe) = (ExactStats::hero(view, hero)?, ExactStats::monster(view, monster)?);
        let distance = hero.pos().steps_to(monster.pos());
        let adjacent_strength = if you.fighter.is_weak_when_adjacent() { TOO_CLOSE_PERCENT } else { 100 };
        let strength = if distance <= 1 { adjacent_strength } else { 100 };
        let (yours, theirs) = (you.attack(&foe, strength), foe.attack(&you, 100));
        let sneak = (monster.mood == Mood::Asleep)
            .then(|| Attack { chance: 1.0, ..you.attack(&foe, strength * SNEAK_ATTACK_PERCENT / 100) });
        let opening = sneak.as_ref().unwrap_or(&yours);

        let verdict = match (
            yours.mean_attacks_to_kill(monster.hp, opening),
            theirs.mean_attacks_to_kill(hero.hp, &theirs),
        ) {
            (None, _) => Verdict::Futile,
            (_, None) => Verdict::OneSided,
            (Some(attacks), Some(survivable)) => {
                let answered = (attacks - free_attacks(&you.fighter, &foe.fighter, distance)).max(0.0);
                let slowing = yours.mean() / you.attack(&foe, adjacent_strength).mean().max(f32::EPSILON);
                let suffered = answered * slowing * foe.fighter.speed / you.fighter.speed;
                judge(suffered / survivable, suffered.ceil() * theirs.most() as f32 >= hero.hp as f32)
            }
        };
        Some(Self {
            yours: yours.summary(monster.hp, opening),
            theirs: theirs.summary(hero.hp, &theirs),
            is_too_close: strength == TOO_CLOSE_PERCENT,
            verdict,
            caveats: caveats(view, hero, &foe.fighter),
        })
    }
}

/// `cost` is the fraction of the hero's health that the fight takes on average.
fn judge(cost: f32, could_fall: bool) -> Verdict {
    match cost {
        1.0.. => Verdict::Deadly,
        0.6.. => Verdict::Risky,
        0.4.. if could_fall => Verdict::Risky,
        0.25.. => Verdict::Costly,
        _ if could_fall => Verdict::Costly,
        _ => Verdict::Easy,
    }
}

/// The attacks that a hero with longer range makes while the monster approaches.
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

/// A [`Fighter`] plus integer stats, so that the forecast's least and most damage match the engine's exactly.
struct ExactStats<'v> {
    fighter: Fighter<'v>,
    damage: (u32, u32),
    armour: u32,
    /// See [`rules::scale_damage`].
    might: u32,
    grit: u32,
}

impl<'v> ExactStats<'v> {
    fn hero(view: &'v View, hero: &'v Hero) -> Option<Self> {
        let (sheet, grit) = (view.sheet(hero.id)?, hero.grit.saturating_add(100));
        let fighter = Fighter::hero(view, hero)?;
        Some(Self { fighter, damage: sheet.damage, armour: sheet.armour, might: grit, grit })
    }

    fn monster(view: &'v View, monster: &'v Monster) -> Option<Self> {
        let (least, most) = view.look(&monster.look)?.monster.as_ref()?.damage;
        let with = |base: u32, number: fn(&Traits) -> i32| {
            let kinds = [&monster.look].into_iter().chain(monster.conditions.iter().map(|on| &on.look));
            let looks = kinds.filter_map(|kind| view.look(kind));
            base.saturating_add_signed(looks.map(|look| number(&look.traits)).fold(0, i32::saturating_add))
        };
        Some(Self {
            fighter: Fighter::monster(view, monster)?,
            damage: (with(least, |traits| traits.damage), with(most, |traits| traits.damage)),
            armour: with(0, |traits| traits.armour),
            might: 100_u32.saturating_add_signed(if monster.team == Team::Foe {
                view.party.ferocity
            } else {
                0
            }),
            grit: 100,
        })
    }

    /// `strength` is in percent.
    fn attack(&self, target: &Self, strength: u32) -> Attack {
        let frailty = (target.fighter.frailty * target.grit as f32).round() as u32;
        let taken = |roll: u64| {
            let damage = rules::hit_damage(roll as u32, strength, target.armour);
            rules::scale_damage(damage, self.might, frailty, target.grit)
        };
        let (least, span) =
            (u64::from(self.damage.0), u64::from(self.damage.1.saturating_sub(self.damage.0)));
        let steps = span.min(MAX_SAMPLED_ROLLS - 1);
        Attack {
            chance: self.fighter.chance_to_hit(&target.fighter),
            hits: (0..=steps).map(|step| taken(least + span * step / steps.max(1))).collect(),
        }
    }
}

struct Attack {
    chance: f32,
    /// The possible damage values, in rising order and equally likely. Never empty.
    hits: Vec<u32>,
}

impl Attack {
    fn summary(&self, health: u32, opening: &Self) -> AttackForecast {
        let needed = self.mean_attacks_to_kill(health, opening).map(|mean| AttacksToKill {
            fewest: health.saturating_sub(opening.most()).div_ceil(self.most()).saturating_add(1),
            mean: mean.round() as u32,
        });
        AttackForecast {
            chance: (self.chance * 100.0).round() as u32,
            damage: (self.hits[0], self.most()),
            to_kill: needed,
        }
    }

    fn most(&self) -> u32 {
        self.hits[self.hits.len() - 1]
    }

    fn mean(&self) -> f32 {
        self.chance * self.mean_over_hits(|damage| damage as f32)
    }

    /// The first attack is `opening`, which may be a sneak attack.
    fn mean_attacks_to_kill(&self, health: u32, opening: &Self) -> Option<f32> {
        let chance_to_hurt = self.chance * self.mean_over_hits(|damage| f32::from(damage > 0));
        if chance_to_hurt <= 0.0 {
            return None;
        }
        // `attacks[hp]` is the mean number of attacks needed to take `hp` health.
        let mut attacks = vec![0.0];
        for left in 1..=health.min(MAX_EXACT_HP) {
            let after =
                |damage| if damage == 0 { 0.0 } else { attacks[left.saturating_sub(damage) as usize] };
            attacks.push((1.0 + self.chance * self.mean_over_hits(after)) / chance_to_hurt);
        }
        let to_deal = |left: u32| {
            attacks[left.min(MAX_EXACT_HP) as usize] + left.saturating_sub(MAX_EXACT_HP) as f32 / self.mean()
        };
        let after_a_hit = opening.mean_over_hits(|damage| to_deal(health.saturating_sub(damage)));
        Some(1.0 + opening.chance * after_a_hit + (1.0 - opening.chance) * to_deal(health))
    }

    fn mean_over_hits(&self, value: impl Fn(u32) -> f32) -> f32 {
        self.hits.iter().map(|&damage| value(damage)).sum::<f32>() / self.hits.len() as f32
    }
}

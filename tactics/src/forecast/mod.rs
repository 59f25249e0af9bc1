//! How a fight between one hero and one monster would go, if they only traded plain blows.

mod fighter;

use protocol::rules::{self, SNEAK_ATTACK_PERCENT, TOO_CLOSE_PERCENT};
use protocol::{Habit, Hero, Monster, Mood, Team, Traits, View};

pub use fighter::Fighter;

/// Beyond these, a die is sampled and health is extrapolated, so that no numbers make the sums slow.
const MOST_FACES: u64 = 32;
const MOST_HEALTH: u32 = 1_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    /// The hero's, from where they stand.
    pub yours: AttackForecast,
    pub theirs: AttackForecast,
    /// Whether the hero's blows are halved for being too close.
    pub is_too_close: bool,
    pub verdict: Verdict,
    /// What is known to matter and is not counted. Powers never are.
    pub caveats: Vec<Caveat>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AttackForecast {
    /// To hit, in percent.
    pub chance: u32,
    /// The least and the most that a hit takes, after armour.
    pub damage: (u32, u32),
    /// None if no number of them would do.
    pub to_kill: Option<AttacksToKill>,
}

/// Blows to bring someone down from the health that they have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AttacksToKill {
    /// If each hits as hard as it can.
    pub fewest: u32,
    /// The mean, misses counted.
    pub mean: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The monster's blows cannot hurt the hero.
    OneSided,
    /// As a rule it costs less than a quarter of the health that the hero has.
    Easy,
    Costly,
    /// The hero wins as a rule, but bad luck would be enough to lose.
    Risky,
    /// The hero falls first as a rule.
    Deadly,
    /// The hero's blows cannot hurt the monster.
    Futile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// It has a way to stop or weaken blows.
    Guard,
    /// So many others are after the hero.
    OtherFoes(u32),
}

impl Forecast {
    /// None if the view has no numbers for one of them.
    pub fn of(view: &View, hero: &Hero, monster: &Monster) -> Option<Self> {
        let (you, it) = (Duellist::hero(view, hero)?, Duellist::monster(view, monster)?);
        let distance = hero.pos().steps_to(monster.pos());
        let up_close = if you.fighter.is_cramped() { TOO_CLOSE_PERCENT } else { 100 };
        let strength = if distance <= 1 { up_close } else { 100 };
        let (yours, theirs) = (you.swing(&it, strength), it.swing(&you, 100));
        let sneak = (monster.mood == Mood::Asleep)
            .then(|| Swing { chance: 1.0, ..you.swing(&it, strength * SNEAK_ATTACK_PERCENT / 100) });
        let opening = sneak.as_ref().unwrap_or(&yours);

        let verdict = match (yours.mean_to_deal(monster.hp, opening), theirs.mean_to_deal(hero.hp, &theirs)) {
            (None, _) => Verdict::Futile,
            (_, None) => Verdict::OneSided,
            (Some(swings), Some(lasts)) => {
                let answered = (swings - free_swings(&you.fighter, &it.fighter, distance)).max(0.0);
                let slowing = yours.mean() / you.swing(&it, up_close).mean().max(f32::EPSILON);
                let suffered = answered * slowing * it.fighter.speed / you.fighter.speed;
                judge(suffered / lasts, suffered.ceil() * theirs.most() as f32 >= hero.hp as f32)
            }
        };
        Some(Self {
            yours: yours.summary(monster.hp, opening),
            theirs: theirs.summary(hero.hp, &theirs),
            is_too_close: strength == TOO_CLOSE_PERCENT,
            verdict,
            caveats: caveats(view, hero, &it.fighter),
        })
    }
}

/// `cost` is the share of the hero's health that the fight takes as a rule.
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

/// The swings that a hero with the longer reach has while the monster comes up.
fn free_swings(you: &Fighter<'_>, it: &Fighter<'_>, distance: u32) -> f32 {
    let shoots = it.habits.iter().any(|habit| matches!(habit, Habit::Shoots { .. }));
    let gap = if shoots { 0 } else { distance.min(you.range).saturating_sub(1) };
    gap as f32 * you.speed / it.speed
}

fn caveats(view: &View, hero: &Hero, it: &Fighter<'_>) -> Vec<Caveat> {
    let guards = |habit: &Habit| {
        matches!(habit, Habit::Shrouded { .. } | Habit::Parries { .. } | Habit::Deflects | Habit::Blocks)
    };
    let hunters = view.monsters().filter(|other| other.team == Team::Foe && other.after == Some(hero.id));
    let others = hunters.filter(|other| other.id != it.id).count() as u32;
    let guard = it.habits.iter().any(guards).then_some(Caveat::Guard);
    guard.into_iter().chain((others > 0).then_some(Caveat::OtherFoes(others))).collect()
}

/// A [`Fighter`] weighs by means. "At worst" is a promise, so this keeps whole numbers and rounds as the
/// rules do.
struct Duellist<'v> {
    fighter: Fighter<'v>,
    die: (u32, u32),
    armour: u32,
    /// What multiplies its blows after armour, and what divides those that it takes, in percent.
    might: u32,
    grit: u32,
}

impl<'v> Duellist<'v> {
    fn hero(view: &'v View, hero: &'v Hero) -> Option<Self> {
        let (sheet, grit) = (view.sheet(hero.id)?, hero.grit.saturating_add(100));
        let fighter = Fighter::hero(view, hero)?;
        Some(Self { fighter, die: sheet.damage, armour: sheet.armour, might: grit, grit })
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
            die: (with(least, |traits| traits.damage), with(most, |traits| traits.damage)),
            armour: with(0, |traits| traits.armour),
            might: 100_u32.saturating_add_signed(if monster.team == Team::Foe {
                view.party.ferocity
            } else {
                0
            }),
            grit: 100,
        })
    }

    /// At this `strength`, in percent.
    fn swing(&self, target: &Self, strength: u32) -> Swing {
        let frailty = (target.fighter.frailty * target.grit as f32).round() as u32;
        let taken = |roll: u64| {
            let damage = rules::hit_damage(roll as u32, strength, target.armour);
            rules::scale_damage(damage, self.might, frailty, target.grit)
        };
        let (least, span) = (u64::from(self.die.0), u64::from(self.die.1.saturating_sub(self.die.0)));
        let steps = span.min(MOST_FACES - 1);
        Swing {
            chance: self.fighter.chance_to_hit(&target.fighter),
            hits: (0..=steps).map(|step| taken(least + span * step / steps.max(1))).collect(),
        }
    }
}

struct Swing {
    chance: f32,
    /// What a hit may take, in rising order and all equally likely. Never empty.
    hits: Vec<u32>,
}

impl Swing {
    fn summary(&self, health: u32, opening: &Self) -> AttackForecast {
        let needed = self.mean_to_deal(health, opening).map(|mean| AttacksToKill {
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
        self.chance * self.over_hits(|damage| damage as f32)
    }

    /// The mean number of swings that take this much health, the first being `opening`.
    fn mean_to_deal(&self, health: u32, opening: &Self) -> Option<f32> {
        let telling = self.chance * self.over_hits(|damage| f32::from(damage > 0));
        if telling <= 0.0 {
            return None;
        }
        // From no health upwards: one swing, and then those for whatever it leaves.
        let mut swings = vec![0.0];
        for left in 1..=health.min(MOST_HEALTH) {
            let after = |damage| if damage == 0 { 0.0 } else { swings[left.saturating_sub(damage) as usize] };
            swings.push((1.0 + self.chance * self.over_hits(after)) / telling);
        }
        let to_deal = |left: u32| {
            swings[left.min(MOST_HEALTH) as usize] + left.saturating_sub(MOST_HEALTH) as f32 / self.mean()
        };
        let after_a_hit = opening.over_hits(|damage| to_deal(health.saturating_sub(damage)));
        Some(1.0 + opening.chance * after_a_hit + (1.0 - opening.chance) * to_deal(health))
    }

    fn over_hits(&self, value: impl Fn(u32) -> f32) -> f32 {
        self.hits.iter().map(|&damage| value(damage)).sum::<f32>() / self.hits.len() as f32
    }
}

use super::fighter::Fighter;

/// For speed, a forecast considers at most this many of an attack's possible damage rolls.
const MAX_SAMPLED_ROLLS: u64 = 32;
const MAX_EXACT_HP: u32 = 1_000;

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
    /// The number of attacks needed to kill, if every attack hits for its maximum damage.
    pub fewest: u32,
    /// The average number of attacks needed to kill, including attacks that miss.
    pub mean: u32,
}

/// The exact distribution of one attack's damage, rounded as in the engine.
pub(super) struct Attack {
    pub chance: f32,
    /// The possible damage values, in rising order and equally likely. Never empty.
    pub hits: Vec<u32>,
}

impl Attack {
    pub(super) fn new(by: &Fighter<'_>, target: &Fighter<'_>, strength_percent: u32) -> Self {
        let (least, span) = (u64::from(by.roll.0), u64::from(by.roll.1.saturating_sub(by.roll.0)));
        let steps = span.min(MAX_SAMPLED_ROLLS - 1);
        let rolls = (0..=steps).map(|step| (least + span * step / steps.max(1)) as u32);
        let hits = rolls.map(|roll| by.exact_hit_on(target, roll, strength_percent)).collect();
        Self { chance: by.chance_to_hit(target), hits }
    }

    pub(super) fn summary(&self, health: u32, opening: &Self) -> AttackForecast {
        let to_kill = self.mean_to_kill(health, opening).map(|mean| AttacksToKill {
            fewest: health.saturating_sub(opening.most()).div_ceil(self.most()).saturating_add(1),
            mean: mean.round() as u32,
        });
        AttackForecast {
            chance: (self.chance * 100.0).round() as u32,
            damage: (self.hits[0], self.most()),
            to_kill,
        }
    }

    pub(super) fn most(&self) -> u32 {
        self.hits[self.hits.len() - 1]
    }

    pub(super) fn mean(&self) -> f32 {
        self.chance * self.mean_over_hits(|damage| damage as f32)
    }

    /// The average number of attacks needed to deal `health` damage. The first attack is `opening`, which may
    /// differ from the rest, as a sneak attack does.
    pub(super) fn mean_to_kill(&self, health: u32, opening: &Self) -> Option<f32> {
        let chance_to_hurt = self.chance * self.mean_over_hits(|damage| f32::from(damage > 0));
        if chance_to_hurt <= 0.0 {
            return None;
        }
        // `attacks[hp]` is the mean number of attacks needed to kill a target with `hp` health.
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

use std::borrow::Cow;

use protocol::rules::{self, MAX_SPEED, MIN_SPEED};
use protocol::{
    Condition, Effect, Flag, Habit, Hero, Id, Kind, Look, Monster, Occasion, Outcome, Pos, RungSubject, Team,
    Traits, View,
};

/// A hero's or a monster's combat stats, including gear, perks, conditions and a boss's phase.
#[derive(Clone)]
pub struct Fighter<'v> {
    pub id: Id,
    pub pos: Pos,
    pub hp: f32,
    pub max_hp: f32,
    /// The least and the most damage of a hit, before any scaling.
    pub(super) roll: (u32, u32),
    pub(crate) mean_roll: f32,
    /// Scales the damage that the fighter deals, in percent.
    damage_percent: u32,
    /// Actions per round.
    pub speed: f32,
    pub range: u32,
    /// The multiplier on all damage taken.
    pub frailty: f32,
    pub habits: Cow<'v, [Habit]>,
    accuracy: i64,
    armour: u32,
    evasion: i64,
    /// The most that one blow can take from the fighter.
    blow_limit: u32,
    conditions: &'v [Condition],
    /// The legend entries for the fighter's class or monster kind, elite trait, perks, curses, gear and
    /// conditions, and for the floor's mood and the run's rungs.
    looks: Vec<&'v Look>,
    /// The traits of a boss's current phase.
    phase: Option<&'v Traits>,
}

impl<'v> Fighter<'v> {
    pub fn hero(view: &'v View, hero: &'v Hero) -> Option<Self> {
        let sheet = view.sheet(hero.id)?;
        let worn = view
            .pack(hero.id)
            .filter(|item| item.worn)
            .flat_map(|item| [&item.look].into_iter().chain(&item.affix));
        let kinds = [&sheet.class].into_iter().chain(&sheet.perks).chain(&sheet.curses).chain(worn);
        let kinds = kinds
            .chain(mood_for(view, Team::Ally))
            .chain(rungs_for(view, |subject| subject == RungSubject::Heroes));
        let mut fighter =
            Self::new(view, hero.id, hero.pos(), (hero.hp, hero.max_hp), kinds, None, &hero.conditions);
        (fighter.roll, fighter.mean_roll) =
            (sheet.damage, (sheet.damage.0 as f32 + sheet.damage.1 as f32) / 2.0);
        (fighter.accuracy, fighter.armour) = (sheet.accuracy.into(), sheet.armour);
        fighter.range = if fighter.has_flag(Flag::Blind) { 1 } else { sheet.range.max(1) };
        Some(fighter)
    }

    pub(crate) fn monster(view: &'v View, monster: &'v Monster) -> Option<Self> {
        let facts = view.look(&monster.look)?.monster.as_ref()?;
        let health = (monster.hp, monster.max_hp);
        let phase =
            monster.phase.and_then(|index| facts.phases.get(index as usize)).map(|phase| &phase.traits);
        let kinds = [&monster.look].into_iter().chain(&monster.elite).chain(mood_for(view, monster.team));
        let is_subject = |subject: RungSubject| {
            monster.team == Team::Foe && subject.includes_foe(monster.elite.is_some(), facts.boss)
        };
        let kinds = kinds.chain(rungs_for(view, is_subject));
        let mut fighter =
            Self::new(view, monster.id, monster.pos(), health, kinds, phase, &monster.conditions);
        let ferocity = if monster.team == Team::Foe { view.party.ferocity } else { 0 };
        let bonus = sum(fighter.all_traits(), |traits| traits.damage) as i32;
        let might = sum(fighter.all_traits(), |traits| traits.might) as i32;
        let roll = [facts.damage.0, facts.damage.1]
            .map(|base| rules::with_might(base.saturating_add_signed(bonus), might));
        let [least, most] = roll.map(|roll| roll.max(1) as f32 * (1.0 + ferocity as f32 / 100.0));
        (fighter.roll, fighter.mean_roll) = (roll.into(), (least + most) / 2.0);
        fighter.damage_percent = 100_u32.saturating_add_signed(ferocity);
        fighter.accuracy = i64::from(facts.accuracy) + sum(fighter.all_traits(), |traits| traits.accuracy);
        fighter.armour = sum(fighter.all_traits(), |traits| traits.armour).max(0) as u32;
        fighter.habits = Cow::Borrowed(&facts.habits);
        if let Some(elite) = monster.elite.as_ref().and_then(|kind| view.look(kind)?.elite.as_ref()) {
            fighter.habits.to_mut().extend_from_slice(&elite.habits);
        }
        Some(fighter)
    }

    fn new(
        view: &'v View,
        id: Id,
        pos: Pos,
        (hp, max_hp): (u32, u32),
        kinds: impl IntoIterator<Item = &'v Kind>,
        phase: Option<&'v Traits>,
        conditions: &'v [Condition],
    ) -> Self {
        let kinds = kinds.into_iter().chain(conditions.iter().map(|condition| &condition.look));
        let looks: Vec<&Look> = kinds.filter_map(|kind| view.look(kind)).collect();
        let all_traits = looks.iter().map(|look| &look.traits).chain(phase);
        let speed = sum(all_traits.clone(), |traits| traits.speed);
        let frailty = sum(all_traits.clone(), |traits| traits.frailty);
        let invulnerable = all_traits.clone().any(|traits| traits.flags.contains(&Flag::Invulnerable));
        let is_stalwart = all_traits.clone().any(|traits| traits.flags.contains(&Flag::Stalwart));
        Self {
            id,
            pos,
            hp: hp as f32,
            max_hp: max_hp.max(1) as f32,
            roll: (0, 0),
            mean_roll: 0.0,
            damage_percent: 100,
            speed: (1.0 + speed as f32 / 100.0).clamp(MIN_SPEED as f32 / 100.0, MAX_SPEED as f32 / 100.0),
            range: 1,
            frailty: if invulnerable { 0.0 } else { (1.0 + frailty as f32 / 100.0).max(0.0) },
            habits: Cow::default(),
            accuracy: 0,
            armour: 0,
            evasion: sum(all_traits, |traits| traits.evasion),
            blow_limit: if is_stalwart { rules::stalwart_limit(max_hp) } else { u32::MAX },
            conditions,
            looks,
            phase,
        }
    }

    fn all_traits(&self) -> impl Iterator<Item = &'v Traits> {
        self.looks.iter().map(|look| &look.traits).chain(self.phase)
    }

    pub fn has_flag(&self, flag: Flag) -> bool {
        self.all_traits().any(|traits| traits.flags.contains(&flag))
    }

    pub(crate) fn has_any_flag(&self, flags: &[Flag]) -> bool {
        flags.iter().any(|&flag| self.has_flag(flag))
    }

    /// The rounds left of a status, or 0 if the fighter does not have it.
    pub(crate) fn rounds_of(&self, status: &Kind) -> u32 {
        self.conditions.iter().find(|on| on.look == *status).map_or(0, |on| on.rounds)
    }

    pub(crate) fn is_immune_to(&self, status: &Kind) -> bool {
        self.all_traits().any(|traits| traits.immune.contains(status))
    }

    pub(crate) fn on(&self, occasion: Occasion) -> impl Iterator<Item = &'v Outcome> {
        self.looks.iter().flat_map(move |look| look.on(occasion))
    }

    pub(crate) fn is_weak_when_adjacent(&self) -> bool {
        rules::is_missile_range(self.range) && !self.has_flag(Flag::PointBlank)
    }

    /// Whether a plain attack on `target` would surely hit, and for more damage.
    pub(crate) fn sneaks_up_on(&self, target: &Self, is_asleep: bool) -> bool {
        is_asleep || target.hp >= target.max_hp && self.has_flag(Flag::Ambusher)
    }

    /// A probability from 0 to 1.
    pub(crate) fn chance_to_hit(&self, target: &Self) -> f32 {
        let percent = rules::hit_chance(self.accuracy, target.evasion);
        if target.has_flag(Flag::Stunned) { 1.0 } else { percent as f32 / 100.0 }
    }

    /// The mean damage of a hit on `target`. `strength` multiplies it, so 1 is a normal attack.
    pub(crate) fn mean_hit_on(&self, target: &Self, strength: f32) -> f32 {
        (rules::mean_hit_damage(self.mean_roll, strength, target.armour as f32) * target.frailty)
            .min(target.blow_limit as f32)
    }

    /// The mean damage of one round of normal attacks, counting misses.
    pub(crate) fn mean_round_on(&self, target: &Self) -> f32 {
        self.mean_hit_on(target, 1.0) * self.chance_to_hit(target) * self.speed
    }

    pub(super) fn exact_hit_on(&self, target: &Self, roll: u32, strength_percent: u32) -> u32 {
        let frailty = (target.frailty * 100.0).round() as u32;
        let damage = rules::hit_damage(roll, strength_percent, target.armour);
        rules::scale_damage(damage, self.damage_percent, frailty).min(target.blow_limit)
    }
}

/// The floor's mood, if it gives its traits to this team.
fn mood_for(view: &View, team: Team) -> Option<&Kind> {
    let facts = view.floor_mood()?.floor_mood.as_ref()?;
    view.party
        .mood
        .as_ref()
        .filter(|_| if team == Team::Foe { facts.affects_foes } else { facts.affects_party })
}

fn rungs_for(view: &View, is_subject: impl Fn(RungSubject) -> bool) -> impl Iterator<Item = &Kind> {
    let subject_of = |kind| Some(view.look(kind)?.rung.as_ref()?.affects);
    view.party.rungs.iter().filter(move |&kind| subject_of(kind).is_some_and(&is_subject))
}

pub(crate) fn mean_damage(effect: &Effect) -> f32 {
    if let Effect::Damage { least, most } = effect { (least + most) as f32 / 2.0 } else { 0.0 }
}

fn sum<'v>(all_traits: impl Iterator<Item = &'v Traits>, stat: fn(&Traits) -> i32) -> i64 {
    all_traits.map(|traits| i64::from(stat(traits))).sum()
}

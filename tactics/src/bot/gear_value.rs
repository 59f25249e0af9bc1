//! Estimates the value of gear, relics, perks and curses, in percent of a typical hero's strength.

use protocol::rules::{LEVELS_PER_DAMAGE, UNARMED_DAMAGE};
use protocol::{Affects, Effect, Flag, Hero, Item, ItemGroup, Look, Occasion, Outcome, Sheet, Traits, View};

use crate::duel_forecast::mean_damage;

const UNARMED_MEAN: f32 = (UNARMED_DAMAGE.0 + UNARMED_DAMAGE.1) as f32 / 2.0;
const ABILITY_VALUE: f32 = 16.0;

pub(super) struct Appraiser<'v> {
    view: &'v View,
    pub hero: &'v Hero,
    pub pack: Vec<&'v Item>,
    typical_hit: f32,
    typical_foe_hit: f32,
    typical_hp: f32,
    potency: f32,
    has_tougher_friend: bool,
    has_friends: bool,
}

impl<'v> Appraiser<'v> {
    pub(super) fn new(view: &'v View, hero: &'v Hero) -> Self {
        let level = view.party.level as f32;
        let class_hp = |sheet: &Sheet| {
            view.look(&sheet.class).and_then(|look| look.class.as_ref()).map_or(0, |class| class.hp)
        };
        let own_hp = view.sheet(hero.id).map_or(0, class_hp);
        Self {
            view,
            hero,
            pack: view.pack(hero.id).collect(),
            typical_hit: 4.0 + 0.65 * level,
            typical_foe_hit: 2.5 + 0.5 * level,
            typical_hp: 22.0 + 5.0 * level,
            potency: 0.9 + 0.1 * level,
            has_tougher_friend: view.party.sheets.iter().any(|friend| class_hp(friend) > own_hp),
            has_friends: view.party.sheets.len() > 1,
        }
    }

    /// The value of wearing `item` minus the value of the item that it replaces. 0 unless it is gear.
    pub(super) fn gain(&self, item: &Item) -> f32 {
        let group_of = |item| self.view.item_group(item);
        let Some(group) = group_of(item).filter(|group| group.is_gear()) else { return 0.0 };
        let worn = self.pack.iter().find(|other| other.worn && group_of(other) == Some(group));
        let bare = if group == ItemGroup::Weapon { UNARMED_MEAN / self.typical_hit * 100.0 } else { 0.0 };
        self.gear_value(item) - worn.map_or(bare, |worn| self.gear_value(worn))
    }

    pub(super) fn relics(&self) -> usize {
        self.pack.iter().filter(|item| self.view.is_relic(item)).count()
    }

    pub(super) fn passive_value(&self, look: &Look) -> f32 {
        self.traits(&look.traits) + look.outcomes.iter().map(|outcome| self.outcome(outcome)).sum::<f32>()
    }

    fn gear_value(&self, item: &Item) -> f32 {
        let Some((look, facts)) = self.view.look(&item.look).zip(self.view.item_facts(item)) else {
            return 0.0;
        };
        let light_value = if look.light > 0 { self.view.party.level as f32 } else { 0.0 };
        let affix = item.affix.as_ref().and_then(|affix| self.view.look(affix));
        let passive = self.passive_value(look) + affix.map_or(0.0, |affix| self.passive_value(affix));
        let Some((least, most)) = facts.damage else {
            let plus = if facts.group == ItemGroup::Armour { item.plus as f32 / 2.0 } else { 0.0 };
            return passive + light_value + plus * self.armour_value();
        };
        let hit =
            (least + most) as f32 / 2.0 + (item.plus + self.view.party.level / LEVELS_PER_DAMAGE) as f32;
        // A class that starts with a melee weapon has melee abilities, so it gains little from a bow.
        let is_ranged_class = self
            .pack
            .iter()
            .any(|kit| kit.keepsake && self.view.item_facts(kit).is_some_and(|facts| facts.range > 1));
        let reach = match facts.range {
            0 | 1 => 1.0,
            2 => 1.45,
            _ if is_ranged_class => 1.9,
            _ => 1.1,
        };
        (hit / self.typical_hit * 100.0 + passive) * reach + light_value
    }

    fn armour_value(&self) -> f32 {
        self.exposure() * 90.0 / self.typical_foe_hit
    }

    fn exposure(&self) -> f32 {
        if self.has_tougher_friend { 0.85 } else { 1.4 }
    }

    fn traits(&self, traits: &Traits) -> f32 {
        let offence = traits.damage as f32 * 100.0 / self.typical_hit
            + traits.accuracy as f32 * 1.1
            + (traits.speed + traits.might) as f32
            + traits.range as f32 * 5.0
            + traits.sparks as f32 * 5.0
            + traits.potency as f32 * 0.3;
        let defence = traits.max_hp as f32 * 90.0 / self.typical_hp + traits.evasion as f32 * 1.2
            - traits.frailty as f32 * 1.2;
        // Guarding moves damage to the guard, which helps only if they are the tougher one.
        let guarding =
            traits.guards as f32 * if self.has_friends && !self.has_tougher_friend { 0.2 } else { -0.1 };
        offence
            + defence * self.exposure()
            + guarding
            + traits.armour as f32 * self.armour_value()
            + traits.flags.iter().map(|&flag| self.flag(flag)).sum::<f32>()
            + traits.immune.len() as f32 * 3.0
            + traits.abilities.len() as f32 * ABILITY_VALUE
    }

    fn flag(&self, flag: Flag) -> f32 {
        let range = self.view.sheet(self.hero.id).map_or(1, |sheet| sheet.range);
        match flag {
            Flag::Ambusher | Flag::Miser | Flag::Stalwart => 15.0,
            Flag::FreeLifts | Flag::SharesPotions => 10.0,
            Flag::ColdStairs | Flag::KeepsWounds => -10.0,
            Flag::Sleepless => -25.0 * self.exposure(),
            Flag::Blind if range > 1 => -100.0,
            Flag::Blind | Flag::Silenced => -40.0,
            _ => 3.0,
        }
    }

    fn outcome(&self, outcome: &Outcome) -> f32 {
        // Estimate how many times the effect triggers per round of fighting.
        let frequency = match outcome.when {
            Occasion::Hit => 0.85,
            Occasion::Fighting => 0.6,
            Occasion::Struck => 0.35 * self.exposure(),
            Occasion::Kill | Occasion::Slay | Occasion::Ability | Occasion::Step => 0.2,
            Occasion::Missed | Occasion::Wait => 0.1 * self.exposure(),
            Occasion::Swap | Occasion::Combination if self.has_friends => 0.1,
            Occasion::BadlyHurt => 0.04,
            Occasion::Fall | Occasion::Lift | Occasion::Arrival => 0.02,
            _ => 0.0,
        };
        let aims_at_a_foe =
            matches!(outcome.when, Occasion::Hit | Occasion::Struck | Occasion::Missed | Occasion::Slay);
        let lands_on_foes =
            outcome.around.map_or(aims_at_a_foe && !outcome.to_user, |area| area.affects != Affects::Friends);
        let conditional = outcome.sometimes
            || outcome.needs.is_some()
            || outcome.around.is_some() && outcome.when == Occasion::Hit;
        let hits = self.benefit(outcome) * if lands_on_foes { -1.0 } else { 1.0 };
        hits * frequency * if conditional { 35.0 } else { 100.0 }
    }

    /// What an outcome is worth to whoever it lands on, where one typical hit is worth 1. Harm is negative.
    fn benefit(&self, outcome: &Outcome) -> f32 {
        let health = |percent: u32| percent as f32 * self.typical_hp / 100.0 / self.typical_foe_hit;
        match outcome.effect {
            Effect::Damage { .. } => -mean_damage(&outcome.effect) * self.potency / self.typical_hit,
            Effect::Strike { percent } => percent as f32 / -100.0,
            Effect::Sting { percent } => -health(percent),
            Effect::Mend { amount } => amount as f32 * self.potency / self.typical_foe_hit * 2.5,
            Effect::Heal { percent } | Effect::Lift { percent } => health(percent) * 2.5,
            Effect::Sparks { change } => change as f32,
            Effect::Push { .. } => -0.4,
            Effect::Loot => 8.0,
            Effect::Summon { rounds } if outcome.when == Occasion::Slay => -0.3 * rounds.min(10) as f32,
            Effect::Summon { rounds } => 0.3 * rounds.min(40) as f32,
            Effect::Status { ref look, rounds } => {
                let is_renewed = matches!(outcome.when, Occasion::Hit | Occasion::Fighting);
                let lasts = if is_renewed { 1 } else { rounds.min(2) };
                self.view.look(look).map_or(0.0, |status| self.status(status) * lasts as f32)
            }
            _ => 0.0,
        }
    }

    /// The benefit of one round of a status, to whoever has it.
    fn status(&self, status: &Look) -> f32 {
        let traits = &status.traits;
        let damage = |outcome: &Outcome| mean_damage(&outcome.effect) / self.typical_hit;
        let flag = |flag: &Flag| match flag {
            Flag::Invulnerable => 1.0,
            Flag::Invisible | Flag::Flying => 0.25,
            Flag::Stunned => -1.0,
            _ => -0.25,
        };
        (traits.speed + traits.might + traits.evasion - traits.frailty) as f32 / 100.0
            + traits.damage as f32 / self.typical_hit
            - status.on(Occasion::Round).map(damage).sum::<f32>()
            + traits.flags.iter().map(flag).sum::<f32>()
            - if traits.range < 0 { 0.6 } else { 0.0 }
    }
}

//! How much gear and perks are worth in the long run, in percent of a plain hero's strength.

use protocol::rules::{LEVELS_PER_DAMAGE, UNARMED_DAMAGE};
use protocol::{
    Effect, Flag, Hero, Item, ItemFacts, ItemGroup, Look, Occasion, Outcome, Sheet, Traits, View,
};

/// The mean damage of bare hands.
const FISTS: f32 = (UNARMED_DAMAGE.0 + UNARMED_DAMAGE.1) as f32 / 2.0;
const NEW_ABILITY: f32 = 16.0;

pub(crate) struct Appraiser<'v> {
    view: &'v View,
    pub hero: &'v Hero,
    pub pack: Vec<&'v Item>,
    /// A plain hero's hit at this level.
    usual_hit: f32,
    /// A plain monster's.
    usual_blow: f32,
    usual_health: f32,
    potency: f32,
    /// Whether a sturdier friend keeps monsters off.
    sheltered: bool,
}

impl<'v> Appraiser<'v> {
    pub(crate) fn new(view: &'v View, hero: &'v Hero) -> Self {
        let level = view.party.level as f32;
        let build = |sheet: &Sheet| {
            view.look(&sheet.class).and_then(|look| look.class.as_ref()).map_or(0, |class| class.hp)
        };
        Self {
            view,
            hero,
            pack: view.pack(hero.id).collect(),
            usual_hit: 4.0 + 0.65 * level,
            usual_blow: 2.5 + 0.5 * level,
            usual_health: 22.0 + 5.0 * level,
            potency: 0.9 + 0.1 * level,
            sheltered: view
                .party
                .sheets
                .iter()
                .any(|friend| build(friend) > view.sheet(hero.id).map_or(0, build)),
        }
    }

    /// What wearing it would add, in place of what is worn now. 0 for anything but gear.
    pub(crate) fn gain(&self, item: &Item) -> f32 {
        let Some(group) = self.group(item).filter(|group| group.is_gear()) else { return 0.0 };
        let worn = self.pack.iter().find(|other| other.worn && self.group(other) == Some(group));
        let bare = if group == ItemGroup::Weapon { FISTS / self.usual_hit * 100.0 } else { 0.0 };
        self.gear(item) - worn.map_or(bare, |worn| self.gear(worn))
    }

    /// A perk, or what gear does beyond its damage and its plus.
    pub(crate) fn lasting(&self, look: &Look) -> f32 {
        self.traits(&look.traits) + look.outcomes.iter().map(|outcome| self.outcome(outcome)).sum::<f32>()
    }

    fn facts(&self, item: &Item) -> Option<&'v ItemFacts> {
        self.view.look(&item.look)?.item.as_ref()
    }

    fn group(&self, item: &Item) -> Option<ItemGroup> {
        self.facts(item).map(|facts| facts.group)
    }

    fn gear(&self, item: &Item) -> f32 {
        let Some((look, facts)) =
            self.view.look(&item.look).and_then(|look| Some((look, look.item.as_ref()?)))
        else {
            return 0.0;
        };
        let lamp = if look.light > 0 { self.view.party.level as f32 } else { 0.0 };
        let Some((least, most)) = facts.damage else {
            let plus = if facts.group == ItemGroup::Armour { item.plus as f32 / 2.0 } else { 0.0 };
            return self.lasting(look) + lamp + plus * self.point_of_armour();
        };
        let hit =
            (least + most) as f32 / 2.0 + (item.plus + self.view.party.level / LEVELS_PER_DAMAGE) as f32;
        // A class that came with a sword has abilities for close quarters, and is where it is needed.
        let far_kit =
            self.pack.iter().any(|kit| kit.keepsake && self.facts(kit).is_some_and(|facts| facts.range > 1));
        let reach = match facts.range {
            0 | 1 => 1.0,
            2 => 1.45,
            _ if far_kit => 1.9,
            _ => 1.1,
        };
        (hit / self.usual_hit * 100.0 + self.lasting(look)) * reach + lamp
    }

    fn point_of_armour(&self) -> f32 {
        self.exposure() * 90.0 / self.usual_blow
    }

    fn exposure(&self) -> f32 {
        if self.sheltered { 0.85 } else { 1.4 }
    }

    fn traits(&self, traits: &Traits) -> f32 {
        let offence = traits.damage as f32 * 100.0 / self.usual_hit
            + traits.accuracy as f32 * 1.1
            + traits.speed as f32
            + traits.range as f32 * 5.0
            + traits.sparks as f32 * 5.0
            + traits.potency as f32 * 0.3;
        let defence = traits.max_hp as f32 * 90.0 / self.usual_health + traits.evasion as f32 * 1.2
            - traits.frailty as f32 * 1.2;
        let knacks = traits.flags.len() + traits.immune.len();
        offence
            + defence * self.exposure()
            + traits.armour as f32 * self.point_of_armour()
            + knacks as f32 * 3.0
            + traits.abilities.len() as f32 * NEW_ABILITY
    }

    fn outcome(&self, outcome: &Outcome) -> f32 {
        // How often it comes about in a round of fighting.
        let often = match outcome.when {
            Occasion::Hit => 0.85,
            Occasion::Struck => 0.35 * self.exposure(),
            Occasion::Kill | Occasion::Ability => 0.2,
            Occasion::BadlyHurt => 0.04,
            _ => 0.0,
        };
        let iffy = outcome.sometimes
            || outcome.needs.is_some()
            || outcome.around.is_some() && outcome.when == Occasion::Hit;
        let hits = match outcome.effect {
            Effect::Damage { least, most } => (least + most) as f32 / 2.0 * self.potency / self.usual_hit,
            Effect::Strike { percent } => percent as f32 / 100.0,
            Effect::Mend { amount } => amount as f32 * self.potency / self.usual_blow * 2.5,
            Effect::Heal { percent } => percent as f32 * self.usual_health / 100.0 / self.usual_blow * 2.5,
            Effect::Push { .. } => 0.4,
            Effect::Status { ref look, rounds } => {
                let lasts = if outcome.when == Occasion::Hit { 1 } else { rounds.min(2) };
                self.view.look(look).map_or(0.0, |status| self.status(status) * lasts as f32)
            }
            _ => 0.0,
        };
        hits * often * if iffy { 35.0 } else { 100.0 }
    }

    /// In plain hits for each round that it lasts, taking it that it is put on whom it suits.
    fn status(&self, status: &Look) -> f32 {
        let traits = &status.traits;
        let smart = |outcome: &Outcome| match outcome.effect {
            Effect::Damage { least, most } => (least + most) as f32 / 2.0 / self.usual_hit,
            _ => 0.0,
        };
        let flag = |flag: &Flag| if matches!(flag, Flag::Stunned | Flag::Invulnerable) { 1.0 } else { 0.25 };
        // No one means to shorten their own reach, so that is the price of something else.
        let hobbled = if traits.range < 0 { 0.6 } else { 0.0 };
        (traits.frailty.abs() + traits.speed.abs()) as f32 / 100.0
            + traits.damage.abs() as f32 / self.usual_hit
            + status.on(Occasion::Round).map(smart).sum::<f32>()
            + traits.flags.iter().map(flag).sum::<f32>()
            - hobbled
    }
}

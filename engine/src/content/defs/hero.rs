use protocol::{AbilityFacts, ClassFacts, Look, Occasion};
use serde::Deserialize;

use super::{Appearance, Content, Def, Diagnostic, ItemDef, Ref, TomlFile, legend};
use crate::rules::powers::{Effect, Power};
use crate::rules::traits::Traits;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Class {
    pub look: Appearance,
    /// Newcomers who do not choose get the lowest of those that the party has least of.
    pub order: u32,
    pub hp: u32,
    pub hp_per_level: u32,
    /// Gear that a hero starts with, and never parts with.
    #[serde(default)]
    pub kit: Vec<Ref<ItemDef>>,
    /// What a new level may offer.
    #[serde(default)]
    pub perks: Vec<Ref<Perk>>,
    #[serde(default)]
    pub traits: Traits,
}

impl Def for Class {
    fn look(&self) -> Option<Look> {
        let mut look = self.look.with_traits(&self.traits);
        let abilities = look.traits.abilities.clone();
        let facts = look.class.insert(ClassFacts::default());
        (facts.hp, facts.hp_per_level) = (self.hp, self.hp_per_level);
        facts.abilities = abilities;
        Some(look)
    }

    fn check(&self, _: &Content, document: &TomlFile, at: usize) -> Result<(), Diagnostic> {
        if self.hp == 0 { Err(document.error_at(at, "a class needs at least 1 `hp`")) } else { Ok(()) }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ability {
    pub look: Appearance,
    /// In sparks.
    pub cost: u32,
    pub power: Power,
}

impl Def for Ability {
    fn look(&self) -> Option<Look> {
        let mut look = self.look.to_look();
        let facts = look.ability.insert(AbilityFacts::default());
        (facts.cost, facts.aim) = (self.cost, self.power.aim());
        legend::tell_power(&mut look, Occasion::Used, &self.power);
        Some(look)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Perk {
    pub look: Appearance,
    /// It is not offered before this level.
    #[serde(default)]
    pub level: u32,
    #[serde(default)]
    pub repeats: bool,
    pub traits: Traits,
}

impl Def for Perk {
    fn look(&self) -> Option<Look> {
        Some(self.look.with_traits(&self.traits))
    }
}

/// A status effect. Its name reads after "is": burning, slowed.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatusDef {
    pub look: Appearance,
    /// A good one can be given to a friend at any time, and is not cured.
    #[serde(default)]
    pub good: bool,
    /// It comes and goes so often by itself that there is an event only when someone inflicts it.
    #[serde(default)]
    pub quiet: bool,
    #[serde(default)]
    pub traits: Traits,
    #[serde(default)]
    pub each_round: Vec<Effect>,
}

impl Def for StatusDef {
    fn look(&self) -> Option<Look> {
        let mut look = self.look.with_traits(&self.traits);
        legend::tell_effects(&mut look, Occasion::Round, &self.each_round);
        Some(look)
    }
}

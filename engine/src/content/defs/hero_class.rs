use protocol::{AbilityFacts, ClassFacts, Occasion};

use super::*;
use crate::rules::effects::Power;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Class {
    pub look: Appearance,
    /// A new hero gets the party's least used class. In a tie, the class with the lowest `order` wins.
    pub order: u32,
    pub hp: u32,
    pub hp_per_level: u32,
    #[serde(default)]
    pub kit: Vec<Ref<ItemDef>>,
    #[serde(default)]
    pub perks: Vec<Ref<Perk>>,
    #[serde(default)]
    pub traits: Traits,
}

impl Def for Class {
    fn legend_entry(&self) -> Option<Look> {
        let mut look = self.look.to_look_with(&self.traits);
        let abilities = look.traits.abilities.clone();
        let facts = look.class.insert(ClassFacts::default());
        (facts.hp, facts.hp_per_level) = (self.hp, self.hp_per_level);
        facts.abilities = abilities;
        Some(look)
    }

    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        if self.hp == 0 { Err(context.error("a class needs at least 1 `hp`")) } else { Ok(()) }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ability {
    pub look: Appearance,
    /// The ability's cost in sparks, which are a hero's mana.
    pub cost: u32,
    pub power: Power,
}

impl Def for Ability {
    fn legend_entry(&self) -> Option<Look> {
        let mut look = self.look.to_look();
        let facts = look.ability.insert(AbilityFacts::default());
        (facts.cost, facts.aim) = (self.cost, self.power.aim());
        effect_descriptions::add_power(&mut look, Occasion::Used, &self.power);
        Some(look)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Perk {
    pub look: Appearance,
    /// The lowest level at which the perk is offered.
    #[serde(default)]
    pub level: u32,
    #[serde(default)]
    pub repeats: bool,
    pub traits: Traits,
}

impl Def for Perk {
    fn legend_entry(&self) -> Option<Look> {
        Some(self.look.to_look_with(&self.traits))
    }
}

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
    /// For how many levels a perk that was passed over stays out of the offer.
    #[serde(default)]
    pub perk_rest: u32,
    /// Offered in place of the first perk.
    #[serde(default)]
    pub subclasses: Vec<Ref<Subclass>>,
    #[serde(default)]
    pub traits: Arc<Traits>,
}

impl Def for Class {
    fn legend_entry(&self) -> Option<Look> {
        let mut look = self.look.to_look_with(&self.traits);
        let abilities = look.traits.abilities.clone();
        let facts = look.class.insert(ClassFacts::default());
        (facts.hp, facts.hp_per_level) = (self.hp, self.hp_per_level);
        facts.abilities = abilities;
        facts.subclasses = self.subclasses.iter().map(Ref::id).cloned().collect();
        Some(look)
    }

    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        let message = if self.hp == 0 {
            "a class needs at least 1 `hp`".into()
        } else if self.subclasses.len() > Self::MAX_SUBCLASSES {
            format!("a class has {} `subclasses` at most", Self::MAX_SUBCLASSES)
        } else if let Some(subclass) = first_repeated(&self.subclasses) {
            format!("`subclasses` has `{}` twice", subclass.id())
        } else {
            return Ok(());
        };
        Err(context.error(message))
    }
}

impl Class {
    /// The most that a menu on a small screen can describe.
    pub(crate) const MAX_SUBCLASSES: usize = 5;
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Subclass {
    pub look: Appearance,
    pub traits: Arc<Traits>,
    /// Shuffled in with the perks of the class.
    #[serde(default)]
    pub perks: Vec<Ref<Perk>>,
}

impl Def for Subclass {
    fn legend_entry(&self) -> Option<Look> {
        let mut look = self.look.to_look_with(&self.traits);
        look.subclass = true;
        Some(look)
    }

    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        require_no_lasting_flags(&self.traits, context)
    }
}

impl Content {
    pub fn subclass_ids(&self) -> impl Iterator<Item = &Kind> {
        self.subclasses.keys()
    }

    /// The traits of a perk or a subclass.
    pub(crate) fn learnt_traits(&self, kind: &Kind) -> Option<&Arc<Traits>> {
        let perk = self.perks.get(kind).map(|perk| &perk.traits);
        perk.or_else(|| self.subclasses.get(kind).map(|subclass| &subclass.traits))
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
    pub traits: Arc<Traits>,
}

impl Def for Perk {
    fn legend_entry(&self) -> Option<Look> {
        Some(self.look.to_look_with(&self.traits))
    }
}

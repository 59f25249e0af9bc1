use protocol::{ItemFacts, ItemGroup, Look, Occasion};
use serde::Deserialize;

use super::{Appearance, Content, Def, Diagnostic, Rarity, TomlFile, legend};
use crate::rules::powers::{Effect, Power};
use crate::rules::traits::Traits;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ItemDef {
    pub look: Appearance,
    pub group: ItemGroup,
    #[serde(default)]
    pub found: Rarity,
    /// What a merchant asks.
    #[serde(default)]
    pub price: u32,
    /// A potion or a scroll that needs no identifying.
    #[serde(default)]
    pub known: bool,
    /// For a weapon.
    pub damage: Option<(u32, u32)>,
    /// For a weapon: 2 is reach, and more is a missile weapon, which is weak against a foe next to it.
    #[serde(default = "one")]
    pub range: u32,
    /// While it is wielded or worn.
    #[serde(default)]
    pub traits: Traits,
    /// What using it does. That uses it up, or one of its charges. Treasure is used when picked up.
    pub power: Option<Power>,
    /// What throwing it does. A missile lands and can be picked up again; anything else breaks.
    pub thrown: Option<Power>,
    pub charges: Option<u32>,
}

fn one() -> u32 {
    1
}

impl Def for ItemDef {
    fn look(&self) -> Option<Look> {
        let mut look = self.look.with_traits(&self.traits);
        let facts = look.item.insert(ItemFacts::default());
        let effects = self.power.iter().filter(|power| power.range == 0).flat_map(|power| &power.effects);
        facts.heals = effects
            .map(|effect| if let Effect::Heal(percent) = effect { *percent } else { 0 })
            .fold(0, u32::saturating_add);
        facts.group = self.group;
        facts.aim = self.power.as_ref().map(Power::aim);
        facts.thrown = self.thrown.as_ref().map(Power::aim);
        facts.damage = self.damage;
        facts.range = self.damage.map_or(0, |_| self.range);
        facts.armour = self.traits.armour;
        self.power.iter().for_each(|power| legend::tell_power(&mut look, Occasion::Used, power));
        self.thrown.iter().for_each(|power| legend::tell_power(&mut look, Occasion::Thrown, power));
        Some(look)
    }

    fn check(&self, _: &Content, document: &TomlFile, at: usize) -> Result<(), Diagnostic> {
        let problem = match self.group {
            ItemGroup::Weapon if self.damage.is_none() => "a weapon needs `damage`",
            ItemGroup::Wand if self.charges.is_none_or(|charges| charges == 0) => "a wand needs `charges`",
            ItemGroup::Potion | ItemGroup::Scroll
                if !self.known && self.power.as_ref().is_some_and(|p| p.range > 0) =>
            {
                "what is not yet identified cannot be aimed; give its power no `range`, or say `known = true`"
            }
            group if !group.is_gear() && self.power.is_none() && self.thrown.is_none() => {
                "it needs a `power` or `thrown`"
            }
            _ => return Ok(()),
        };
        Err(document.error_at(at, problem))
    }
}

/// How a potion or a scroll looks until the party has tried one. Each run deals them out afresh.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Disguise {
    pub look: Appearance,
    pub group: ItemGroup,
}

impl Def for Disguise {
    fn look(&self) -> Option<Look> {
        let mut look = self.look.to_look();
        let facts = look.item.insert(ItemFacts::default());
        (facts.group, facts.unknown) = (self.group, true);
        facts.aim = Some(Power::default().aim());
        facts.thrown = (self.group == ItemGroup::Potion).then(|| Power::splash().aim());
        Some(look)
    }
}

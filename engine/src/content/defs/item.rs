use protocol::{ItemFacts, ItemGroup, Occasion};

use super::*;
use crate::rules::effects::{Effect, Power};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ItemDef {
    pub look: Appearance,
    pub group: ItemGroup,
    #[serde(default)]
    pub found: Rarity,
    #[serde(default)]
    pub price: u32,
    /// Whether a potion or a scroll is identified from the start.
    #[serde(default)]
    pub known: bool,
    pub damage: Option<(u32, u32)>,
    /// A weapon's range in cells. Above 2 it is a missile weapon, which is weak against an adjacent foe.
    #[serde(default = "default_range")]
    pub range: u32,
    #[serde(default)]
    pub traits: Arc<Traits>,
    /// Cast on use, which consumes the item or one charge. A treasure's power is cast when it is picked up.
    pub power: Option<Power>,
    /// The power cast when the item is thrown. Throwing destroys the item, unless it is a missile.
    pub thrown: Option<Power>,
    pub charges: Option<u32>,
    /// Whether a relic never turns up for a lone hero.
    #[serde(default)]
    pub needs_friends: bool,
    /// Whether a hero who steps on the item leaves it, unless they pick it up on purpose.
    #[serde(default)]
    pub stays: bool,
}

fn default_range() -> u32 {
    1
}

impl Def for ItemDef {
    fn legend_entry(&self) -> Option<Look> {
        let mut look = self.look.to_look_with(&self.traits);
        let facts = look.item.insert(ItemFacts::default());
        let effects = self.power.iter().filter(|power| power.range == 0).flat_map(|power| &power.effects);
        facts.heals = effects
            .map(|effect| if let Effect::Heal(percent) = effect { *percent } else { 0 })
            .fold(0, u32::saturating_add);
        facts.group = self.group;
        facts.stays = self.stays;
        facts.aim = self.power.as_ref().map(Power::aim);
        facts.thrown = self.thrown.as_ref().map(Power::aim);
        facts.damage = self.damage;
        facts.range = self.damage.map_or(0, |_| self.range);
        facts.armour = self.traits.armour;
        self.power.iter().for_each(|power| effect_descriptions::add_power(&mut look, Occasion::Used, power));
        self.thrown
            .iter()
            .for_each(|power| effect_descriptions::add_power(&mut look, Occasion::Thrown, power));
        Some(look)
    }

    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        let message = match self.group {
            ItemGroup::Weapon if self.damage.is_none() => "a weapon needs `damage`",
            ItemGroup::Wand if self.charges.is_none_or(|charges| charges == 0) => "a wand needs `charges`",
            ItemGroup::Potion | ItemGroup::Scroll
                if !self.known && self.power.as_ref().is_some_and(|p| p.range > 0) =>
            {
                "what is not yet identified cannot be aimed; give its power no `range`, or say `known = true`"
            }
            ItemGroup::Relic if self.power.is_some() || self.thrown.is_some() => {
                "a relic works by its `traits` while it is carried, and has no `power` or `thrown`"
            }
            ItemGroup::Relic => return require_no_lasting_flags(&self.traits, context),
            _ if self.needs_friends => "only a relic can have `needs_friends`",
            group if !group.is_gear() && self.power.is_none() && self.thrown.is_none() => {
                "it needs a `power` or `thrown`"
            }
            _ => return Ok(()),
        };
        Err(context.error(message))
    }
}

/// How an unidentified potion or scroll looks. Each run assigns disguises to items at random.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Disguise {
    pub look: Appearance,
    pub group: ItemGroup,
}

impl Def for Disguise {
    fn legend_entry(&self) -> Option<Look> {
        let mut look = self.look.to_look();
        let facts = look.item.insert(ItemFacts::default());
        (facts.group, facts.unknown) = (self.group, true);
        facts.aim = Some(Power::default().aim());
        facts.thrown = (self.group == ItemGroup::Potion).then(|| Power::empty_throw().aim());
        Some(look)
    }
}

use protocol::{ChoiceFacts, Occasion};

use super::*;
use crate::rules::effects::Effect;

/// An object on the map that cannot be picked up: a corpse, a shrine, a chest, or one choice of an event.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PropDef {
    pub look: Appearance,
    #[serde(default)]
    pub on_use: Vec<Effect>,
    /// Applied to a friend whom the user picks. Without a friend in sight, the prop cannot be used.
    #[serde(default)]
    pub for_friend: Vec<Effect>,
    #[serde(default)]
    pub price: Price,
    /// Using the prop replaces it with loot, of which each hero may pick one item.
    #[serde(default)]
    pub chest: bool,
    /// The depths at which the prop spawns at random, and how often.
    #[serde(default)]
    pub found: Rarity,
}

/// What using a prop costs for good. `protocol::Price` describes each field.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Price {
    pub gold: u32,
    pub embers: u32,
    pub vigour: u32,
    pub weapon: u32,
    pub armour: u32,
    pub item: Option<Ref<ItemDef>>,
}

/// A fixture that offers the whole party one choice. Each choice is a prop on the event's own cell.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct EventDef {
    pub look: Appearance,
    #[serde(default)]
    pub found: Rarity,
    pub choices: Vec<Ref<PropDef>>,
}

impl Price {
    pub(crate) fn to_wire(&self) -> protocol::Price {
        let mut wire = protocol::Price::default();
        (wire.gold, wire.embers, wire.vigour) = (self.gold, self.embers, self.vigour);
        (wire.weapon, wire.armour, wire.item) = (self.weapon, self.armour, self.item.as_deref().cloned());
        wire
    }
}

impl PropDef {
    pub(crate) fn is_usable(&self) -> bool {
        self.chest || !self.on_use.is_empty() || !self.for_friend.is_empty()
    }
}

impl Def for PropDef {
    fn legend_entry(&self) -> Option<Look> {
        let mut look = self.look.to_look();
        effect_descriptions::add_effects(&mut look, Occasion::Used, &self.on_use);
        effect_descriptions::add_effects_for_friend(&mut look, &self.for_friend);
        look.chest = self.chest;
        let mut facts = ChoiceFacts::default();
        facts.for_friend = !self.for_friend.is_empty();
        facts.price = self.price.to_wire();
        look.choice = Some(facts).filter(|facts| *facts != ChoiceFacts::default());
        Some(look)
    }
}

impl EventDef {
    /// The most choices that a menu on a small screen can describe.
    const MAX_CHOICES: usize = 5;
}

impl Def for EventDef {
    fn legend_entry(&self) -> Option<Look> {
        Some(self.look.to_look())
    }

    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        let is_inert = |id: &&Ref<PropDef>| context.content.get(id).is_some_and(|prop| !prop.is_usable());
        let message = if !(1..=Self::MAX_CHOICES).contains(&self.choices.len()) {
            format!("an event has from 1 to {} `choices`", Self::MAX_CHOICES)
        } else if let Some(choice) = first_repeated(&self.choices) {
            format!("`choices` has `{}` twice", choice.id())
        } else if let Some(choice) = self.choices.iter().find(is_inert) {
            format!("the choice `{}` does nothing; give it `on_use`, `for_friend` or `chest`", choice.id())
        } else {
            return Ok(());
        };
        Err(context.error(message))
    }
}

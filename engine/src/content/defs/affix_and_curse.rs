use protocol::rules::is_missile_range;
use protocol::{CurseFacts, ItemGroup};

use super::*;

/// A trait that any fitting weapon or armour can carry. Its name goes before the item's, as in "thirsty axe".
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Affix {
    pub look: Appearance,
    fits: Fit,
    #[serde(default)]
    pub found: Rarity,
    /// Added to the item's price.
    #[serde(default)]
    pub price: u32,
    pub traits: Arc<Traits>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Fit {
    Weapon,
    Melee,
    Missile,
    Armour,
}

impl Affix {
    pub(crate) fn fits(&self, item: &ItemDef) -> bool {
        match self.fits {
            Fit::Weapon => item.group == ItemGroup::Weapon,
            Fit::Melee => item.group == ItemGroup::Weapon && !is_missile_range(item.range),
            Fit::Missile => item.group == ItemGroup::Weapon && is_missile_range(item.range),
            Fit::Armour => item.group == ItemGroup::Armour,
        }
    }
}

impl Def for Affix {
    fn legend_entry(&self) -> Option<Look> {
        Some(self.look.to_look_with(&self.traits))
    }

    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        require_no_lasting_flags(&self.traits, context)
    }
}

/// A bargain that lies on the floor. The hero who takes it has its traits for the rest of the run.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Curse {
    pub look: Appearance,
    gain: Arc<str>,
    price: Arc<str>,
    #[serde(default)]
    pub found: Rarity,
    /// Whether the curse never turns up for a lone hero.
    #[serde(default)]
    pub needs_friends: bool,
    pub traits: Arc<Traits>,
}

impl Def for Curse {
    fn legend_entry(&self) -> Option<Look> {
        let mut look = self.look.to_look_with(&self.traits);
        // A client that knows nothing of curses shows only `about`, so that must hold the whole bargain.
        look.about = format!("Gain: {} Price: {}", self.gain, self.price).into();
        let facts = look.curse.insert(CurseFacts::default());
        (facts.gain, facts.price) = (self.gain.clone(), self.price.clone());
        Some(look)
    }

    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        if !self.look.about.is_empty() {
            return Err(context.error("a curse is described by its `gain` and `price`; leave out `about`"));
        }
        require_no_lasting_flags(&self.traits, context)
    }
}

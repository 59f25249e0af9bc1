use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::later::or_unknown;
use crate::{Aim, Habit, Kind, Occasion, Outcome, Scene, Traits, is_default};

/// How each kind looks and what it does, so that a client needs no content of its own.
pub type Legend = BTreeMap<Kind, Arc<Look>>;

/// One entry of the legend.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Look {
    /// What to call it.
    pub name: Arc<str>,
    /// A line that says what it is, or what problem it poses.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub about: Arc<str>,
    /// One column wide.
    pub glyph: char,
    /// Stands in for a `glyph` that is not ASCII.
    #[serde(skip_serializing_if = "is_default")]
    pub ascii: Option<char>,
    /// The glyph's colour in full light.
    pub color: Rgb,
    /// Present for tiles, fire and gas.
    #[serde(skip_serializing_if = "is_default")]
    pub tile: Option<TileFacts>,
    /// Present for monsters.
    #[serde(skip_serializing_if = "is_default")]
    pub monster: Option<MonsterFacts>,
    /// Present for items.
    #[serde(skip_serializing_if = "is_default")]
    pub item: Option<ItemFacts>,
    /// Present for abilities.
    #[serde(skip_serializing_if = "is_default")]
    pub ability: Option<AbilityFacts>,
    /// Present for classes, which are all in the legend from the start.
    #[serde(skip_serializing_if = "is_default")]
    pub class: Option<ClassFacts>,
    /// Present for scenes.
    #[serde(skip_serializing_if = "is_default")]
    pub scene: Option<Scene>,
    /// How many cells around it are lit, in its own colour.
    #[serde(skip_serializing_if = "is_default")]
    pub light: u32,
    /// What it adds to whoever is of it, has it or wears it.
    #[serde(skip_serializing_if = "is_default")]
    pub traits: Traits,
    /// What it does, and when.
    #[serde(skip_serializing_if = "is_default")]
    pub outcomes: Vec<Outcome>,
}

impl Look {
    /// What it does on one occasion.
    pub fn on(&self, occasion: Occasion) -> impl Iterator<Item = &Outcome> + Clone {
        self.outcomes.iter().filter(move |outcome| outcome.when == occasion)
    }
}

/// What a kind of tile does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct TileFacts {
    /// Whether it can be stepped on.
    pub walkable: bool,
    /// Whether sight passes through it.
    pub transparent: bool,
    /// Whether it leads to the next floor.
    #[serde(skip_serializing_if = "is_default")]
    pub stairs: bool,
    /// The colour behind the glyph in full light.
    pub background: Rgb,
    /// The glyph's colour when it is out of sight.
    pub remembered: Rgb,
    /// Whether entering it, or staying on it, hurts.
    #[serde(skip_serializing_if = "is_default")]
    pub harmful: bool,
    /// Whether walking into it does something, though it cannot be stepped on.
    #[serde(skip_serializing_if = "is_default")]
    pub usable: bool,
    /// Whether walking into it spends one of the party's keys to open it.
    #[serde(skip_serializing_if = "is_default")]
    pub locked: bool,
    /// Whether a hero who steps onto it slides on.
    #[serde(skip_serializing_if = "is_default")]
    pub slippery: bool,
}

/// How a kind of monster fights.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct MonsterFacts {
    /// The least and the most damage of a hit.
    pub damage: (u32, u32),
    /// Its chance to hit, in percent.
    pub accuracy: u32,
    /// Taken off each hit on it, down to half of it.
    pub armour: u32,
    /// Energy gained in a round; 100 is normal.
    pub speed: u32,
    /// Whether the party must beat it to go on.
    #[serde(skip_serializing_if = "is_default")]
    pub boss: bool,
    /// Whether `give` sells to it.
    #[serde(skip_serializing_if = "is_default")]
    pub buys: bool,
    /// How it differs from a monster that walks up and hits.
    #[serde(skip_serializing_if = "is_default")]
    pub habits: Vec<Habit>,
}

/// What a kind of item does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct ItemFacts {
    /// The share of full health that using it restores, in percent.
    #[serde(skip_serializing_if = "is_default")]
    pub heals: u32,
    /// What sort of thing it is.
    #[serde(deserialize_with = "or_unknown")]
    pub group: ItemGroup,
    /// How it is aimed, if using it does something. With a range, that takes `use_at`.
    #[serde(skip_serializing_if = "is_default")]
    pub aim: Option<Aim>,
    /// How it is aimed, if `throw` does something.
    #[serde(skip_serializing_if = "is_default")]
    pub thrown: Option<Aim>,
    /// For a weapon: the least and the most damage of a hit.
    #[serde(skip_serializing_if = "is_default")]
    pub damage: Option<(u32, u32)>,
    /// For a weapon: how far it reaches.
    #[serde(skip_serializing_if = "is_default")]
    pub range: u32,
    /// Taken off each hit while it is worn.
    #[serde(skip_serializing_if = "is_default")]
    pub armour: i32,
    /// The party does not yet know what it is.
    #[serde(skip_serializing_if = "is_default")]
    pub unknown: bool,
}

/// A sort of item. `use` wields or wears the first three, or takes them off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is its name")]
pub enum ItemGroup {
    Weapon,
    Armour,
    Charm,
    Potion,
    Scroll,
    Wand,
    Missile,
    /// Gold, keys and the like, which go to the party when picked up.
    #[default]
    Treasure,
    /// A sort from a later version.
    #[serde(skip_deserializing)]
    Unknown,
}

impl ItemGroup {
    /// Whether a hero wields or wears one such item at a time.
    pub fn is_gear(self) -> bool {
        matches!(self, Self::Weapon | Self::Armour | Self::Charm)
    }
}

/// How an ability is used.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct AbilityFacts {
    /// In sparks.
    pub cost: u32,
    /// How it is aimed.
    pub aim: Aim,
}

/// What a class starts with.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct ClassFacts {
    /// Hit points at the first level.
    pub hp: u32,
    /// Hit points that each further level adds.
    pub hp_per_level: u32,
    /// Keys in the legend.
    pub abilities: Vec<Kind>,
}

/// A colour. On the wire it is `"#rrggbb"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct Rgb(pub u8, pub u8, pub u8);

impl TryFrom<String> for Rgb {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|hex| hex.len() == 6 && !hex.starts_with('+'));
        let value = digits.and_then(|hex| u32::from_str_radix(hex, 16).ok());
        let [_, red, green, blue] =
            value.ok_or(format!("{text:?} is not a colour like \"#e0a040\""))?.to_be_bytes();
        Ok(Self(red, green, blue))
    }
}

impl From<Rgb> for String {
    fn from(Rgb(red, green, blue): Rgb) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Habit, Occasion, Outcome, Scene, Traits};
use crate::geometry::Aim;
use crate::id::Kind;
use crate::serde_fields::{has_unknown, is_default, or_unknown};

/// How each kind looks and what it does, so that a client needs no content of its own.
pub type Legend = BTreeMap<Kind, Arc<Look>>;

/// One entry of the legend.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Look {
    /// The display name.
    pub name: Arc<str>,
    /// A one-line description.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub about: Arc<str>,
    /// The character to draw, one column wide.
    pub glyph: char,
    /// A fallback for a `glyph` that is not ASCII.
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
    /// The radius of the light that this kind gives off, in its own `color`.
    #[serde(skip_serializing_if = "is_default")]
    pub light: u32,
    /// The traits that this class, breed, perk, status or gear gives.
    #[serde(skip_serializing_if = "is_default")]
    pub traits: Traits,
    /// The effects of this kind, and what triggers each.
    #[serde(skip_serializing_if = "is_default")]
    pub outcomes: Vec<Outcome>,
}

impl Look {
    /// The outcomes that an occasion triggers.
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
    /// Whether the tile can be stepped on.
    pub walkable: bool,
    /// Whether sight passes through the tile.
    pub transparent: bool,
    /// Whether the tile leads to the next floor.
    #[serde(skip_serializing_if = "is_default")]
    pub stairs: bool,
    /// The colour behind the glyph in full light.
    pub background: Rgb,
    /// The glyph's colour when it is out of sight.
    pub remembered: Rgb,
    /// Whether entering the tile, or staying on it, hurts.
    #[serde(skip_serializing_if = "is_default")]
    pub harmful: bool,
    /// Whether the tile is solid but does something when a hero walks into it.
    #[serde(skip_serializing_if = "is_default")]
    pub usable: bool,
    /// Whether walking into the tile opens it with one of the party's keys.
    #[serde(skip_serializing_if = "is_default")]
    pub locked: bool,
    /// Whether a hero who steps onto the tile slides further.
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
    /// The chance to hit, in percent.
    pub accuracy: u32,
    /// Subtracted from each hit's damage, but never more than half of it.
    pub armour: u32,
    /// Energy gained in a round; 100 is normal.
    pub speed: u32,
    /// Whether the party must kill this monster to leave the floor.
    #[serde(skip_serializing_if = "is_default")]
    pub boss: bool,
    /// Whether the monster buys items, through `give`.
    #[serde(skip_serializing_if = "is_default")]
    pub buys: bool,
    /// How the monster differs from one that only approaches and attacks.
    #[serde(skip_serializing_if = "is_default")]
    pub habits: Vec<Habit>,
}

/// What a kind of item does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct ItemFacts {
    /// The percentage of full health that using the item restores.
    #[serde(skip_serializing_if = "is_default")]
    pub heals: u32,
    /// The item's category.
    #[serde(deserialize_with = "or_unknown")]
    pub group: ItemGroup,
    /// How using the item is aimed, if it can be used. An aim with a range needs `use_at`.
    #[serde(skip_serializing_if = "is_default")]
    pub aim: Option<Aim>,
    /// How throwing the item is aimed, if it can be thrown.
    #[serde(skip_serializing_if = "is_default")]
    pub thrown: Option<Aim>,
    /// For a weapon: the least and the most damage of a hit.
    #[serde(skip_serializing_if = "is_default")]
    pub damage: Option<(u32, u32)>,
    /// For a weapon: its range.
    #[serde(skip_serializing_if = "is_default")]
    pub range: u32,
    /// The armour that the item gives while worn.
    #[serde(skip_serializing_if = "is_default")]
    pub armour: i32,
    /// Whether the item is still unidentified.
    #[serde(skip_serializing_if = "is_default")]
    pub unknown: bool,
}

/// A category of item. `use` equips or unequips a weapon, an armour or a charm.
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
    /// A category from a later version.
    #[serde(skip_deserializing)]
    Unknown,
}

has_unknown!(ItemGroup);

impl ItemGroup {
    /// Whether items of this category are equipped, one at a time.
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
    /// The cost in sparks.
    pub cost: u32,
    /// How the ability is aimed.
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
    /// The legend keys of the starting abilities.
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

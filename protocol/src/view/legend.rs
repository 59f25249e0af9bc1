use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{CurseFacts, DifficultyFacts, Habit, Occasion, Outcome, RungFacts, Scene, Traits};
use crate::geometry::Aim;
use crate::id_and_kind::Kind;
use crate::serde_field_attrs::{has_unknown, is_default, or_unknown};

/// Describes each kind of tile, monster, item and so on, so that a client needs no game data of its own.
pub type Legend = BTreeMap<Kind, Arc<Look>>;

/// One entry of the legend: the appearance and behaviour of one kind of tile, monster, item and so on.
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
    /// The character to draw on ASCII-only terminals, if the usual glyph is not ASCII.
    #[serde(skip_serializing_if = "is_default")]
    pub ascii: Option<char>,
    /// The glyph's colour in full light.
    pub color: Rgb,
    /// Terrain properties, if this entry describes a tile, a fire or a gas.
    #[serde(skip_serializing_if = "is_default")]
    pub tile: Option<TileFacts>,
    /// Combat properties, if this entry describes a monster.
    #[serde(skip_serializing_if = "is_default")]
    pub monster: Option<MonsterFacts>,
    /// Item properties, if this entry describes an item.
    #[serde(skip_serializing_if = "is_default")]
    pub item: Option<ItemFacts>,
    /// The cost and aim, if this entry describes an ability.
    #[serde(skip_serializing_if = "is_default")]
    pub ability: Option<AbilityFacts>,
    /// Starting stats, if this entry describes a class. Every class is in the legend from the start of a run.
    #[serde(skip_serializing_if = "is_default")]
    pub class: Option<ClassFacts>,
    /// What an elite gains besides `traits`, if this entry describes an elite trait.
    #[serde(skip_serializing_if = "is_default")]
    pub elite: Option<EliteFacts>,
    /// What changes on the floor, if this entry describes a floor's mood.
    #[serde(skip_serializing_if = "is_default")]
    pub floor_mood: Option<FloorMoodFacts>,
    /// What using the prop takes, if this entry describes a prop that has a price or needs a friend.
    #[serde(skip_serializing_if = "is_default")]
    pub choice: Option<ChoiceFacts>,
    /// Whether this entry describes a subclass. A hero learns one as they would a perk.
    #[serde(skip_serializing_if = "is_default")]
    pub subclass: bool,
    /// Whether this is a prop that opens, and gives each hero a pick.
    #[serde(skip_serializing_if = "is_default")]
    pub chest: bool,
    /// The two sides of the bargain, if this entry describes a curse.
    #[serde(skip_serializing_if = "is_default")]
    pub curse: Option<CurseFacts>,
    /// The rung's place and reach, if this entry describes a rung of the ladder.
    #[serde(skip_serializing_if = "is_default")]
    pub rung: Option<RungFacts>,
    /// How it counts, if this entry describes a difficulty that a content pack has added.
    #[serde(skip_serializing_if = "is_default")]
    pub difficulty: Option<DifficultyFacts>,
    /// The script to play, if this entry describes a story scene.
    #[serde(skip_serializing_if = "is_default")]
    pub scene: Option<Scene>,
    /// The radius of the light that this thing gives off. The light has the same colour as the glyph.
    #[serde(skip_serializing_if = "is_default")]
    pub light: u32,
    /// The traits that this class, breed, perk, status or gear gives.
    #[serde(skip_serializing_if = "is_default")]
    pub traits: Traits,
    /// The effects that this item, ability, tile, perk or status causes, each with its trigger.
    #[serde(skip_serializing_if = "is_default")]
    pub outcomes: Vec<Outcome>,
}

impl Look {
    /// This entry's effects that have the given trigger.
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
    /// Whether the tile hides a secret room, and opens when a hero walks into it.
    #[serde(skip_serializing_if = "is_default")]
    pub secret: bool,
    /// Whether a hero who steps onto the tile slides further.
    #[serde(skip_serializing_if = "is_default")]
    pub slippery: bool,
    /// Whether the tile is a post: a place in a puzzle that one hero holds, by standing on it or, if it is
    /// solid, next to it.
    #[serde(skip_serializing_if = "is_default")]
    pub post: bool,
    /// Whether the tile is a post that does not count until a hero has walked into it.
    #[serde(skip_serializing_if = "is_default")]
    pub idle: bool,
    /// If not 0, the tile is solid, and changes when this many heroes each hold a post.
    #[serde(skip_serializing_if = "is_default")]
    pub posts_wanted: u32,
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
    /// How often the monster acts: 100 is once a round, and 200 is twice.
    pub speed: u32,
    /// Whether the party must kill this monster to leave the floor.
    #[serde(skip_serializing_if = "is_default")]
    pub boss: bool,
    /// Whether the monster is a merchant. A hero sells it an item with the `give` action.
    #[serde(skip_serializing_if = "is_default")]
    pub buys: bool,
    /// The monster's special ways of fighting, beyond just approaching and attacking.
    #[serde(skip_serializing_if = "is_default")]
    pub habits: Vec<Habit>,
    /// A boss's phases, in order. A monster's `phase` is an index into this list.
    #[serde(skip_serializing_if = "is_default")]
    pub phases: Vec<PhaseFacts>,
}

/// One phase of a boss fight.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct PhaseFacts {
    /// Added to the boss's own traits while the phase lasts.
    #[serde(skip_serializing_if = "is_default")]
    pub traits: Traits,
}

/// An elite trait, which any monster can carry.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct EliteFacts {
    /// Added to the monster's own habits.
    #[serde(skip_serializing_if = "is_default")]
    pub habits: Vec<Habit>,
}

/// What a mood changes on its floor.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct FloorMoodFacts {
    /// Whether heroes and their allies have the entry's `traits` and `outcomes`.
    #[serde(skip_serializing_if = "is_default")]
    pub affects_party: bool,
    /// Whether foes have them.
    #[serde(skip_serializing_if = "is_default")]
    pub affects_foes: bool,
    /// How far everyone sees, if that is less than usual.
    #[serde(skip_serializing_if = "is_default")]
    pub sight: Option<u32>,
}

/// What a hero needs in order to use a prop.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct ChoiceFacts {
    /// What the user, or the party, gives up.
    #[serde(skip_serializing_if = "is_default")]
    pub price: Price,
    /// Whether a standing friend in sight gains something. `use_at` names the friend, and `use` takes the
    /// nearest.
    #[serde(skip_serializing_if = "is_default")]
    pub for_friend: bool,
}

/// What using a prop costs, for good. It cannot be used unless all of this can be paid.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Price {
    /// The party's gold.
    #[serde(skip_serializing_if = "is_default")]
    pub gold: u32,
    /// The party's embers.
    #[serde(skip_serializing_if = "is_default")]
    pub embers: u32,
    /// Points of the user's full health.
    #[serde(skip_serializing_if = "is_default")]
    pub vigour: u32,
    /// Points of enchantment from the user's weapon.
    #[serde(skip_serializing_if = "is_default")]
    pub weapon: u32,
    /// Points of enchantment from the user's armour.
    #[serde(skip_serializing_if = "is_default")]
    pub armour: u32,
    /// The legend key of an item from the user's pack.
    #[serde(skip_serializing_if = "is_default")]
    pub item: Option<Kind>,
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
    /// The range and shape of a usable item's effect. An item with a range needs the `use_at` action.
    #[serde(skip_serializing_if = "is_default")]
    pub aim: Option<Aim>,
    /// The range and shape of a throw, if the item can be thrown.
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
    /// Whether the item stays where it lies when a hero steps on it, as a part of a puzzle does.
    #[serde(skip_serializing_if = "is_default")]
    pub stays: bool,
}

/// A category of item. Weapons, armour and charms are equipped and unequipped with the `use` action.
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
    /// Works for the hero who carries it, with no `use`. A run has one of each at most.
    Relic,
    /// Gold, keys and the like. When picked up, they belong to the whole party.
    #[default]
    Treasure,
    /// A category from a later protocol version.
    #[serde(skip_deserializing)]
    Unknown,
}

has_unknown!(ItemGroup);

impl ItemGroup {
    /// Whether items of this category can be equipped. A hero can equip one item of each such category.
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
    /// The ability's cost in sparks, which are the game's mana.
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
    /// The legend keys of the subclasses. Their entries are sent at the hearth, or when they are offered.
    #[serde(skip_serializing_if = "is_default")]
    pub subclasses: Vec<Kind>,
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

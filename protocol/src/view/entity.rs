use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::geometry::Pos;
use crate::id_and_kind::{Id, Kind};
use crate::serde_field_attrs::{has_unknown, is_default, or_unknown};

/// A hero, monster, item or prop. When any of its fields changes, a diff resends the whole entity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Entity {
    /// A hero. Heroes are always listed, even out of sight.
    Hero(Hero),
    /// A monster, listed while it is in sight.
    Monster(Monster),
    /// An item, listed once it has been seen.
    Item(Item),
    /// A fixed object such as a corpse, a shrine or a chest, listed once it has been seen.
    Prop(Prop),
    /// An entity from a later protocol version. Views omit it.
    #[serde(other)]
    Unknown,
}

impl Entity {
    /// The entity's id, or 0 for [`Entity::Unknown`].
    #[inline]
    pub fn id(&self) -> Id {
        match self {
            Self::Hero(Hero { id, .. })
            | Self::Monster(Monster { id, .. })
            | Self::Item(Item { id, .. })
            | Self::Prop(Prop { id, .. }) => *id,
            Self::Unknown => Id(0),
        }
    }

    /// The display name.
    pub fn name(&self) -> &str {
        match self {
            Self::Hero(Hero { name, .. })
            | Self::Monster(Monster { name, .. })
            | Self::Item(Item { name, .. })
            | Self::Prop(Prop { name, .. }) => name,
            Self::Unknown => "something",
        }
    }

    /// The entity's key in the legend. `None` for a hero.
    #[inline]
    pub fn look(&self) -> Option<&Kind> {
        match self {
            Self::Monster(Monster { look, .. })
            | Self::Item(Item { look, .. })
            | Self::Prop(Prop { look, .. }) => Some(look),
            Self::Hero(_) | Self::Unknown => None,
        }
    }

    /// The entity's cell. `None` for a carried item or a hero who is away.
    #[inline]
    pub fn pos(&self) -> Option<Pos> {
        match self {
            Self::Hero(hero) => (hero.state != HeroState::Away).then(|| hero.pos()),
            Self::Monster(monster) => Some(monster.pos()),
            Self::Item(item) => item.pos(),
            Self::Prop(prop) => Some(Pos::new(prop.x, prop.y)),
            Self::Unknown => None,
        }
    }

    /// The entity as a hero, if it is one.
    #[inline]
    pub fn as_hero(&self) -> Option<&Hero> {
        if let Self::Hero(hero) = self { Some(hero) } else { None }
    }

    /// The entity as a monster, if it is one.
    #[inline]
    pub fn as_monster(&self) -> Option<&Monster> {
        if let Self::Monster(monster) = self { Some(monster) } else { None }
    }

    /// The entity as an item, if it is one.
    #[inline]
    pub fn as_item(&self) -> Option<&Item> {
        if let Self::Item(item) = self { Some(item) } else { None }
    }
}

/// A player's character.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Hero {
    /// The hero's id.
    pub id: Id,
    /// The player's name.
    pub name: Arc<str>,
    /// The hero's column, or their last one while away.
    pub x: i16,
    /// The hero's row, or their last one while away.
    pub y: i16,
    /// Hit points left.
    pub hp: u32,
    /// Hit points at full health.
    pub max_hp: u32,
    /// Whether the hero is standing, down or away.
    pub state: HeroState,
    /// Whether the hero can act now, without waiting for friends.
    pub ready: bool,
    /// The sequence number of the hero's last completed act.
    pub last_seq: u64,
    /// A number from 0 to 7 that no other hero has. Clients use it to pick a colour.
    #[serde(skip_serializing_if = "is_default")]
    pub seat: u8,
    /// Whether a monster is hunting or fighting the hero.
    #[serde(skip_serializing_if = "is_default")]
    pub danger: bool,
    /// Identifies the fight that the hero shares with friends, if any. It is the lowest hero id in the fight.
    #[serde(skip_serializing_if = "is_default")]
    pub fight: Option<Id>,
    /// How many wounds the hero has. Each of the first four lowers their maximum hit points.
    #[serde(skip_serializing_if = "is_default")]
    pub wounds: u32,
    /// A bonus, in percent, that servers of release 0.1.0 gave to a hero who was often downed. Now always 0.
    #[serde(skip_serializing_if = "is_default")]
    pub grit: u32,
    /// Sparks pay for abilities, and are regained from kills, levels, shrines and stairs.
    #[serde(skip_serializing_if = "is_default")]
    pub sparks: u32,
    /// The most sparks that the hero can hold.
    #[serde(skip_serializing_if = "is_default")]
    pub max_sparks: u32,
    /// The hero's current status effects.
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: Vec<Condition>,
}

impl Hero {
    /// The hero's cell, or their last one while away.
    #[inline]
    pub fn pos(&self) -> Pos {
        Pos::new(self.x, self.y)
    }
}

/// Whether a hero is standing, down or away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HeroState {
    /// On the map and able to act.
    #[default]
    Standing,
    /// On the map at 0 hit points, until a friend revives the hero.
    Down,
    /// Off the map. The hero cannot be hurt, and friends do not wait for them to act.
    Away,
    /// A state from a later protocol version.
    #[serde(other)]
    Unknown,
}

/// A creature that the server plays.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Monster {
    /// The monster's id.
    pub id: Id,
    /// The display name.
    pub name: Arc<str>,
    /// The monster's key in the legend.
    pub look: Kind,
    /// The monster's column.
    pub x: i16,
    /// The monster's row.
    pub y: i16,
    /// Hit points left.
    pub hp: u32,
    /// Hit points at full health.
    pub max_hp: u32,
    /// What the monster is doing.
    pub mood: Mood,
    /// The hero that the monster is hunting.
    #[serde(skip_serializing_if = "is_default")]
    pub after: Option<Id>,
    /// Whose side the monster is on.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "or_unknown")]
    pub team: Team,
    /// The hero that the monster follows, if it is an ally.
    #[serde(skip_serializing_if = "is_default")]
    pub owner: Option<Id>,
    /// A boss's current phase, as an index into the `phases` of its legend entry. Absent until the first
    /// phase begins.
    #[serde(skip_serializing_if = "is_default")]
    pub phase: Option<u32>,
    /// The legend key of the monster's elite trait, whose traits and habits add to its own.
    #[serde(skip_serializing_if = "is_default")]
    pub elite: Option<Kind>,
    /// The monster's current status effects.
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: Vec<Condition>,
}

impl Monster {
    /// The monster's cell.
    #[inline]
    pub fn pos(&self) -> Pos {
        Pos::new(self.x, self.y)
    }
}

/// What a monster is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mood {
    /// Asleep. The monster may wake whenever a hero acts within its sight.
    Asleep,
    /// Chasing a target.
    Hunting,
    /// Awake with no target. An unrecognised mood from a later protocol version is also read as this one.
    #[default]
    #[serde(other)]
    Wandering,
}

/// Whose side a monster is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Team {
    /// Hostile to the party.
    #[default]
    Foe,
    /// On the party's side. Walking into an ally swaps places.
    Ally,
    /// On no side. Walking into the creature talks to it, and it may buy items.
    Neutral,
    /// A prisoner, who becomes an ally when a hero walks into it.
    Captive,
    /// A side from a later protocol version.
    #[serde(skip_deserializing)]
    Unknown,
}

has_unknown!(Team);

/// A status effect on a hero or a monster.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Condition {
    /// The status's key in the legend.
    pub look: Kind,
    /// How many more of the affected creature's own rounds the status lasts.
    pub rounds: u32,
}

/// Something that can be carried.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Item {
    /// The item's id.
    pub id: Id,
    /// The display name.
    pub name: Arc<str>,
    /// The item's key in the legend.
    pub look: Kind,
    /// The item's column, while it is on the floor.
    #[serde(skip_serializing_if = "is_default")]
    pub x: Option<i16>,
    /// The item's row, while it is on the floor.
    #[serde(skip_serializing_if = "is_default")]
    pub y: Option<i16>,
    /// The creature that carries the item.
    #[serde(skip_serializing_if = "is_default")]
    pub holder: Option<Id>,
    /// Whether the item is wielded or worn. A relic always is, while a hero carries it.
    #[serde(skip_serializing_if = "is_default")]
    pub worn: bool,
    /// The enchantment, which improves a weapon's damage or an armour's protection.
    #[serde(skip_serializing_if = "is_default")]
    pub plus: u32,
    /// The legend key of a weapon's or an armour's affix, whose traits and outcomes add to the item's own.
    #[serde(skip_serializing_if = "is_default")]
    pub affix: Option<Kind>,
    /// Uses left in a wand.
    #[serde(skip_serializing_if = "is_default")]
    pub charges: Option<u32>,
    /// The gold that picking the item up costs.
    #[serde(skip_serializing_if = "is_default")]
    pub price: Option<u32>,
    /// What a merchant in the party's sight would pay, if the item is carried and identified.
    #[serde(skip_serializing_if = "is_default")]
    pub resale: Option<u32>,
    /// The heroes who already took their one item from this item's chest or boss. Absent for ordinary loot.
    #[serde(skip_serializing_if = "is_default")]
    pub picked_by: Option<Vec<Id>>,
    /// Whether the item cannot leave its hero's pack, as starting equipment cannot.
    #[serde(skip_serializing_if = "is_default")]
    pub keepsake: bool,
}

impl Item {
    /// The item's cell, while it is on the floor.
    #[inline]
    pub fn pos(&self) -> Option<Pos> {
        Some(Pos::new(self.x?, self.y?))
    }
}

/// Something that stays where it is and blocks nothing, such as a corpse.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Prop {
    /// The prop's id.
    pub id: Id,
    /// The display name.
    pub name: Arc<str>,
    /// The prop's key in the legend.
    pub look: Kind,
    /// The prop's column.
    pub x: i16,
    /// The prop's row.
    pub y: i16,
    /// For a shrine, a chest or a curse, lists the heroes who can no longer use it. Absent for all other props.
    #[serde(skip_serializing_if = "is_default")]
    pub used_by: Option<Vec<Id>>,
    /// If the prop is one of an event's choices, the event's own prop, which is on the same cell. Using one
    /// choice removes them all.
    #[serde(skip_serializing_if = "is_default")]
    pub choice_of: Option<Id>,
}

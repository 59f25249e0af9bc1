use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::later::or_unknown;
use crate::{Id, Kind, Pos, is_default};

/// Something in the view other than a tile. A diff replaces it in one piece.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Entity {
    /// Always listed, wherever they are.
    Hero(Hero),
    /// Listed while in sight.
    Monster(Monster),
    /// Listed once seen.
    Item(Item),
    /// Listed once seen.
    Prop(Prop),
    /// An entity from a later version. A view leaves it out.
    #[serde(other)]
    Unknown,
}

impl Entity {
    /// Its id; 0, which nothing has, for an unknown one.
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

    /// What to call it.
    pub fn name(&self) -> &str {
        match self {
            Self::Hero(Hero { name, .. })
            | Self::Monster(Monster { name, .. })
            | Self::Item(Item { name, .. })
            | Self::Prop(Prop { name, .. }) => name,
            Self::Unknown => "something",
        }
    }

    /// Its key in the legend.
    #[inline]
    pub fn look(&self) -> Option<&Kind> {
        match self {
            Self::Monster(Monster { look, .. })
            | Self::Item(Item { look, .. })
            | Self::Prop(Prop { look, .. }) => Some(look),
            Self::Hero(_) | Self::Unknown => None,
        }
    }

    /// Its cell. A carried item and a hero who is away have none.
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

    /// The hero that it is, if it is one.
    #[inline]
    pub fn as_hero(&self) -> Option<&Hero> {
        if let Self::Hero(hero) = self { Some(hero) } else { None }
    }

    /// The monster that it is, if it is one.
    #[inline]
    pub fn as_monster(&self) -> Option<&Monster> {
        if let Self::Monster(monster) = self { Some(monster) } else { None }
    }

    /// The item that it is, if it is one.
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
    /// Its id.
    pub id: Id,
    /// The player's name.
    pub name: Arc<str>,
    /// Its column; while away, the last one.
    pub x: i16,
    /// Its row; while away, the last one.
    pub y: i16,
    /// Hit points left.
    pub hp: u32,
    /// Hit points when whole.
    pub max_hp: u32,
    /// Whether they take part in time.
    pub state: HeroState,
    /// Whether an action of theirs would resolve at once.
    pub ready: bool,
    /// The `seq` of their last act that was done.
    pub last_seq: u64,
    /// From 0 to 7, and no other hero has it. Clients pick a colour by it.
    #[serde(skip_serializing_if = "is_default")]
    pub seat: u8,
    /// Whether some monster is dealing with them.
    #[serde(skip_serializing_if = "is_default")]
    pub danger: bool,
    /// While they share rounds with friends: the lowest id among them all.
    #[serde(skip_serializing_if = "is_default")]
    pub fight: Option<Id>,
    /// Each lowers `max_hp` until the stairs.
    #[serde(skip_serializing_if = "is_default")]
    pub wounds: u32,
    /// For one who keeps falling: how much more damage they deal, in percent. What they take is divided to match.
    #[serde(skip_serializing_if = "is_default")]
    pub grit: u32,
    /// Spent on abilities, and won back by kills, levels, shrines and stairs.
    #[serde(skip_serializing_if = "is_default")]
    pub sparks: u32,
    /// The most sparks that they can hold.
    #[serde(skip_serializing_if = "is_default")]
    pub max_sparks: u32,
    /// What ails or aids it just now.
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: Vec<Condition>,
}

impl Hero {
    /// Its cell; while away, the last one.
    #[inline]
    pub fn pos(&self) -> Pos {
        Pos::new(self.x, self.y)
    }
}

/// Whether a hero takes part in time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HeroState {
    /// On the map and able to act.
    #[default]
    Standing,
    /// On the map at 0 hit points, until lifted.
    Down,
    /// Off the map, safe, and not waited for.
    Away,
    /// A state from a later version.
    #[serde(other)]
    Unknown,
}

/// A creature that the server plays.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Monster {
    /// Its id.
    pub id: Id,
    /// What to call it.
    pub name: Arc<str>,
    /// Its key in the legend.
    pub look: Kind,
    /// Its column.
    pub x: i16,
    /// Its row.
    pub y: i16,
    /// Hit points left.
    pub hp: u32,
    /// Hit points when whole.
    pub max_hp: u32,
    /// What it is doing.
    pub mood: Mood,
    /// The hero that it is after.
    #[serde(skip_serializing_if = "is_default")]
    pub after: Option<Id>,
    /// Whose side it is on.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "or_unknown")]
    pub team: Team,
    /// The hero that it follows, if it is an ally.
    #[serde(skip_serializing_if = "is_default")]
    pub owner: Option<Id>,
    /// What ails or aids it just now.
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: Vec<Condition>,
}

impl Monster {
    /// Its cell.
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
    /// It may wake whenever a hero acts in its sight.
    Asleep,
    /// It is after someone.
    Hunting,
    /// It is awake, and after no one. Moods from later versions read as this one.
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
    /// The dungeon's.
    #[default]
    Foe,
    /// The party's. Walking into it swaps places.
    Ally,
    /// No one's. Walking into it talks, and it may buy what is handed to it.
    Neutral,
    /// Walking into it frees it, and it becomes an ally.
    Captive,
    /// A side from a later version.
    #[serde(skip_deserializing)]
    Unknown,
}

/// A status effect on a hero or a monster.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Condition {
    /// Its key in the legend.
    pub look: Kind,
    /// Its bearer's rounds until it ends.
    pub rounds: u32,
}

/// Something that can be carried.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Item {
    /// Its id.
    pub id: Id,
    /// What to call it.
    pub name: Arc<str>,
    /// Its key in the legend.
    pub look: Kind,
    /// Its column, while it lies on the floor.
    #[serde(skip_serializing_if = "is_default")]
    pub x: Option<i16>,
    /// Its row, while it lies on the floor.
    #[serde(skip_serializing_if = "is_default")]
    pub y: Option<i16>,
    /// Who carries it.
    #[serde(skip_serializing_if = "is_default")]
    pub holder: Option<Id>,
    /// Whether its holder wields or wears it.
    #[serde(skip_serializing_if = "is_default")]
    pub worn: bool,
    /// Added to a weapon's damage, or to armour.
    #[serde(skip_serializing_if = "is_default")]
    pub plus: u32,
    /// Uses left in a wand.
    #[serde(skip_serializing_if = "is_default")]
    pub charges: Option<u32>,
    /// The gold that picking it up costs.
    #[serde(skip_serializing_if = "is_default")]
    pub price: Option<u32>,
    /// What a merchant in the party's sight would pay for it, if it is carried and known.
    #[serde(skip_serializing_if = "is_default")]
    pub resale: Option<u32>,
    /// While it is one of a chest's or a boss's picks: the heroes who have had theirs.
    #[serde(skip_serializing_if = "is_default")]
    pub picked_by: Option<Vec<Id>>,
    /// It came with its hero, and never leaves their pack.
    #[serde(skip_serializing_if = "is_default")]
    pub keepsake: bool,
}

impl Item {
    /// Its cell, while it lies on the floor.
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
    /// Its id.
    pub id: Id,
    /// What to call it.
    pub name: Arc<str>,
    /// Its key in the legend.
    pub look: Kind,
    /// Its column.
    pub x: i16,
    /// Its row.
    pub y: i16,
    /// For a shrine or a chest, which `use` works on from next to it: the heroes who no longer can.
    #[serde(skip_serializing_if = "is_default")]
    pub used_by: Option<Vec<Id>>,
}

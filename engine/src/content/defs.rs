//! The shape of each entry in a content file.

use std::collections::BTreeMap;
use std::sync::Arc;

use protocol::{ItemFacts, Kind, Look, MonsterFacts, Rgb, TileFacts};
use serde::Deserialize;

use crate::time::NORMAL_SPEED;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Appearance {
    pub name: Arc<str>,
    pub glyph: char,
    pub ascii: Option<char>,
    pub color: Rgb,
    #[serde(default)]
    pub about: Arc<str>,
}

impl Appearance {
    pub(super) fn to_look(&self) -> Look {
        let mut look = Look::default();
        look.name = self.name.clone();
        look.about = self.about.clone();
        look.glyph = self.glyph;
        look.ascii = self.ascii;
        look.color = self.color;
        look
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tile {
    pub look: Appearance,
    pub background: Rgb,
    pub remembered: Rgb,
    #[serde(default)]
    pub walkable: bool,
    #[serde(default)]
    pub transparent: bool,
    #[serde(default)]
    pub stairs: bool,
    /// What it becomes when someone steps on it.
    pub trodden: Option<Kind>,
}

impl Tile {
    pub(super) fn to_look(&self) -> Look {
        let mut look = self.look.to_look();
        let facts = look.tile.insert(TileFacts::default());
        facts.walkable = self.walkable;
        facts.transparent = self.transparent;
        facts.stairs = self.stairs;
        facts.background = self.background;
        facts.remembered = self.remembered;
        look
    }
}

/// A kind of monster.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Breed {
    pub look: Appearance,
    pub hp: u32,
    pub damage: (u32, u32),
    pub accuracy: u32,
    #[serde(default)]
    pub armour: u32,
    #[serde(default = "normal_speed")]
    pub speed: u32,
    /// The chance, in percent, that it wakes when a hero acts in its sight.
    #[serde(default = "usual_alertness")]
    pub alertness: u32,
}

fn normal_speed() -> u32 {
    NORMAL_SPEED
}

fn usual_alertness() -> u32 {
    20
}

impl Breed {
    pub(super) fn to_look(&self) -> Look {
        let mut look = self.look.to_look();
        let facts = look.monster.insert(MonsterFacts::default());
        facts.damage = self.damage;
        facts.accuracy = self.accuracy;
        facts.armour = self.armour;
        facts.speed = self.speed;
        look
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ItemDef {
    pub look: Appearance,
    /// In percent of full health.
    pub heals: u32,
}

impl ItemDef {
    pub(super) fn to_look(&self) -> Look {
        let mut look = self.look.to_look();
        look.item.insert(ItemFacts::default()).heals = self.heals;
        look
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PropDef {
    pub look: Appearance,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Class {
    pub hp: u32,
    pub damage: (u32, u32),
    pub accuracy: u32,
}

/// The recipe for one floor.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stage {
    pub depth: u32,
    pub name: Arc<str>,
    /// Each with its weight.
    pub monsters: BTreeMap<Kind, u32>,
    pub per_room: (u32, u32),
    /// Each with its weight.
    pub items: BTreeMap<Kind, u32>,
    /// How many items a lone hero finds.
    pub loot: u32,
}

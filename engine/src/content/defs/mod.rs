//! The types that content entries are parsed into. `docs/content.md` explains each field.

mod balance;
mod hero_class;
mod item;
mod monster;
mod stage;
mod status;
mod story_scene;
mod tile_and_cloud;
mod vault;

use std::sync::Arc;

use protocol::{Look, Rgb};
use serde::Deserialize;

use super::{Content, Ref, effect_descriptions};
use crate::rules::traits::Traits;
use crate::toml_file::{Diagnostic, TomlFile};

pub(crate) use balance::{DifficultyDef, PracticeKit, Scaling};
pub(crate) use hero_class::{Ability, Class, Perk};
pub(crate) use item::{Disguise, ItemDef, PropDef};
pub(crate) use monster::{Breed, Phase};
pub(crate) use stage::{Generator, Patch, Stage};
pub(crate) use status::StatusDef;
pub(crate) use story_scene::SceneDef;
pub(crate) use tile_and_cloud::{CloudDef, Post, Reactions, Tile, TileLoad, TileShift};
pub(crate) use vault::Vault;

pub(super) trait Def {
    /// What clients are sent about the entry. `None` for an entry that they never see, such as a stage.
    fn legend_entry(&self) -> Option<Look> {
        None
    }

    /// Checks the rules that parsing and the check for unknown ids do not cover.
    fn validate(&self, _context: &EntryContext) -> Result<(), Diagnostic> {
        Ok(())
    }
}

pub(super) struct EntryContext<'a> {
    pub content: &'a Content,
    pub file: &'a TomlFile,
    /// The byte at which the entry's id starts in `file`.
    pub offset: usize,
}

impl EntryContext<'_> {
    pub(super) fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.file.error_at(self.offset, message)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Appearance {
    pub name: Arc<str>,
    pub glyph: char,
    pub ascii: Option<char>,
    pub color: Rgb,
    #[serde(default)]
    pub about: Arc<str>,
    /// The radius of the light around the thing, in cells.
    #[serde(default)]
    pub light: u32,
}

impl Appearance {
    fn to_look_with(&self, traits: &Traits) -> Look {
        let mut look = self.to_look();
        effect_descriptions::add_traits(&mut look, traits);
        look
    }

    fn to_look(&self) -> Look {
        let mut look = Look::default();
        look.name = self.name.clone();
        look.about = self.about.clone();
        look.glyph = self.glyph;
        look.ascii = self.ascii;
        look.color = self.color;
        look.light = self.light;
        look
    }
}

/// The depths at which an entry spawns at random, and its weight against the other entries there.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rarity {
    pub depths: (u32, u32),
    pub weight: u32,
}

impl Rarity {
    pub(crate) fn weight_at(self, depth: u32) -> u32 {
        if (self.depths.0..=self.depths.1).contains(&depth) { self.weight } else { 0 }
    }
}

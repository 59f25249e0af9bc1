//! The shape of each entry in a content file.

mod ground;
mod hero;
mod item;
mod monster;
mod scene;
mod stage;
mod vault;

use std::sync::Arc;

use protocol::{Look, Rgb};
use serde::Deserialize;

use super::{Content, Ref, legend};
use crate::rules::traits::Traits;
use crate::toml_file::{Diagnostic, TomlFile};

pub(crate) use ground::{CloudDef, Load, PropDef, Reactions, Shift, Tile};
pub(crate) use hero::{Ability, Class, Perk, StatusDef};
pub(crate) use item::{Disguise, ItemDef};
pub(crate) use monster::{Breed, Phase};
pub(crate) use scene::SceneDef;
pub(crate) use stage::{Generator, Patch, Stage};
pub(crate) use vault::Vault;

pub(super) trait Def {
    /// Its entry in the legend, if the party can meet it.
    fn look(&self) -> Option<Look>;

    /// Finds what its types and ids alone do not rule out. The entry starts at byte `at`.
    fn check(&self, _content: &Content, _document: &TomlFile, _at: usize) -> Result<(), Diagnostic> {
        Ok(())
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
    /// How many cells around it are lit.
    #[serde(default)]
    pub light: u32,
}

impl Appearance {
    fn with_traits(&self, traits: &Traits) -> Look {
        let mut look = self.to_look();
        legend::tell_traits(&mut look, traits);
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

/// The floors on which something turns up by chance, and how often beside the others there.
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

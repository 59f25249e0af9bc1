//! Tiles, monsters, items, classes and stages, as data.

mod defs;
mod load;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use defs::{Breed, Class, ItemDef, PropDef, Stage, Tile};
use protocol::{Kind, Legend};

use crate::document::Document;

pub(crate) type Table<T> = BTreeMap<Kind, Arc<T>>;

/// Everything that a game is made of. It is checked when loaded, so every id in it leads somewhere.
#[derive(Debug, Default)]
pub struct Content {
    pub(crate) tiles: Table<Tile>,
    pub(crate) breeds: Table<Breed>,
    pub(crate) items: Table<ItemDef>,
    pub(crate) props: Table<PropDef>,
    pub(crate) classes: Table<Class>,
    pub(crate) stages: Table<Stage>,
    /// The legend's entry for each tile, monster, item and prop.
    pub(crate) looks: Legend,
}

macro_rules! embed {
    ($($file:literal),* $(,)?) => { [$(Document::new($file, include_str!(concat!("../../content/", $file)))),*] };
}

impl Content {
    /// The content that is embedded in the binary.
    pub fn built_in() -> Arc<Self> {
        let files = embed!["tiles.toml", "monsters.toml", "items.toml", "heroes.toml", "stages.toml"];
        Arc::new(load::load(&files).expect("the built-in content is sound"))
    }

    pub(crate) fn stage(&self, depth: u32) -> Option<&Arc<Stage>> {
        self.stages.values().find(|stage| stage.depth == depth)
    }
}

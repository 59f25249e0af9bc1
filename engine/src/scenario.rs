//! One drawn floor, for custom levels, puzzles, bug reports and tests.

use serde::Deserialize;
use toml::Spanned;

use crate::content::Content;
use crate::document::{Document, Mistake};
use crate::drawing::{self, Hp, Symbols};
use crate::floor::Floor;

/// A checked scenario, from which any number of games can start.
#[derive(Debug)]
pub struct Scenario {
    pub(crate) floor: Floor,
    pub(crate) hero_hp: Option<u32>,
    pub(crate) embers: Option<u32>,
    pub(crate) level: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    map: Spanned<String>,
    name: Option<String>,
    hero_hp: Option<Hp>,
    embers: Option<u16>,
    level: Option<u8>,
    #[serde(default)]
    legend: Symbols,
}

impl Scenario {
    /// The largest file that is read, in bytes.
    pub const MOST_BYTES: usize = 256 * 1024;

    pub fn parse(document: &Document, content: &Content) -> Result<Self, Mistake> {
        if document.text().len() > Self::MOST_BYTES {
            return Err(
                document.mistake(0, format!("a scenario can have {} bytes at most", Self::MOST_BYTES))
            );
        }
        let file: File = document.parse()?;
        let mut sketch = drawing::checked(&file.map, &file.legend, content, document)?;
        sketch.spawns.iter_mut().for_each(|spawn| spawn.party_size = 0);
        let name = protocol::text::printable(file.name.as_deref().unwrap_or("Scenario"));
        let (embers, level) = (file.embers.map(u32::from), file.level.map(u32::from));
        Ok(Self {
            floor: Floor::new(1, name.into(), sketch),
            hero_hp: file.hero_hp.map(|hp| hp.0),
            embers,
            level,
        })
    }
}

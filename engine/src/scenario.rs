//! One drawn floor, for custom levels, puzzles, bug reports and tests.

use protocol::Role;
use serde::Deserialize;
use toml::Spanned;

use crate::content::Content;
use crate::content::playability::{self, MAX_NAME_CHARS, Reachability};
use crate::mapgen::ascii_map::{self, Hp, Symbols};
use crate::mapgen::spawn_roller::Dice;
use crate::toml_file::{Diagnostic, TomlFile};
use crate::world::{Floor, Sketch};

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
    name: Option<Spanned<String>>,
    hero_hp: Option<Hp>,
    embers: Option<u16>,
    level: Option<u8>,
    #[serde(default)]
    legend: Symbols,
}

impl Scenario {
    /// The largest file that is read, in bytes.
    pub const MOST_BYTES: usize = 256 * 1024;

    pub fn parse(document: &TomlFile, content: &Content) -> Result<Self, Diagnostic> {
        if document.text().len() > Self::MOST_BYTES {
            return Err(
                document.error_at(0, format!("a scenario can have {} bytes at most", Self::MOST_BYTES))
            );
        }
        let file: File = document.parse()?;
        let mut sketch = ascii_map::checked(&file.map, &file.legend, &mut Dice::fixed(content), document)?;
        if let Some(problem) = playability::message_size_error(content, sketch.terrain.size()) {
            let remedy = "draw a smaller map, or use less content";
            return Err(document.error_at(file.map.span().start, format!("{problem}; {remedy}")));
        }
        if let Some(name) = file.name.as_ref().filter(|name| name.get_ref().chars().count() > MAX_NAME_CHARS)
        {
            return Err(document
                .error_at(name.span().start, format!("a name has {MAX_NAME_CHARS} characters at most")));
        }
        sketch.spawns.iter_mut().for_each(|spawn| spawn.party_size = 0);
        let name = protocol::text::printable(file.name.as_ref().map_or("Scenario", |name| name.get_ref()));
        let (embers, level) = (file.embers.map(u32::from), file.level.map(u32::from));
        Ok(Self {
            floor: Floor::new(1, name.into(), sketch),
            hero_hp: file.hero_hp.map(|hp| hp.0),
            embers,
            level,
        })
    }

    /// As [`Self::parse`], but a scenario that eight heroes cannot win is a mistake too. Such a one can
    /// still be served, since a test or a bug report needs no stairs.
    pub fn check(document: &TomlFile, content: &Content) -> Result<(), Diagnostic> {
        let Floor { terrain, starts, reserves: spawns, .. } = Self::parse(document, content)?.floor;
        let (passage, sketch) = (Reachability::new(content), Sketch { terrain, starts, spawns });
        let Some(problem) =
            passage.room_error(&sketch, 0).or_else(|| passage.exit_error(&sketch, Role::Floor))
        else {
            return Ok(());
        };
        Err(document.error_at(document.parse::<File>()?.map.span().start, problem))
    }
}

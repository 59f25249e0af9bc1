//! A game of one hand-drawn floor, read from a TOML file: for custom levels, puzzles, bug reports and tests.

use protocol::Role;
use serde::Deserialize;
use toml::Spanned;

use crate::content::Content;
use crate::content::playability::floor_crossing::Reachability;
use crate::content::playability::message_size::message_size_error;
use crate::content::value_limits::MAX_NAME_CHARS;
use crate::mapgen::ascii_map::{self, Hp, Symbols};
use crate::mapgen::spawn_roller::SpawnRoller;
use crate::toml_file::{Diagnostic, TomlFile};
use crate::world::{Floor, FloorPlan};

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
    pub const MAX_BYTES: usize = 256 * 1024;

    pub fn parse(source: &TomlFile, content: &Content) -> Result<Self, Diagnostic> {
        if source.text().len() > Self::MAX_BYTES {
            return Err(source.error_at(0, format!("a scenario can have {} bytes at most", Self::MAX_BYTES)));
        }
        let file: File = source.parse()?;
        let roller = &mut SpawnRoller::with_fixed_seed(content);
        let mut plan = ascii_map::parse_floor(&file.map, &file.legend, roller, source)?;
        if let Some(problem) = message_size_error(content, plan.terrain.size()) {
            let remedy = "draw a smaller map, or use less content";
            return Err(source.error_at(file.map.span().start, format!("{problem}; {remedy}")));
        }
        if let Some(name) = file.name.as_ref().filter(|name| name.get_ref().chars().count() > MAX_NAME_CHARS)
        {
            return Err(
                source.error_at(name.span().start, format!("a name has {MAX_NAME_CHARS} characters at most"))
            );
        }
        plan.spawns.iter_mut().for_each(|spawn| spawn.party_size = 0);
        let name = protocol::text::printable(file.name.as_ref().map_or("Scenario", |name| name.get_ref()));
        let (embers, level) = (file.embers.map(u32::from), file.level.map(u32::from));
        Ok(Self {
            floor: Floor::new(1, name.into(), plan),
            hero_hp: file.hero_hp.map(|hp| hp.0),
            embers,
            level,
        })
    }

    /// Like [`Self::parse`], but also rejects a scenario that a full party cannot win. `parse` accepts those,
    /// since a test or a bug report needs no stairs.
    pub fn check(source: &TomlFile, content: &Content) -> Result<(), Diagnostic> {
        let Floor { terrain, starts, pending_spawns: spawns, .. } = Self::parse(source, content)?.floor;
        let (reachability, plan) = (Reachability::new(content), FloorPlan { terrain, starts, spawns });
        let Some(problem) =
            reachability.space_error(&plan, 0).or_else(|| reachability.exit_error(&plan, Role::Floor))
        else {
            return Ok(());
        };
        Err(source.error_at(source.parse::<File>()?.map.span().start, problem))
    }
}

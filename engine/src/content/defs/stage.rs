use std::collections::BTreeMap;
use std::sync::Arc;

use protocol::{Kind, Look, Role};
use serde::Deserialize;
use toml::Spanned;

use super::{Breed, Content, Def, Diagnostic, ItemDef, Ref, SceneDef, Tile, TomlFile, Vault};
use crate::mapgen::ascii_map::{self, Symbols};
use crate::world::Sketch;

/// The recipe for one floor.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stage {
    /// Stages are played from the lowest up. Gaps leave room for more.
    pub order: u32,
    pub depth: u32,
    pub name: Arc<str>,
    #[serde(default)]
    pub role: Role,
    /// Played on arrival.
    pub scene: Option<Ref<SceneDef>>,
    /// With a map, the floor is drawn rather than made.
    pub map: Option<Spanned<String>>,
    #[serde(default)]
    pub legend: Symbols,
    /// Tiles to swap for others, in the stage's map and vaults too. The new tiles' ids are not checked.
    #[serde(default)]
    pub palette: BTreeMap<Ref<Tile>, Kind>,
    #[serde(default, rename = "maker")]
    pub generator: Generator,
    /// Laid in this order, each over the last.
    #[serde(default)]
    pub patches: Vec<Patch>,
    /// How many monsters a lone hero meets.
    #[serde(default)]
    pub population: u32,
    /// No band joins a room that has this many.
    #[serde(default = "usual_crowd")]
    pub per_room: u32,
    /// How many random items there are for each hero.
    #[serde(default)]
    pub loot: u32,
    /// Items that are always there, and how many. Each friend adds one, unless the least is 0.
    #[serde(default)]
    pub supplies: BTreeMap<Ref<ItemDef>, (u32, u32)>,
    #[serde(default)]
    pub shrines: (u32, u32),
    /// They wait near the start.
    #[serde(default)]
    pub people: Vec<Ref<Breed>>,
    /// How many, landmarks included.
    #[serde(default)]
    pub vaults: (u32, u32),
    /// Vaults that it always has.
    #[serde(default)]
    pub landmarks: Vec<Ref<Vault>>,
    pub pursuit: Option<Pursuit>,
}

fn usual_crowd() -> u32 {
    3
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Generator {
    #[default]
    Rooms,
    Caves,
    Ruins,
    Hall,
}

/// Blots of one tile. A solid or harmful one never cuts a way.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Patch {
    pub tile: Ref<Tile>,
    pub count: (u32, u32),
    /// In cells.
    #[serde(default = "one_cell")]
    pub size: (u32, u32),
}

fn one_cell() -> (u32, u32) {
    (1, 1)
}

/// Monsters that keep coming from where the party came in.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pursuit {
    /// Each with its weight.
    pub monsters: BTreeMap<Ref<Breed>, u32>,
    /// Rounds between waves. A wave has one monster for every two heroes.
    pub every: u32,
}

impl Stage {
    /// Any two vaults can be given plots, and a third only sometimes.
    const MOST_LANDMARKS: usize = 2;

    fn flaw(&self, content: &Content) -> Option<String> {
        let footing = |id: &Kind| {
            content
                .tiles
                .get(id)
                .map(|tile| (tile.walkable, tile.harmful, tile.stairs, tile.unlocks.is_some()))
        };
        let unlike =
            |&(old, new): &(&Ref<Tile>, &Kind)| footing(old).zip(footing(new)).is_some_and(|(a, b)| a != b);
        if let Some((old, new)) = self.palette.iter().find(unlike) {
            return Some(format!(
                "`{new}` cannot stand in for `{}`, since it would change where heroes can go",
                old.id()
            ));
        }
        let is_a_way =
            |patch: &&Patch| footing(&patch.tile).is_some_and(|(_, _, stairs, lock)| stairs || lock);
        if let Some(patch) = self.patches.iter().find(is_a_way) {
            return Some(format!("`{}` cannot be a patch; draw it in a vault", patch.tile.id()));
        }
        let is_puzzle = |vault: &&Ref<Vault>| content.get(vault).is_some_and(|vault| vault.puzzle);
        let puzzles = self.landmarks.iter().filter(is_puzzle).count();
        (self.landmarks.len() > Self::MOST_LANDMARKS || puzzles > 1)
            .then(|| format!("a stage has {} `landmarks` at most, and one puzzle", Self::MOST_LANDMARKS))
    }
}

impl Def for Stage {
    fn look(&self) -> Option<Look> {
        None
    }

    fn check(&self, content: &Content, document: &TomlFile, at: usize) -> Result<(), Diagnostic> {
        if let Some(problem) = self.flaw(content) {
            return Err(document.error_at(at, problem));
        }
        let Some(map) = &self.map else { return Ok(()) };
        let Some(Sketch { terrain, .. }) = ascii_map::proofread(map, &self.legend, content, document)? else {
            return Ok(());
        };
        if self.role != Role::Hearth && terrain.cells_where(|tile| tile.stairs).is_empty() {
            return Err(
                document.error_at(map.span().start, "the map has no way on; draw a `>` for the stairs")
            );
        }
        Ok(())
    }
}

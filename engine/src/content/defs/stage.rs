use std::collections::BTreeMap;

use protocol::{Kind, Role};
use toml::Spanned;

use super::*;
use crate::mapgen::ascii_map::{self, Symbols};
use crate::mapgen::spawn_roller::Random;

/// The recipe for one floor.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stage {
    /// Stages are played in ascending `order`, which need not be consecutive.
    pub order: u32,
    pub depth: u32,
    pub name: Arc<str>,
    #[serde(default)]
    pub role: Role,
    pub scene: Option<Ref<SceneDef>>,
    /// A hand-drawn floor. With `None`, the floor is generated from the fields below.
    pub map: Option<Spanned<String>>,
    /// Further drawings with the same legend. The seed picks one of these, or `map`.
    #[serde(default)]
    pub variants: Vec<Spanned<String>>,
    #[serde(default)]
    pub legend: Symbols,
    /// Maps each tile to its replacement on this floor, even in hand-drawn maps and rooms.
    /// The replacement ids are not validated.
    #[serde(default)]
    pub palette: BTreeMap<Ref<Tile>, Ref<Tile>>,
    #[serde(default, rename = "maker")]
    pub generator: Generator,
    /// The percent chance that a doorway of the `rooms` generator is one cell wide, whatever its passage is.
    #[serde(default)]
    pub narrow_doors: u32,
    #[serde(default)]
    pub patches: Vec<Patch>,
    /// How many monsters the floor has for a party of one.
    #[serde(default)]
    pub population: u32,
    /// Monsters, with their escorts, of which the floor always has one, and more for a larger party.
    #[serde(default)]
    pub bands: Vec<Ref<Breed>>,
    /// No group of monsters spawns in a room that already holds this many monsters.
    #[serde(default = "default_per_room")]
    pub per_room: u32,
    /// How many random items there are for each hero.
    #[serde(default)]
    pub loot: u32,
    /// What the floor has besides its loot, once for the whole party.
    #[serde(default)]
    pub finds: Vec<Random>,
    /// Items to place, each with a `(min, max)` count. If `min` is above 0, a larger party finds more.
    #[serde(default)]
    pub supplies: BTreeMap<Ref<ItemDef>, (u32, u32)>,
    /// Items that lie beside the start, once for each hero.
    #[serde(default)]
    pub provisions: Vec<Ref<ItemDef>>,
    #[serde(default)]
    pub shrines: (u32, u32),
    /// Neutral characters who spawn near the start.
    #[serde(default)]
    pub people: Vec<Ref<Breed>>,
    /// The `(min, max)` number of vaults (hand-drawn rooms), including those listed in `landmarks`.
    #[serde(default)]
    pub vaults: (u32, u32),
    /// The vaults (hand-drawn rooms) that the floor always has.
    #[serde(default)]
    pub landmarks: Vec<Ref<Vault>>,
    /// For each deck of vaults, the percent chance that the floor has one from it. They count towards
    /// `vaults`.
    #[serde(default)]
    pub decks: BTreeMap<Ref<VaultDeck>, u32>,
    /// The mood that the floor always has.
    pub mood: Option<Ref<FloorMood>>,
    /// The percent chance that a floor without a `mood` draws one.
    #[serde(default)]
    pub moods: u32,
    /// The percent chance that a generated floor has an event.
    #[serde(default)]
    pub events: u32,
    /// How many elite traits the floor draws. Each goes to one monster for each hero.
    #[serde(default)]
    pub elites: u32,
    pub pursuit: Option<Pursuit>,
}

fn default_per_room() -> u32 {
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
    Galleries,
    Combs,
    Islands,
    Rings,
}

/// Random blobs of one kind of tile. Solid or harmful tiles are never placed where they would block a route.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Patch {
    pub tile: Ref<Tile>,
    pub count: (u32, u32),
    /// The `(min, max)` number of cells in one patch.
    #[serde(default = "default_patch_size")]
    pub size: (u32, u32),
}

impl Patch {
    pub(super) fn validate_all(patches: &[Self], context: &EntryContext) -> Result<(), Diagnostic> {
        let is_stairs_or_lock = |patch: &&Self| {
            context.content.get(&patch.tile).is_some_and(|tile| tile.stairs || tile.unlocks.is_some())
        };
        patches.iter().find(is_stairs_or_lock).map_or(Ok(()), |patch| {
            Err(context.error(format!("`{}` cannot be a patch; draw it in a vault", patch.tile.id())))
        })
    }
}

fn default_patch_size() -> (u32, u32) {
    (1, 1)
}

/// Waves of monsters that chase the party as it flees home. They spawn where the party entered the floor.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pursuit {
    /// The breeds that can spawn, each with its weight in the random choice.
    pub monsters: BTreeMap<Ref<Breed>, u32>,
    /// Rounds between waves.
    pub every: u32,
}

impl Stage {
    /// The most hand-drawn rooms that a stage may require. A third does not always fit on a generated floor.
    const MAX_LANDMARKS: usize = 2;

    /// Empty for a generated stage.
    pub(crate) fn drawings(&self) -> impl Iterator<Item = &Spanned<String>> {
        self.map.iter().chain(&self.variants)
    }

    fn layout_error(&self, content: &Content) -> Option<String> {
        let passability = |id: &Kind| {
            let tile = content.tiles.get(id)?;
            Some((tile.walkable, tile.harmful, tile.stairs, tile.unlocks.is_some()))
        };
        let changes_passability = |&(old, new): &(&Ref<Tile>, &Ref<Tile>)| {
            passability(old).zip(passability(new)).is_some_and(|(a, b)| a != b)
        };
        if let Some((old, new)) = self.palette.iter().find(changes_passability) {
            return Some(format!(
                "`{}` cannot stand in for `{}`, since it would change where heroes can go",
                new.id(),
                old.id()
            ));
        }
        if self.map.is_none() && !self.variants.is_empty() {
            return Some("`variants` are further drawings, so the stage needs a `map` too".into());
        }
        let is_puzzle = |vault: &&Ref<Vault>| content.get(vault).is_some_and(|vault| vault.puzzle);
        let puzzles = self.landmarks.iter().filter(is_puzzle).count();
        (self.landmarks.len() > Self::MAX_LANDMARKS || puzzles > 1)
            .then(|| format!("a stage has {} `landmarks` at most, and one puzzle", Self::MAX_LANDMARKS))
    }
}

impl Def for Stage {
    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        if let Some(message) = self.layout_error(context.content) {
            return Err(context.error(message));
        }
        if self.decks.values().chain([&self.moods, &self.events]).any(|&percent| percent > 100) {
            return Err(context.error("`moods`, `events` and `decks` give chances, from 0 to 100"));
        }
        Patch::validate_all(&self.patches, context)?;
        for map in self.drawings() {
            let plan = ascii_map::validate(map, &self.legend, context.content, context.file)?;
            let has_no_stairs =
                plan.is_some_and(|plan| plan.terrain.cells_where(|tile| tile.stairs).is_empty());
            if self.role != Role::Hearth && has_no_stairs {
                let message = "the map has no way on; draw a `>` for the stairs";
                return Err(context.file.error_at(map.span().start, message));
            }
        }
        Ok(())
    }
}

//! Rejects a well-formed pack that eight heroes could not play to the end.

mod length_limits;
mod message_size;
mod reachability;

use std::collections::{BTreeMap, BTreeSet};

use protocol::{Flag, Kind, Team};
use toml::de::DeTable;

use super::{Breed, Class, Content, ItemDef, Ref, Stage};
use crate::ai::BehaviourDef;
use crate::mapgen::ascii_map::{self, Symbol};
use crate::mapgen::spawn_roller::SpawnRoller;
use crate::rules::traits::Traits;
use crate::toml_file::{Diagnostic, TomlFile};
use crate::world::FloorPlan;

pub(crate) use length_limits::MAX_NAME_CHARS;
#[cfg(test)]
pub(crate) use message_size::max_message_bytes;
pub(crate) use message_size::message_size_error;
pub(crate) use reachability::Reachability;

/// An entry's section and id.
type EntryKey<'a> = (&'a str, &'a str);

/// Finds where each entry of a pack is written.
struct PackIndex<'a> {
    files: &'a [TomlFile],
    /// The index into `files`, and the byte offset in that file.
    positions: BTreeMap<EntryKey<'a>, (usize, usize)>,
}

impl PackIndex<'_> {
    fn has(&self, key: EntryKey<'_>) -> bool {
        self.positions.contains_key(&key)
    }

    /// `None` if the entry is not in the pack.
    fn error_at(&self, key: EntryKey<'_>, message: String) -> Option<Diagnostic> {
        self.positions.get(&key).map(|&(file, offset)| self.files[file].error_at(offset, message))
    }
}

/// `content` must have been loaded with `files` as its pack.
pub(super) fn check(content: &Content, files: &[TomlFile]) -> Vec<Diagnostic> {
    let tables: Vec<_> = files.iter().map(|file| DeTable::parse(file.text())).collect();
    let (mut pack, mut errors) = (PackIndex { files, positions: BTreeMap::new() }, Vec::new());
    for (index, table) in tables.iter().enumerate() {
        for (section, entries) in table.iter().flat_map(|table| table.get_ref()) {
            for (id, entry) in entries.get_ref().as_table().into_iter().flatten() {
                pack.positions.insert((section.get_ref(), id.get_ref()), (index, id.span().start));
                length_limits::check(&files[index], id, entry, &mut errors);
            }
        }
    }
    if pack.positions.is_empty() {
        return errors;
    }
    if errors.is_empty() {
        errors.extend(message_size::check(content, &pack));
    }
    for (id, _) in content.breeds.iter().filter(|(_, breed)| is_unkillable_boss(breed)) {
        let message = "this boss is `invulnerable`, so it would seal the stairs for good; \
                       give that flag to a status that ends";
        errors.extend(pack.error_at(("monster", id.as_str()), message.into()));
    }
    for (id, class) in &content.classes {
        errors.extend(check_class(content, &pack, id, class));
    }
    errors.extend(check_floors(content, &pack));
    errors.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    errors
}

fn check_floors(content: &Content, pack: &PackIndex<'_>) -> Vec<Diagnostic> {
    let reachability = Reachability::new(content);
    let stages =
        content.stages.iter().map(|(id, stage)| check_stage(content, pack, &reachability, id, stage));
    let vaults = content.vaults.iter().map(|(id, vault)| {
        let sketch =
            ascii_map::parse(vault.map.get_ref(), &vault.legend, &mut SpawnRoller::disabled(content)).ok()?;
        blame(
            pack,
            ("vault", id.as_str()),
            reachability.walled_in_boss_error(&sketch)?,
            entries_used(&sketch),
        )
    });
    // One replaced tile can break many stages. Report it only once.
    let mut reported = BTreeSet::new();
    stages.chain(vaults).flatten().filter(|error| reported.insert((error.file.clone(), error.line))).collect()
}

fn entries_used(sketch: &FloorPlan) -> impl Iterator<Item = EntryKey<'_>> {
    let tiles = sketch.terrain.kinds().iter().map(|tile| ("tile", tile.as_str()));
    tiles.chain(sketch.spawns.iter().map(|spawn| ("monster", spawn.kind.as_str())))
}

fn is_unkillable_boss(breed: &Breed) -> bool {
    let is_invulnerable = |traits: &Traits| traits.flags.contains(&Flag::Invulnerable);
    let explodes =
        |list: &[BehaviourDef]| list.iter().any(|behaviour| matches!(behaviour, BehaviourDef::Explode(_)));
    // A phase at 0 never begins.
    let mut phases = breed.phases.iter().filter(|phase| phase.at > 0);
    breed.team == Team::Foe
        && !explodes(&breed.behaviours)
        && phases.any(|phase| {
            (is_invulnerable(&breed.traits) || is_invulnerable(&phase.traits)) && !explodes(&phase.behaviours)
        })
}

/// Gear that roots is allowed, because a rooted hero can take it off. A stunned hero cannot.
fn check_class(content: &Content, pack: &PackIndex<'_>, id: &Kind, class: &Class) -> Option<Diagnostic> {
    let stuns = |item: &&Ref<ItemDef>| {
        content
            .get(item)
            .is_some_and(|item| item.group.is_gear() && item.traits.flags.contains(&Flag::Stunned))
    };
    let stunning_gear = class.kit.iter().find(stuns);
    let is_immobile = [Flag::Stunned, Flag::Rooted].iter().any(|flag| class.traits.flags.contains(flag));
    if !is_immobile && stunning_gear.is_none() {
        return None;
    }
    let message = "its heroes could never move; take `stunned` and `rooted` out of its traits and its kit";
    blame(pack, ("class", id.as_str()), message.into(), stunning_gear.map(|item| ("item", item.as_str())))
}

fn check_stage(
    content: &Content,
    pack: &PackIndex<'_>,
    reachability: &Reachability<'_>,
    id: &Kind,
    stage: &Stage,
) -> Option<Diagnostic> {
    let key = ("stage", id.as_str());
    let Some(map) = &stage.map else {
        let (tile, message) = reachability.unusable_tile(stage)?;
        let message = format!("{message}; give the new tile an id of its own");
        return pack.error_at(("tile", tile), message.clone()).or_else(|| blame(pack, key, message, None));
    };
    if ascii_map::count(map.get_ref(), &stage.legend, Symbol::max_spawns) > ascii_map::MAX_SPAWNS {
        let message = format!("a map holds {} things at most, `random` ones included", ascii_map::MAX_SPAWNS);
        return pack.error_at(key, message);
    }
    let mut sketch =
        ascii_map::parse(map.get_ref(), &stage.legend, &mut SpawnRoller::disabled(content)).ok()?;
    sketch.terrain.replace_tiles(&stage.palette, content);
    let random_monsters =
        ascii_map::count(map.get_ref(), &stage.legend, |symbol| symbol.rolls_a_monster().into());
    let message = reachability
        .room_error(&sketch, random_monsters)
        .or_else(|| reachability.exit_error(&sketch, stage.role))?;
    let walls =
        entries_used(&sketch).filter(|(_, id)| content.tiles.get(*id).is_none_or(|tile| !tile.walkable));
    blame(pack, key, message, walls.chain(entries_used(&sketch)))
}

/// Reports an error at the entry `key`. If that entry is built in, the pack broke it by replacing one of its
/// `parts`, so the error goes on the first such part.
fn blame<'a>(
    pack: &PackIndex<'_>,
    key: EntryKey<'_>,
    message: String,
    parts: impl IntoIterator<Item = EntryKey<'a>>,
) -> Option<Diagnostic> {
    if pack.has(key) {
        return pack.error_at(key, message);
    }
    let part = parts.into_iter().find(|&part| pack.has(part))?;
    pack.error_at(part, format!("this spoils the built-in {} `{}`: {message}", key.0, key.1))
}

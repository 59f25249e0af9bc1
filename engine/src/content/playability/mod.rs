//! Rejects a well-formed pack that eight heroes could not play to the end.

pub(crate) mod floor_crossing;
pub(crate) mod message_size;
mod tile_kinds;
mod unreachable_entries;

use std::collections::{BTreeMap, BTreeSet};

use floor_crossing::Reachability;
use protocol::{Flag, Kind, Team};
use toml::de::DeTable;

use super::value_limits::{check_values, length_error};
use super::{Breed, Class, Content, ItemDef, Lesson, Stage, Vault};
use crate::ai::BehaviourDef;
use crate::mapgen::ascii_map::{self, MAX_SPAWNS, Symbol};
use crate::mapgen::spawn_roller::SpawnRoller;
use crate::rules::traits::Traits;
use crate::toml_file::{Diagnostic, TomlFile};
use crate::world::FloorPlan;

const MAX_ID_BYTES: usize = 100;

type EntryKey<'a> = (&'a str, &'a str);

/// `content` must have been loaded with `files` as its pack.
pub(super) fn check(content: &Content, files: &[TomlFile]) -> Vec<Diagnostic> {
    let tables: Vec<_> = files.iter().map(|file| DeTable::parse(file.text())).collect();
    let (mut positions, mut errors) = (BTreeMap::<EntryKey, _>::new(), Vec::new());
    for (file, table) in files.iter().zip(&tables) {
        for (section, entries) in table.iter().flat_map(|table| table.get_ref()) {
            for id in entries.get_ref().as_table().into_iter().flat_map(DeTable::keys) {
                let offset = id.span().start;
                positions.insert((section.get_ref(), id.get_ref()), (file, offset));
                if id.get_ref().len() > MAX_ID_BYTES {
                    errors.push(file.error_at(offset, format!("an id has {MAX_ID_BYTES} bytes at most")));
                }
            }
        }
        check_values(file, length_error, &mut errors);
    }
    if positions.is_empty() {
        return errors;
    }
    let pack = ContentPack { content, positions, reachability: Reachability::new(content) };
    if errors.is_empty() {
        errors.extend(message_size::check(&pack));
    }
    for (id, _) in content.breeds.iter().filter(|(_, breed)| is_unkillable_boss(breed)) {
        let message = "this boss is `invulnerable`, so it would seal the stairs for good; \
                       give that flag to a status that ends";
        errors.extend(pack.error_at(("monster", id.as_str()), message));
    }
    errors.extend(tile_kinds::check(&pack));
    errors.extend(unreachable_entries::check(&pack));
    errors.extend(content.classes.iter().filter_map(|(id, class)| pack.check_class(id, class)));
    errors.extend(content.lessons.iter().filter_map(|(id, lesson)| pack.check_lesson(id, lesson)));
    let stages = content.stages.iter().filter_map(|(id, stage)| pack.check_stage(id, stage));
    let vaults = content.vaults.iter().filter_map(|(id, vault)| pack.check_vault(id, vault));
    // One replaced tile can break many stages. Report it only once.
    let mut reported = BTreeSet::new();
    errors.extend(stages.chain(vaults).filter(|error| reported.insert((error.file.clone(), error.line))));
    errors.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    errors
}

struct ContentPack<'a> {
    content: &'a Content,
    /// The file and byte offset of each of the pack's entries.
    positions: BTreeMap<EntryKey<'a>, (&'a TomlFile, usize)>,
    reachability: Reachability<'a>,
}

impl ContentPack<'_> {
    /// Rejects a class that could never move. Gear that prevents movement is allowed: it can be taken off.
    fn check_class(&self, id: &Kind, class: &Class) -> Option<Diagnostic> {
        let stuns = |item: &ItemDef| item.group.is_gear() && item.traits.flags.contains(&Flag::Stunned);
        let gear = class.kit.iter().find(|item| self.content.get(item).is_some_and(|item| stuns(item)));
        let is_immobile = [Flag::Stunned, Flag::Rooted].iter().any(|flag| class.traits.flags.contains(flag));
        if !is_immobile && gear.is_none() {
            return None;
        }
        let text = "its heroes could never move; take `stunned` and `rooted` out of its traits and its kit";
        self.blame(("class", id.as_str()), text, gear.map(|item| item.key()))
    }

    fn check_stage(&self, id: &Kind, stage: &Stage) -> Option<Diagnostic> {
        let key = ("stage", id.as_str());
        if stage.map.is_some() {
            return stage.drawings().find_map(|map| self.check_drawing(key, stage, map.get_ref()));
        }
        let (tile, message) = self.reachability.unusable_tile(stage)?;
        let message = format!("{message}; give the new tile an id of its own");
        self.error_at(("tile", tile), &message).or_else(|| self.error_at(key, &message))
    }

    fn check_drawing(&self, key: EntryKey, stage: &Stage, map: &str) -> Option<Diagnostic> {
        let (content, reachability) = (self.content, &self.reachability);
        if ascii_map::count(map, &stage.legend, Symbol::max_spawns) > MAX_SPAWNS {
            let message = format!("a map holds {MAX_SPAWNS} things at most, `random` ones included");
            return self.error_at(key, &message);
        }
        let mut plan = ascii_map::parse(map, &stage.legend, &mut SpawnRoller::disabled(content)).ok()?;
        plan.terrain.replace_tiles(&stage.palette, content);
        let random_monsters = ascii_map::count(map, &stage.legend, |symbol| symbol.rolls_a_monster().into());
        let space_error = reachability.space_error(&plan, random_monsters);
        let message = space_error.or_else(|| reachability.exit_error(&plan, stage.role))?;
        let walls = entries_used(&plan).filter(|(_, id)| content.tiles.get(*id).is_none_or(|t| !t.walkable));
        self.blame(key, &message, walls.chain(entries_used(&plan)))
    }

    /// The way to the stairs is not checked, since steps open it and the party can always leave.
    fn check_lesson(&self, id: &Kind, lesson: &Lesson) -> Option<Diagnostic> {
        let (map, legend) = (lesson.map.get_ref(), &lesson.legend);
        let plan = ascii_map::parse(map, legend, &mut SpawnRoller::disabled(self.content)).ok()?;
        let random_monsters = ascii_map::count(map, legend, |symbol| symbol.rolls_a_monster().into());
        let message = self.reachability.space_error(&plan, random_monsters)?;
        self.blame(("lesson", id.as_str()), &message, entries_used(&plan))
    }

    fn check_vault(&self, id: &Kind, vault: &Vault) -> Option<Diagnostic> {
        let roller = &mut SpawnRoller::disabled(self.content);
        vault.drawings().find_map(|map| {
            let plan = ascii_map::parse(map.get_ref(), &vault.legend, roller).ok()?;
            let message = self.reachability.walled_in_boss_error(&plan)?;
            self.blame(("vault", id.as_str()), &message, entries_used(&plan))
        })
    }

    fn error_at(&self, key: EntryKey, message: &str) -> Option<Diagnostic> {
        self.positions.get(&key).map(|&(file, offset)| file.error_at(offset, message))
    }

    /// Reports an error at the entry `key`. If that entry is built in, the error goes on the first of its
    /// `parts` (the entries that it uses) that the pack has replaced.
    fn blame<'a>(
        &self,
        key: EntryKey,
        message: &str,
        parts: impl IntoIterator<Item = EntryKey<'a>>,
    ) -> Option<Diagnostic> {
        self.error_at(key, message).or_else(|| {
            let message = format!("this spoils the built-in {} `{}`: {message}", key.0, key.1);
            parts.into_iter().find_map(|part| self.error_at(part, &message))
        })
    }
}

fn entries_used(plan: &FloorPlan) -> impl Iterator<Item = EntryKey<'_>> {
    let tiles = plan.terrain.kinds().iter().map(|tile| ("tile", tile.as_str()));
    tiles.chain(plan.spawns.iter().map(|spawn| ("monster", spawn.kind.as_str())))
}

fn is_unkillable_boss(breed: &Breed) -> bool {
    let is_immune = |traits: &Traits| traits.flags.contains(&Flag::Invulnerable);
    let explodes = |list: &[BehaviourDef]| list.iter().any(|it| matches!(it, BehaviourDef::Explode(_)));
    // Skip phases at 0% health, which never begin.
    let mut phases = breed.phases.iter().filter(|phase| phase.at > 0 && !explodes(&phase.behaviours));
    breed.team == Team::Foe
        && !explodes(&breed.behaviours)
        && phases.any(|phase| is_immune(&breed.traits) || is_immune(&phase.traits))
}

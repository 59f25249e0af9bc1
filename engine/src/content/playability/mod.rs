//! Finds what would keep eight heroes from playing well-formed content to its end.
//!
//! This is a pass of its own, after loading, so that content which a stored game was played under can be
//! loaded again without it.

mod length_limits;
mod message_size;
mod reachability;

use std::collections::{BTreeMap, BTreeSet};

use protocol::{Flag, Kind, Team};
use toml::de::DeTable;

use super::{Breed, Class, Content, ItemDef, Ref, Stage};
use crate::ai::Behaviour;
use crate::mapgen::ascii_map::{self, Symbol};
use crate::mapgen::spawn_roller::Dice;
use crate::rules::traits::Traits;
use crate::toml_file::{Diagnostic, TomlFile};

pub(crate) use length_limits::MAX_NAME_CHARS;
pub(crate) use message_size::message_size_error;
#[cfg(test)]
pub(crate) use message_size::most_bytes;
pub(crate) use reachability::Reachability;

/// An entry's section and id.
type Key<'a> = (&'a str, &'a str);

/// Where each entry of a pack is written: the number of its file, and its first byte.
struct Pack<'a> {
    documents: &'a [TomlFile],
    places: BTreeMap<Key<'a>, (usize, usize)>,
}

impl Pack<'_> {
    fn has(&self, key: Key<'_>) -> bool {
        self.places.contains_key(&key)
    }

    /// None for a built-in entry.
    fn error_at(&self, key: Key<'_>, problem: String) -> Option<Diagnostic> {
        self.places.get(&key).map(|&(file, at)| self.documents[file].error_at(at, problem))
    }
}

/// `content` must have been loaded from these documents.
pub(super) fn check(content: &Content, documents: &[TomlFile]) -> Vec<Diagnostic> {
    let files: Vec<_> = documents.iter().map(|document| DeTable::parse(document.text())).collect();
    let (mut pack, mut mistakes) = (Pack { documents, places: BTreeMap::new() }, Vec::new());
    for (nth, file) in files.iter().enumerate() {
        for (section, entries) in file.iter().flat_map(|file| file.get_ref()) {
            for (id, entry) in entries.get_ref().as_table().into_iter().flatten() {
                pack.places.insert((section.get_ref(), id.get_ref()), (nth, id.span().start));
                length_limits::check(&documents[nth], id, entry, &mut mistakes);
            }
        }
    }
    if pack.places.is_empty() {
        return mistakes;
    }
    if mistakes.is_empty() {
        mistakes.extend(message_size::check(content, &pack));
    }
    for (id, _) in content.breeds.iter().filter(|(_, breed)| is_deathless_boss(breed)) {
        let problem = "this boss is `invulnerable`, so it would seal the stairs for good; \
                       give that flag to a status that ends";
        mistakes.extend(pack.error_at(("monster", id.as_str()), problem.into()));
    }
    for (id, class) in &content.classes {
        mistakes.extend(check_class(content, &pack, id, class));
    }
    mistakes.extend(check_floors(content, &pack));
    mistakes.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    mistakes
}

fn check_floors(content: &Content, pack: &Pack<'_>) -> Vec<Diagnostic> {
    let passage = Reachability::new(content);
    let stages = content.stages.iter().map(|(id, stage)| check_stage(content, pack, &passage, id, stage));
    let vaults = content.vaults.iter().map(|(id, vault)| {
        let sketch = ascii_map::read(vault.map.get_ref(), &vault.legend, &mut Dice::none(content)).ok()?;
        blame(pack, ("vault", id.as_str()), passage.walled_in_boss(&sketch)?, reachability::parts(&sketch))
    });
    // One tile can spoil many stages, and is named once.
    let mut named = BTreeSet::new();
    stages
        .chain(vaults)
        .flatten()
        .filter(|mistake| named.insert((mistake.file.clone(), mistake.line)))
        .collect()
}

fn is_deathless_boss(breed: &Breed) -> bool {
    let shields = |traits: &Traits| traits.flags.contains(&Flag::Invulnerable);
    let leaves = |all: &[Behaviour]| all.iter().any(|one| matches!(one, Behaviour::Explode(_)));
    // A phase at 0 never begins.
    let mut phases = breed.phases.iter().filter(|phase| phase.at > 0);
    breed.team == Team::Foe
        && !leaves(&breed.behaviours)
        && phases
            .any(|phase| (shields(&breed.traits) || shields(&phase.traits)) && !leaves(&phase.behaviours))
}

/// A hero who is rooted by their gear can take it off, but one who is stunned cannot.
fn check_class(content: &Content, pack: &Pack<'_>, id: &Kind, class: &Class) -> Option<Diagnostic> {
    let stuns = |item: &&Ref<ItemDef>| {
        content.get(item).is_some_and(|it| it.group.is_gear() && it.traits.flags.contains(&Flag::Stunned))
    };
    let gear = class.kit.iter().find(stuns);
    let held = [Flag::Stunned, Flag::Rooted].iter().any(|flag| class.traits.flags.contains(flag));
    if !held && gear.is_none() {
        return None;
    }
    let problem = "its heroes could never move; take `stunned` and `rooted` out of its traits and its kit";
    blame(pack, ("class", id.as_str()), problem.into(), gear.map(|item| ("item", item.as_str())))
}

fn check_stage(
    content: &Content,
    pack: &Pack<'_>,
    passage: &Reachability<'_>,
    id: &Kind,
    stage: &Stage,
) -> Option<Diagnostic> {
    let key = ("stage", id.as_str());
    let Some(map) = &stage.map else {
        let (tile, problem) = passage.unfit_ground(stage)?;
        let problem = format!("{problem}; give the new tile an id of its own");
        return pack.error_at(("tile", tile), problem.clone()).or_else(|| blame(pack, key, problem, None));
    };
    if ascii_map::count(map.get_ref(), &stage.legend, Symbol::most_things) > ascii_map::MOST_THINGS {
        let problem =
            format!("a map holds {} things at most, `random` ones included", ascii_map::MOST_THINGS);
        return pack.error_at(key, problem);
    }
    let mut sketch = ascii_map::read(map.get_ref(), &stage.legend, &mut Dice::none(content)).ok()?;
    sketch.terrain.repaint(&stage.palette, content);
    let unrolled = ascii_map::count(map.get_ref(), &stage.legend, |symbol| symbol.rolls_a_monster().into());
    let problem =
        passage.room_error(&sketch, unrolled).or_else(|| passage.exit_error(&sketch, stage.role))?;
    let walls = reachability::parts(&sketch)
        .filter(|(_, id)| content.tiles.get(*id).is_none_or(|tile| !tile.walkable));
    blame(pack, key, problem, walls.chain(reachability::parts(&sketch)))
}

/// The fault of a built-in entry is reported at the first of its parts that the pack has replaced.
fn blame<'a>(
    pack: &Pack<'_>,
    key: Key<'_>,
    problem: String,
    parts: impl IntoIterator<Item = Key<'a>>,
) -> Option<Diagnostic> {
    if pack.has(key) {
        return pack.error_at(key, problem);
    }
    let part = parts.into_iter().find(|&part| pack.has(part))?;
    pack.error_at(part, format!("this spoils the built-in {} `{}`: {problem}", key.0, key.1))
}

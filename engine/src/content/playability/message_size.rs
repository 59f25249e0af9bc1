//! Checks that the largest snapshot or diff that the content allows fits in one server message.
//!
//! It assumes the worst case: the party has met every entry, no two adjacent tiles are alike, and the floor
//! is filled to its [`size_limits`] with the entry that has the longest id and name.

use protocol::limits::{HEROES, SERVER_MESSAGE_BYTES};
use protocol::{Kind, Look, Size};
use serde::Serialize;

use super::{ContentPack, EntryKey};
use crate::content::{Class, Content, Stage};
use crate::mapgen::ascii_map;
use crate::rules::levelling::MAX_LEVEL;
use crate::rules::sight::MAX_CELLS_IN_SIGHT;
use crate::size_limits::{self, MAX_ABILITIES_PER_HERO, MAX_KIT_ITEMS, MAX_STATUSES_PER_ACTOR};
use crate::toml_file::Diagnostic;

/// Each of these four constants is the JSON size of one element of a message, excluding ids and names.
const TILE_RUN_BYTES: usize = 14;
const ENTITY_BYTES: usize = 200;
const STATUS_BYTES: usize = 25;
const CLOUD_BYTES: usize = 13;
/// An allowance for the rest of a message: the party, visible cells, removed entities, essential events.
const OTHER_BYTES: usize = 192 * 1024;

/// The entity limit plus a margin, since starting items and summons spawn even when the limit is reached.
const MAX_ENTITIES: usize = size_limits::MAX_ENTITIES + HEROES * (MAX_KIT_ITEMS + 10);
const MAX_STATUSES: usize = size_limits::MAX_STATUSES + HEROES * MAX_STATUSES_PER_ACTOR;
const MAX_CLOUDS: usize = HEROES * MAX_CELLS_IN_SIGHT;
/// The most ability ids and perk ids (learnt or on offer) that all the heroes can have in total.
const MAX_SHEET_IDS: usize = HEROES * (MAX_ABILITIES_PER_HERO + MAX_LEVEL as usize + Class::MAX_SUBCLASSES);

pub(crate) fn message_size_error(content: &Content, floor: Size) -> Option<String> {
    let bytes = max_message_bytes(content, floor);
    (bytes > SERVER_MESSAGE_BYTES).then(|| {
        let (excess, limit) = ((bytes - SERVER_MESSAGE_BYTES).div_ceil(1024), SERVER_MESSAGE_BYTES >> 20);
        format!("what players are sent could pass the limit of {limit} MiB by {excess} KiB")
    })
}

pub(super) fn check(pack: &ContentPack) -> Option<Diagnostic> {
    let content = pack.content;
    let floor = content.stages.values().map(|stage| floor_size(stage)).max_by_key(|size| size.area())?;
    let message = message_size_error(content, floor)?;
    let added_bytes = |&(section, id): &EntryKey<'_>| match (section, content.looks.get(id)) {
        ("stage", _) => content.stages.get(id).map_or(0, |stage| floor_size(stage).area() * TILE_RUN_BYTES),
        ("vault", _) | (_, None) => 0,
        ("tile", Some(look)) => json_bytes(&(id, look)) + floor.area() * json_bytes(id),
        ("monster" | "item" | "prop" | "disguise" | "event" | "elite" | "affix" | "curse", Some(look)) => {
            json_bytes(&(id, look)) + MAX_ENTITIES * label_bytes(id, look)
        }
        (_, Some(look)) => json_bytes(&(id, look)),
    };
    let remedy = "shorten texts, names and ids, or take entries out. This entry adds most";
    pack.error_at(pack.positions.keys().copied().max_by_key(added_bytes)?, &format!("{message}; {remedy}"))
}

pub(crate) fn max_message_bytes(content: &Content, floor: Size) -> usize {
    let tiles = floor.area() * (TILE_RUN_BYTES + max_id_bytes(content.tiles.keys()));
    tiles + content.message_bytes.get_or_init(|| max_bytes_besides_tiles(content))
}

fn max_bytes_besides_tiles(content: &Content) -> usize {
    let things = content.breeds.keys().chain(content.items.keys()).chain(content.props.keys());
    let labels =
        things.chain(content.disguises.keys()).chain(content.events.keys()).chain(content.curses.keys());
    let label =
        labels.filter_map(|id| Some(label_bytes(id.as_str(), content.looks.get(id)?))).max().unwrap_or(0);
    let legend: usize = content.looks.iter().map(|(id, look)| json_bytes(&(id, look))).sum();
    // A monster can have an elite trait and an item an affix, but no entity has both.
    let prefixes = content.elites.keys().chain(content.affixes.keys());
    let prefix =
        prefixes.filter_map(|id| Some(json_bytes(&(id, &content.looks.get(id)?.name)))).max().unwrap_or(0);
    legend
        + route_bytes(content)
        + MAX_ENTITIES * (ENTITY_BYTES + label + prefix)
        + MAX_STATUSES * (STATUS_BYTES + max_id_bytes(content.statuses.keys()))
        + MAX_CLOUDS * (CLOUD_BYTES + max_id_bytes(content.clouds.keys()))
        + MAX_SHEET_IDS
            * (1 + max_id_bytes(
                content.abilities.keys().chain(content.perks.keys()).chain(content.subclasses.keys()),
            ))
        + (HEROES * content.curses.len() + content.rungs.len())
            * (1 + max_id_bytes(content.curses.keys().chain(content.rungs.keys())))
        + size_limits::MAX_MARK_CELLS * size_limits::CELL_BYTES
        + size_limits::MAX_EVENT_BYTES
        + OTHER_BYTES
}

/// A route lists each stage, region and length once at most.
fn route_bytes(content: &Content) -> usize {
    let mood = max_id_bytes(content.moods.keys());
    let stages = content.stages.iter().map(|(id, stage)| json_bytes(&(id, &stage.name)) + mood);
    let regions = content.regions.iter().map(|(id, it)| json_bytes(&(id, &it.name, &it.threat, &it.promise)));
    let lengths = content.lengths.iter().map(|(id, length)| json_bytes(&(id, &length.name, &length.about)));
    stages.chain(regions).chain(lengths).map(|text| ENTITY_BYTES + text).sum()
}

fn max_id_bytes<'a>(ids: impl Iterator<Item = &'a Kind>) -> usize {
    ids.map(json_bytes).max().unwrap_or(0)
}

fn floor_size(stage: &Stage) -> Size {
    let sizes = stage.drawings().filter_map(|map| ascii_map::size(map.get_ref()));
    sizes.max_by_key(|size| size.area()).unwrap_or(Size::STANDARD)
}

/// The JSON size of an entity's id plus name. Measures the entity's corpse instead if that is larger.
fn label_bytes(id: &str, look: &Look) -> usize {
    json_bytes(id).max("\"corpse\" corpse".len()) + json_bytes(&look.name)
}

fn json_bytes<T: Serialize + ?Sized>(value: &T) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}

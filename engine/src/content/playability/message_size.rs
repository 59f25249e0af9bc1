//! The largest snapshot or diff that some content could lead to, which must fit in one message.
//!
//! It supposes the worst: that the party has met every entry, that no two neighbouring tiles are alike,
//! and that the floor is filled to its [capacity] with whatever has the longest id and name.

use protocol::limits::{HEROES, SERVER_MESSAGE_BYTES};
use protocol::{Kind, Look, Size};
use serde::Serialize;

use super::{Key, Pack};
use crate::content::{Content, Stage};
use crate::mapgen::ascii_map;
use crate::rules::levelling::TOP_LEVEL;
use crate::rules::sight::CELLS_IN_SIGHT;
use crate::size_limits;
use crate::toml_file::Diagnostic;

/// The JSON of each, in bytes, less its id and name.
const TILE_RUN: usize = 14;
const ENTITY: usize = 200;
const STATUS: usize = 25;
const CLOUD: usize = 13;
/// The party, the cells in sight, what has gone, and the events that are told past their limit.
const THE_REST: usize = 192 * 1024;

/// Beyond the floor's capacity come kits, a practice run's potions and conjured monsters.
const ENTITIES: usize = size_limits::THINGS + HEROES * (size_limits::KIT + 10);
const STATUSES: usize = size_limits::STATUSES + HEROES * size_limits::STATUSES_PER_ACTOR;
const CLOUDS: usize = HEROES * CELLS_IN_SIGHT;
/// Abilities, and perks that are learnt or on offer.
const ON_SHEETS: usize = HEROES * (size_limits::ABILITIES_PER_HERO + TOP_LEVEL as usize + 3);

/// Says by how much a message could pass its limit, on a floor of this size.
pub(crate) fn message_size_error(content: &Content, floor: Size) -> Option<String> {
    let bytes = most_bytes(content, floor);
    (bytes > SERVER_MESSAGE_BYTES).then(|| {
        let (excess, limit) = ((bytes - SERVER_MESSAGE_BYTES).div_ceil(1024), SERVER_MESSAGE_BYTES >> 20);
        format!("what players are sent could pass the limit of {limit} MiB by {excess} KiB")
    })
}

/// The mistake is put on the entry that adds most.
pub(super) fn check(content: &Content, pack: &Pack<'_>) -> Option<Diagnostic> {
    let floor = content.stages.values().map(|stage| size_of_floor(stage)).max_by_key(|size| size.area())?;
    let problem = message_size_error(content, floor)?;
    let share = |&(section, id): &Key<'_>| match (section, content.looks.get(id)) {
        ("stage", _) => content.stages.get(id).map_or(0, |stage| size_of_floor(stage).area() * TILE_RUN),
        ("vault", _) | (_, None) => 0,
        ("tile", Some(look)) => in_legend(id, look) + floor.area() * json_bytes(id),
        ("monster" | "item" | "prop" | "disguise", Some(look)) => {
            in_legend(id, look) + ENTITIES * label(id, look)
        }
        (_, Some(look)) => in_legend(id, look),
    };
    let remedy = "shorten texts, names and ids, or take entries out. This entry adds most";
    pack.error_at(pack.places.keys().copied().max_by_key(share)?, format!("{problem}; {remedy}"))
}

pub(crate) fn most_bytes(content: &Content, floor: Size) -> usize {
    let tiles = floor.area() * (TILE_RUN + longest(content.tiles.keys()));
    tiles + content.message_bytes.get_or_init(|| most_bytes_besides_tiles(content))
}

fn most_bytes_besides_tiles(content: &Content) -> usize {
    let things = content.breeds.keys().chain(content.items.keys()).chain(content.props.keys());
    let labels = things.chain(content.disguises.keys());
    let label = labels.filter_map(|id| Some(label(id.as_str(), content.looks.get(id)?))).max().unwrap_or(0);
    let legend: usize = content.looks.iter().map(|(id, look)| in_legend(id.as_str(), look)).sum();
    legend
        + ENTITIES * (ENTITY + label)
        + STATUSES * (STATUS + longest(content.statuses.keys()))
        + CLOUDS * (CLOUD + longest(content.clouds.keys()))
        + ON_SHEETS * (1 + longest(content.abilities.keys().chain(content.perks.keys())))
        + size_limits::MARKS * size_limits::CELL_BYTES
        + size_limits::EVENT_BYTES
        + THE_REST
}

fn longest<'a>(ids: impl Iterator<Item = &'a Kind>) -> usize {
    ids.map(json_bytes).max().unwrap_or(0)
}

fn size_of_floor(stage: &Stage) -> Size {
    stage.map.as_ref().and_then(|map| ascii_map::size(map.get_ref())).unwrap_or(Size::STANDARD)
}

fn in_legend(id: &str, look: &Look) -> usize {
    json_bytes(&(id, look))
}

/// An entity has its id and its name. A corpse has its monster's name too.
fn label(id: &str, look: &Look) -> usize {
    json_bytes(id).max("\"corpse\" corpse".len()) + json_bytes(&look.name)
}

fn json_bytes<T: Serialize + ?Sized>(value: &T) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}

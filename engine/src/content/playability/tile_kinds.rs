//! Checks that no floor needs more kinds of tile than a view can show.

use std::collections::BTreeSet;
use std::sync::Arc;

use protocol::{Kind, TileMap};

use super::ContentPack;
use crate::content::{Content, FloorMood, Stage};
use crate::mapgen::SPECIAL_TILES;
use crate::toml_file::Diagnostic;

/// The tiles that a generator or a map's default symbols can lay.
const BASIC_TILES: [&str; 8] = ["wall", "floor", "door", "stairs", "pillar", "water", "carpet", "rubble"];

pub(super) fn check(pack: &ContentPack) -> Option<Diagnostic> {
    let (content, most) = (pack.content, TileMap::MOST_KINDS);
    if content.tiles.len() <= most {
        return None;
    }
    content.stages.iter().find_map(|(id, stage)| {
        let kinds = Some(possible_kinds(content, id, stage)).filter(|kinds| kinds.len() > most)?;
        let message = format!(
            "a floor holds {most} kinds of tile at most, and this one could need {}; \
             share tiles between its vaults, or move some vaults to other depths",
            kinds.len()
        );
        pack.blame(("stage", id.as_str()), &message, kinds.into_iter().map(|kind| ("tile", kind)))
    })
}

/// The tiles of the stage and of every vault that it could have, and the tiles that those turn into.
fn possible_kinds<'a>(content: &'a Content, id: &Kind, stage: &'a Stage) -> BTreeSet<&'a str> {
    let habitat = content.habitat(id, stage);
    let vaults = content.vaults.iter().filter(|&(id, vault)| {
        let decks = stage.decks.keys().filter_map(|deck| content.get(deck)).flat_map(|deck| &deck.cards);
        let is_named = stage.landmarks.iter().chain(decks).any(|named| named.id() == id);
        stage.map.is_none() && (is_named || vault.found.weight_at(habitat) > 0)
    });
    let legends = vaults.map(|(_, vault)| &vault.legend).chain([&stage.legend]);
    let drawn = legends.flat_map(|legend| legend.values()).filter_map(|symbol| symbol.get_ref().tile());
    let can_be_dealt = |mood: &&Arc<FloorMood>| stage.moods > 0 && mood.found.weight_at(habitat) > 0;
    let moods =
        content.moods.values().filter(can_be_dealt).chain(stage.mood.iter().filter_map(|id| content.get(id)));
    let laid = stage
        .patches
        .iter()
        .chain(moods.flat_map(|mood| &mood.patches))
        .map(|patch| &patch.tile)
        .chain(stage.palette.values());
    let named = drawn.chain(laid.map(|tile| tile.id())).map(Kind::as_str);
    let (mut pending, mut found) =
        (Vec::from_iter(named.chain(BASIC_TILES).chain(SPECIAL_TILES)), BTreeSet::new());
    while let Some(kind) = pending.pop() {
        if found.insert(kind)
            && let Some(tile) = content.tiles.get(kind)
        {
            let shifted = tile.shifts.iter().filter_map(|shift| shift.tile.as_ref());
            pending.extend(shifted.chain(&tile.trodden).chain(&tile.unlocks).map(|next| next.as_str()));
        }
    }
    found
}

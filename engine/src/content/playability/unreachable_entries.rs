//! Finds a pack's regions, forks and sprites that no run could reach, which is nearly always a mistake.

use std::collections::BTreeSet;

use protocol::Kind;

use super::ContentPack;
use crate::content::Ref;
use crate::toml_file::Diagnostic;

/// What the ids of the page's own pictures, such as `page.explore`, have before the dot.
const PAGE_SPRITES: &str = "page";

pub(super) fn check(pack: &ContentPack) -> Vec<Diagnostic> {
    let content = pack.content;
    let forks: BTreeSet<_> = content.lengths.values().flat_map(|length| &length.forks).map(Ref::id).collect();
    let regions: BTreeSet<_> = content.forks.values().flat_map(|fork| &fork.regions).map(Ref::id).collect();
    let stray_forks = content.forks.keys().filter(|id| !forks.contains(id)).filter_map(|id| {
        pack.error_at(("fork", id.as_str()), "no run has this fork; add it to the `forks` of a length")
    });
    let stray_regions = content.regions.keys().filter(|id| !regions.contains(id)).filter_map(|id| {
        pack.error_at(
            ("region", id.as_str()),
            "no way leads to this region; add it to the `regions` of a fork",
        )
    });
    stray_forks.chain(stray_regions).chain(stray_sprites(pack)).collect()
}

fn stray_sprites(pack: &ContentPack) -> impl Iterator<Item = Diagnostic> {
    let content = pack.content;
    let bases: BTreeSet<_> = content.sprites.values().filter_map(|sprite| sprite.base()).collect();
    let is_drawn = move |id: &Kind| {
        let scene = id.as_str().split_once('.').map(|(scene, _)| scene);
        content.looks.contains_key(id)
            || bases.contains(id)
            || scene.is_some_and(|scene| scene == PAGE_SPRITES || content.scenes.contains_key(scene))
    };
    content.sprites.keys().filter(move |id| !is_drawn(id)).filter_map(|id| {
        pack.error_at(
            ("sprite", id.as_str()),
            "nothing has this id; a sprite takes the id of the thing that it shows",
        )
    })
}

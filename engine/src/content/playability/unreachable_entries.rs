//! Finds a pack's regions and forks that no run could reach, which is nearly always a forgotten line.

use std::collections::BTreeSet;

use super::ContentPack;
use crate::content::Ref;
use crate::toml_file::Diagnostic;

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
    stray_forks.chain(stray_regions).collect()
}

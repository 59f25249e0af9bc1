use std::collections::{BTreeMap, BTreeSet};

use protocol::Kind;

use super::{Content, ContentFile, Habitat, Stage};

#[derive(Debug, Default)]
pub(super) struct RegionIndex {
    /// Maps a stage to its region.
    regions: BTreeMap<Kind, Kind>,
    /// The built-in regions in which a pack has replaced a stage, without replacing the region too.
    required: BTreeSet<Kind>,
}

impl RegionIndex {
    /// Call once `content` has all its entries.
    pub(super) fn new<'a>(content: &Content, pack: impl Iterator<Item = &'a ContentFile> + Clone) -> Self {
        let own_regions: BTreeSet<&Kind> =
            pack.clone().flat_map(|file| file.region.keys()).map(|id| id.get_ref()).collect();
        let mut all: Vec<_> = content.regions.iter().collect();
        // The first region to claim a stage keeps it, so that a second claim is reported in the pack.
        all.sort_by_key(|(id, _)| own_regions.contains(id));
        let mut regions = BTreeMap::new();
        for (id, region) in all {
            region
                .stages
                .iter()
                .for_each(|stage| _ = regions.entry(stage.id().clone()).or_insert(id.clone()));
        }
        let changed =
            pack.flat_map(|file| file.stage.keys()).filter_map(|stage| regions.get(stage.get_ref()));
        let required = changed.filter(|region| !own_regions.contains(region)).cloned().collect();
        Self { regions, required }
    }
}

impl Content {
    pub(crate) fn region_of(&self, stage: &Kind) -> Option<&Kind> {
        self.region_index.regions.get(stage)
    }

    /// Whether a fork with this region always leads to it, so that a pack's own stage is always played.
    pub(crate) fn is_required(&self, region: &Kind) -> bool {
        self.region_index.required.contains(region)
    }

    pub(crate) fn habitat(&self, id: &Kind, stage: &Stage) -> Habitat<'_> {
        Habitat { depth: stage.depth, region: self.region_of(id) }
    }
}

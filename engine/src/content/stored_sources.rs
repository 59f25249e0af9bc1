//! The text that content was loaded from, so that a store can keep it and load it again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::region_index::RegionIndex;
use super::{Content, ContentFile};
use crate::toml_file::{Diagnostic, TomlFile};

/// The text of each content file. File names are omitted, so that a moved pack still compares equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sources {
    pub built_in: Vec<String>,
    pub pack: Vec<String>,
}

impl Sources {
    pub(super) fn new(built_in: &[TomlFile], pack: &[TomlFile]) -> Self {
        let texts = |files: &[TomlFile]| files.iter().map(|file| file.text().to_owned()).collect();
        Self { built_in: texts(built_in), pack: texts(pack) }
    }
}

impl Content {
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Loads stored content without checking it, because today's checks may be stricter than those it passed.
    pub fn from_sources(sources: Sources) -> Result<Arc<Self>, Diagnostic> {
        let (mut content, mut files) = (Self::default(), Vec::new());
        for text in sources.built_in.iter().chain(&sources.pack) {
            let parsed: ContentFile = TomlFile::new("stored content", text).parse()?;
            content.add_entries(&parsed);
            for (id, _, def) in parsed.entries() {
                content.looks.extend(def.legend_entry().map(|look| (id.get_ref().clone(), Arc::new(look))));
            }
            files.push(parsed);
        }
        content.sort_entries();
        content.index_ladder();
        content.region_index = RegionIndex::new(&content, files[sources.built_in.len()..].iter());
        content.sources = sources;
        Ok(Arc::new(content))
    }
}

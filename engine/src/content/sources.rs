//! The text that content was loaded from, so that a store can keep it and load it again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Content, File};
use crate::toml_file::{Diagnostic, TomlFile};

/// The text of each file. Names are left out: a pack is the same content wherever it lies.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sources {
    pub built_in: Vec<String>,
    /// Their entries add to the built-in ones, or replace them.
    pub pack: Vec<String>,
}

impl Sources {
    pub(super) fn of(built_in: &[TomlFile], pack: &[TomlFile]) -> Self {
        let texts = |documents: &[TomlFile]| documents.iter().map(|it| it.text().to_owned()).collect();
        Self { built_in: texts(built_in), pack: texts(pack) }
    }
}

impl Content {
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Loads content that has been played before. It is only parsed, since today's checks may be stricter
    /// than those that it passed.
    pub fn from_sources(sources: Sources) -> Result<Arc<Self>, Diagnostic> {
        let mut content = Self::default();
        for text in sources.built_in.iter().chain(&sources.pack) {
            let file: File = TomlFile::new("stored content", text).parse()?;
            content.take_in(&file);
            for (id, _, def) in file.entries() {
                content.looks.extend(def.look().map(|look| (id.get_ref().clone(), Arc::new(look))));
            }
        }
        content.sources = sources;
        Ok(Arc::new(content))
    }
}

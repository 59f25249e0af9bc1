use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use protocol::{Cue, Look, Scene};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Table};

use super::{Content, Def, Diagnostic, TomlFile};
use crate::toml_file::unknown;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SceneDef {
    pub name: Arc<str>,
    /// What has happened so far, in a sentence or two, for a party that comes back another night.
    #[serde(default)]
    pub recap: Arc<str>,
    pub cues: Vec<Spanned<WrittenCue>>,
}

/// A client overlooks what it does not know in a cue, but in a file that is a mistake.
#[derive(Debug)]
pub(crate) struct WrittenCue(pub Cue);

impl<'de> Deserialize<'de> for WrittenCue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(CueReader)
    }
}

/// Only an error from within a visitor is given the line of the cue, rather than that of the list.
struct CueReader;

impl<'de> Visitor<'de> for CueReader {
    type Value = WrittenCue;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table of keys")
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<WrittenCue, A::Error> {
        let written = Table::deserialize(MapAccessDeserializer::new(keys))?;
        let cue: Cue = written.clone().try_into().map_err(|error| A::Error::custom(error.message()))?;
        let understood = Table::try_from(&cue).map_err(A::Error::custom)?;
        let problem = match written.keys().find(|key| !understood.contains_key(*key)) {
            _ if cue == Cue::Unknown => {
                "`do` is one of show, party, hide, move, flash, say, sound and wait".into()
            }
            Some(key) => unknown("key", key, understood.keys().map(String::as_str)),
            None => return Ok(WrittenCue(cue)),
        };
        Err(A::Error::custom(problem))
    }
}

impl Def for SceneDef {
    fn look(&self) -> Option<Look> {
        let mut look = Look::default();
        (look.name, look.about, look.glyph) = (self.name.clone(), self.recap.clone(), '*');
        look.scene.insert(Scene::default()).cues =
            self.cues.iter().map(|cue| cue.get_ref().0.clone()).collect();
        Some(look)
    }

    fn check(&self, _: &Content, document: &TomlFile, _: usize) -> Result<(), Diagnostic> {
        let mut cast = BTreeSet::new();
        for cue in &self.cues {
            match &cue.get_ref().0 {
                Cue::Show { actor, .. } => _ = cast.insert(actor.as_str()),
                Cue::Party { .. } => _ = cast.insert("party"),
                Cue::Hide { actor, .. } | Cue::Move { actor, .. } | Cue::Flash { actor, .. }
                    if !cast.contains(&&**actor) =>
                {
                    return Err(document
                        .error_at(cue.span().start, format!("the actor `{actor}` has not been shown")));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

use std::collections::BTreeSet;
use std::fmt;

use protocol::{Cue, Scene};
use serde::Deserializer;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use toml::{Spanned, Table};

use super::*;
use crate::toml_file::unknown_name;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SceneDef {
    pub name: Arc<str>,
    /// A short summary of the story so far, shown to a party that resumes its game.
    #[serde(default)]
    pub recap: Arc<str>,
    pub cues: Vec<Spanned<StrictCue>>,
}

/// Parses a [`Cue`], but rejects unknown keys and kinds. `Cue` itself ignores them, to suit old clients.
#[derive(Debug)]
pub(crate) struct StrictCue(pub Cue);

impl<'de> Deserialize<'de> for StrictCue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(StrictCueVisitor)
    }
}

/// Checks each cue while it is parsed, so that an error points at the cue's line and not at the list's.
struct StrictCueVisitor;

impl<'de> Visitor<'de> for StrictCueVisitor {
    type Value = StrictCue;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table of keys")
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<StrictCue, A::Error> {
        let written = Table::deserialize(MapAccessDeserializer::new(keys))?;
        let cue: Cue = written.clone().try_into().map_err(|error| A::Error::custom(error.message()))?;
        let known_keys = Table::try_from(&cue).map_err(A::Error::custom)?;
        let message = match written.keys().find(|key| !known_keys.contains_key(*key)) {
            _ if cue == Cue::Unknown => {
                "`do` is one of show, party, hide, move, flash, say, sound and wait".into()
            }
            Some(key) => unknown_name("key", key, known_keys.keys().map(String::as_str)),
            None => return Ok(StrictCue(cue)),
        };
        Err(A::Error::custom(message))
    }
}

impl Def for SceneDef {
    fn legend_entry(&self) -> Option<Look> {
        let mut look = Look::default();
        (look.name, look.about, look.glyph) = (self.name.clone(), self.recap.clone(), '*');
        look.scene.insert(Scene::default()).cues =
            self.cues.iter().map(|cue| cue.get_ref().0.clone()).collect();
        Some(look)
    }

    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        let mut shown = BTreeSet::new();
        for cue in &self.cues {
            match &cue.get_ref().0 {
                Cue::Show { actor, .. } => _ = shown.insert(actor.as_str()),
                Cue::Party { .. } => _ = shown.insert("party"),
                Cue::Hide { actor, .. } | Cue::Move { actor, .. } | Cue::Flash { actor, .. }
                    if !shown.contains(&&**actor) =>
                {
                    let message = format!("the actor `{actor}` has not been shown");
                    return Err(context.file.error_at(cue.span().start, message));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

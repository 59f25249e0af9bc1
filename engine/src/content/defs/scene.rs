use std::sync::Arc;

use protocol::{Cue, Look, Scene};
use serde::Deserialize;
use toml::Spanned;

use super::{Content, Def, Document, Mistake};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SceneDef {
    pub name: Arc<str>,
    /// What has happened so far, in a sentence or two, for a party that comes back another night.
    #[serde(default)]
    pub recap: Arc<str>,
    pub cues: Vec<Spanned<Cue>>,
}

impl Def for SceneDef {
    fn look(&self) -> Option<Look> {
        let mut look = Look::default();
        (look.name, look.about, look.glyph) = (self.name.clone(), self.recap.clone(), '*');
        look.scene.insert(Scene::default()).cues =
            self.cues.iter().map(|cue| cue.get_ref().clone()).collect();
        Some(look)
    }

    fn check(&self, _: &Content, document: &Document, _: usize) -> Result<(), Mistake> {
        let mut cast = Vec::new();
        for cue in &self.cues {
            let mistake = |problem: String| Err(document.mistake(cue.span().start, problem));
            match cue.get_ref() {
                Cue::Show { actor, .. } => cast.push(actor.as_str()),
                Cue::Party { .. } => cast.push("party"),
                Cue::Hide { actor } | Cue::Move { actor, .. } | Cue::Flash { actor, .. }
                    if !cast.contains(&&**actor) =>
                {
                    return mistake(format!("the actor `{actor}` has not been shown"));
                }
                Cue::Unknown => {
                    return mistake(
                        "`do` is one of show, party, hide, move, flash, say, sound and wait".into(),
                    );
                }
                _ => {}
            }
        }
        Ok(())
    }
}

use protocol::{Look, Pos};
use serde::Deserialize;
use toml::Spanned;

use super::{Content, Def, Diagnostic, Rarity, TomlFile};
use crate::mapgen::Rect;
use crate::mapgen::ascii_map::{self, Symbols};

/// A drawn room that is set into a floor. It is a scenario too: its digits are on its rim, where
/// passages join it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Vault {
    pub map: Spanned<String>,
    #[serde(default)]
    pub legend: Symbols,
    /// Without it, the vault is only ever some stage's landmark.
    #[serde(default)]
    pub found: Rarity,
    /// A floor has one puzzle at most, since all of a floor's mechanisms work together.
    #[serde(default)]
    pub puzzle: bool,
}

impl Vault {
    const MAX_WIDTH: i16 = 21;
    pub(crate) const MAX_HEIGHT: i16 = 13;
}

impl Def for Vault {
    fn look(&self) -> Option<Look> {
        None
    }

    fn check(&self, content: &Content, document: &TomlFile, at: usize) -> Result<(), Diagnostic> {
        let Some(sketch) = ascii_map::proofread(&self.map, &self.legend, content, document)? else {
            return Ok(());
        };
        let (width, height) = (sketch.terrain.size().width(), sketch.terrain.size().height());
        let inside = Rect::sized(Pos::default(), width, height).grown(-1);
        let problem = if width > Self::MAX_WIDTH || height > Self::MAX_HEIGHT {
            format!("a vault has {} columns and {} rows at most", Self::MAX_WIDTH, Self::MAX_HEIGHT)
        } else if sketch.starts.iter().all(|&pos| inside.contains(pos)) {
            "a vault needs a digit on its rim, for a passage to join".into()
        } else {
            return Ok(());
        };
        Err(document.error_at(at, problem))
    }
}

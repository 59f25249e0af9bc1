use protocol::Look;
use serde::Deserialize;
use toml::Spanned;

use super::{Content, Def, Document, Habitat, Mistake};
use crate::drawing::{self, Symbols};

/// A drawn room that is set into a floor. It is a scenario too: its digits are on its rim, where
/// passages join it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Vault {
    pub map: Spanned<String>,
    #[serde(default)]
    pub legend: Symbols,
    pub found: Habitat,
    /// A floor has one puzzle at most, since all of a floor's mechanisms work together.
    #[serde(default)]
    pub puzzle: bool,
}

impl Def for Vault {
    fn look(&self) -> Option<Look> {
        None
    }

    fn check(&self, content: &Content, document: &Document, _: usize) -> Result<(), Mistake> {
        drawing::checked(&self.map, &self.legend, content, document).map(drop)
    }
}

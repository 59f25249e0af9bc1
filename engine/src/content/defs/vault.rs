use protocol::Pos;
use toml::Spanned;

use super::*;
use crate::mapgen::Rect;
use crate::mapgen::ascii_map::{self, Symbols};

/// A hand-drawn room that is placed in a generated floor. Corridors join it at the digits on its edge.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Vault {
    pub map: Spanned<String>,
    #[serde(default)]
    pub legend: Symbols,
    /// Without `found`, the vault appears only on stages that list it in `landmarks`.
    #[serde(default)]
    pub found: Rarity,
    /// A floor has at most one puzzle, because mechanisms react to tiles anywhere on the floor.
    #[serde(default)]
    pub puzzle: bool,
}

impl Vault {
    const MAX_WIDTH: i16 = 21;
    pub(crate) const MAX_HEIGHT: i16 = 13;
}

impl Def for Vault {
    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        let plan = ascii_map::validate(&self.map, &self.legend, context.content, context.file)?;
        let Some(plan) = plan else { return Ok(()) };
        let (width, height) = (plan.terrain.size().width(), plan.terrain.size().height());
        let inside = Rect::sized(Pos::default(), width, height).grown(-1);
        let message = if width > Self::MAX_WIDTH || height > Self::MAX_HEIGHT {
            format!("a vault has {} columns and {} rows at most", Self::MAX_WIDTH, Self::MAX_HEIGHT)
        } else if plan.starts.iter().all(|&pos| inside.contains(pos)) {
            "a vault needs a digit on its rim, for a passage to join".into()
        } else {
            return Ok(());
        };
        Err(context.error(message))
    }
}

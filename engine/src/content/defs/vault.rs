use protocol::Pos;
use toml::Spanned;

use super::*;
use crate::mapgen::Rect;
use crate::mapgen::ascii_map::{self, Symbols};

/// A hand-drawn room in a generated floor. Digits on the edge of its map mark where corridors connect.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Vault {
    pub map: Spanned<String>,
    /// Further drawings with the same legend. The seed picks one of these, or `map`.
    #[serde(default)]
    pub variants: Vec<Spanned<String>>,
    #[serde(default)]
    pub legend: Symbols,
    /// The depths at which the vault appears at random. If omitted, it appears only where a stage names it.
    #[serde(default)]
    pub found: Rarity,
    /// Whether the vault is a puzzle. A floor has at most one, or their mechanisms would trigger each other.
    #[serde(default)]
    pub puzzle: bool,
}

impl Vault {
    const MAX_WIDTH: i16 = 21;
    pub(crate) const MAX_HEIGHT: i16 = 13;

    pub(crate) fn drawings(&self) -> impl Iterator<Item = &Spanned<String>> {
        [&self.map].into_iter().chain(&self.variants)
    }

    fn validate_drawing(&self, map: &Spanned<String>, context: &EntryContext) -> Result<(), Diagnostic> {
        let plan = ascii_map::validate(map, &self.legend, context.content, context.file)?;
        let Some(plan) = plan else { return Ok(()) };
        let (width, height) = (plan.terrain.size().width(), plan.terrain.size().height());
        let inside = Rect::sized(Pos::default(), width, height).grown(-1);
        let message: String = if width > Self::MAX_WIDTH || height > Self::MAX_HEIGHT {
            format!("a vault has {} columns and {} rows at most", Self::MAX_WIDTH, Self::MAX_HEIGHT)
        } else if plan.starts.iter().all(|&pos| inside.contains(pos)) {
            "a vault needs a digit on its rim, for a passage to join".into()
        } else {
            return Ok(());
        };
        let is_variant = map.span() != self.map.span();
        Err(if is_variant {
            context.file.error_at(map.span().start, message)
        } else {
            context.error(message)
        })
    }
}

impl Def for Vault {
    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        self.drawings().try_for_each(|map| self.validate_drawing(map, context))
    }
}

/// Vaults of which a floor gets one, such as shops. A run sees each before it sees any again.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct VaultDeck {
    pub cards: Vec<Ref<Vault>>,
}

impl Def for VaultDeck {
    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        let puzzle = self.cards.iter().find(|id| context.content.get(id).is_some_and(|vault| vault.puzzle));
        puzzle.map_or(Ok(()), |id| {
            Err(context.error(format!(
                "the puzzle `{}` cannot be in a deck, since a floor has one at most",
                id.id()
            )))
        })
    }
}

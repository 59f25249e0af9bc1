use protocol::Occasion;

use super::*;
use crate::rules::effects::Effect;

/// A status effect. The log puts its name after "is", as in "is burning".
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatusDef {
    pub look: Appearance,
    /// A good status can be given to a friend at any time, and cures do not remove it.
    #[serde(default)]
    pub good: bool,
    /// If true, the status is logged only when an actor inflicts it.
    /// This keeps water from logging "wet" at every step.
    #[serde(default)]
    pub quiet: bool,
    #[serde(default)]
    pub traits: Traits,
    #[serde(default)]
    pub each_round: Vec<Effect>,
}

impl Def for StatusDef {
    fn legend_entry(&self) -> Option<Look> {
        let mut look = self.look.to_look_with(&self.traits);
        effect_descriptions::add_effects(&mut look, Occasion::Round, &self.each_round);
        Some(look)
    }
}

use protocol::EliteFacts;

use super::monster::habits_of;
use super::*;
use crate::ai::BehaviourDef;

/// A trait that turns any monster into an elite. Its name goes before the monster's, as in "swift orc".
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Elite {
    pub look: Appearance,
    #[serde(default)]
    pub found: Rarity,
    /// The percentage of the monster's usual health.
    #[serde(default = "full_percent")]
    pub health: u32,
    #[serde(default)]
    pub traits: Traits,
    /// Tried before the monster's own.
    #[serde(default)]
    pub behaviours: Vec<BehaviourDef>,
}

impl Elite {
    /// False if the breed already has one of the behaviours, since two of a kind would share their state.
    pub(crate) fn suits(&self, breed: &Breed) -> bool {
        let kind = std::mem::discriminant;
        !self.behaviours.iter().any(|added| breed.behaviours.iter().any(|own| kind(own) == kind(added)))
    }
}

impl Def for Elite {
    fn legend_entry(&self) -> Option<Look> {
        let mut look = self.look.to_look_with(&self.traits);
        look.elite.insert(EliteFacts::default()).habits = habits_of(&self.behaviours);
        Some(look)
    }

    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        require_no_lasting_flags(&self.traits, context)?;
        require_percentages(&[self.health], context)
    }
}

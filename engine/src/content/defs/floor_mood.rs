use protocol::FloorMoodFacts;
use protocol::limits::SIGHT_RADIUS;
use protocol::{Affects, Team};

use super::*;
use crate::rules::effects::Effect;

/// A change to how one floor is played, such as darkness.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FloorMood {
    pub look: Appearance,
    #[serde(default)]
    pub found: Rarity,
    #[serde(default)]
    pub traits: Traits,
    /// Who has the `traits`, as the party sees it. With `None`, everyone has them.
    pub affects: Option<Affects>,
    /// How far everyone sees.
    pub sight: Option<u32>,
    /// Laid after the stage's own.
    #[serde(default)]
    pub patches: Vec<Patch>,
    /// The percentage of the stage's `population` that the floor has.
    #[serde(default = "full_percent")]
    pub population: u32,
    /// The percent chance that a band is awake from the start.
    pub awake: Option<u32>,
    /// Added to the stage's `elites`.
    #[serde(default)]
    pub elites: u32,
    pub outbreak: Option<Outbreak>,
}

/// Effects that strike a random cell near a fight.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Outbreak {
    /// The chance in each round of a fight.
    pub percent: u32,
    pub effects: Vec<Effect>,
}

impl FloorMood {
    /// The least sight at which a hero can still see a foe coming.
    const MIN_SIGHT: u32 = 2;

    pub(crate) fn gives_traits_to(&self, team: Team) -> bool {
        match team {
            Team::Ally => self.affects != Some(Affects::Foes),
            Team::Foe => self.affects != Some(Affects::Friends),
            _ => false,
        }
    }
}

impl Def for FloorMood {
    fn legend_entry(&self) -> Option<Look> {
        let mut look = self.look.to_look_with(&self.traits);
        let facts = look.floor_mood.insert(FloorMoodFacts::default());
        facts.affects_party = self.gives_traits_to(Team::Ally);
        facts.affects_foes = self.gives_traits_to(Team::Foe);
        facts.sight = self.sight;
        Some(look)
    }

    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        let sights = Self::MIN_SIGHT..=SIGHT_RADIUS.unsigned_abs();
        if self.sight.is_some_and(|sight| !sights.contains(&sight)) {
            return Err(context.error(format!("`sight` goes from {} to {}", sights.start(), sights.end())));
        }
        require_no_lasting_flags(&self.traits, context)?;
        Patch::validate_all(&self.patches, context)?;
        require_percentages(&[self.population], context)
    }
}

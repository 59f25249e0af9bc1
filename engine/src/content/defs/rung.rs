use protocol::{RungFacts, RungSubject};

use super::*;

/// The ladder is limited, because each lookup of a creature's traits scans the run's rungs.
const MAX_RUNGS: u32 = 100;

/// One step of the ladder. A run on a rung has the rules of every lower rung too.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rung {
    pub look: Appearance,
    pub number: u32,
    /// Who has the `traits`.
    #[serde(default)]
    pub affects: RungSubject,
    #[serde(default)]
    pub traits: Traits,
    /// Added to each ordinary floor's `elites`.
    #[serde(default)]
    pub elites: u32,
    /// The percent chance that a band is awake from the start, unless the floor's mood sets one.
    pub awake: Option<u32>,
    /// The least percent chance that an ordinary floor has a mood.
    pub moods: Option<u32>,
    pub perks_on_offer: Option<u32>,
    /// Whether the run is lost when everyone is down, even with embers left.
    #[serde(default)]
    pub no_rekindling: bool,
}

impl Content {
    /// The number of the ladder's top rung.
    pub fn top_rung(&self) -> u32 {
        self.ladder.len() as u32
    }

    pub fn rung_id(&self, number: u32) -> Option<&Kind> {
        self.ladder.get(number.checked_sub(1)? as usize).map(|(id, _)| id)
    }

    pub(in crate::content) fn index_ladder(&mut self) {
        self.ladder = self.rungs.iter().map(|(id, rung)| (id.clone(), rung.clone())).collect();
        self.ladder.sort_by_key(|(_, rung)| rung.number);
    }

    pub(crate) fn rungs_up_to(&self, number: u32) -> impl Iterator<Item = (&Kind, &Rung)> {
        self.ladder.iter().take(number as usize).map(|(id, rung)| (id, &**rung))
    }
}

impl Def for Rung {
    fn legend_entry(&self) -> Option<Look> {
        let mut look = self.look.to_look_with(&self.traits);
        let facts = look.rung.insert(RungFacts::default());
        (facts.number, facts.affects) = (self.number, self.affects);
        Some(look)
    }

    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        let ladder = &context.content.ladder;
        let with_number = |number: u32| {
            let first = ladder.partition_point(|(_, rung)| rung.number < number);
            ladder[first..].iter().take_while(move |(_, rung)| rung.number == number).map(|(id, _)| id)
        };
        let message = if !(1..=MAX_RUNGS).contains(&self.number) {
            format!("a rung's `number` goes from 1 to {MAX_RUNGS}")
        } else if let Some(other) = with_number(self.number).find(|&id| id != context.id) {
            format!("the rung `{other}` has the number {} too; to replace a rung, use its id", self.number)
        } else if self.number > 1 && with_number(self.number - 1).next().is_none() {
            format!("there is no rung {}, so no win could open this one", self.number - 1)
        } else if self.perks_on_offer.is_some_and(|count| !(1..=3).contains(&count)) {
            "`perks_on_offer` goes from 1 to 3".into()
        } else if self.awake.max(self.moods) > Some(100) {
            "`awake` and `moods` give chances, from 0 to 100".into()
        } else {
            return require_no_lasting_flags(&self.traits, context);
        };
        Err(context.error(message))
    }
}

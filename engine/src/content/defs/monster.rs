use protocol::{Habit, MonsterFacts, PhaseFacts, Team};

use super::*;
use crate::ai::BehaviourDef;
use crate::rules::effects::Effect;
use crate::rules::time::NORMAL_SPEED;

/// The most behaviour descriptions listed for one kind of monster. Removing duplicates takes quadratic time.
const MAX_HABITS: usize = 1_000;

/// A kind of monster.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Breed {
    pub look: Appearance,
    pub hp: u32,
    pub damage: (u32, u32),
    pub accuracy: u32,
    #[serde(default)]
    pub found: Rarity,
    /// The tile that the monster prefers to spawn on, such as water for an eel.
    pub ground: Option<Ref<Tile>>,
    #[serde(default)]
    pub escort: Vec<Ref<Breed>>,
    /// The percent chance that the monster wakes when a hero acts in its sight.
    #[serde(default = "default_alertness")]
    pub alertness: u32,
    #[serde(default = "default_xp")]
    pub xp: u32,
    #[serde(default)]
    pub drops: Vec<Ref<ItemDef>>,
    #[serde(default)]
    pub team: Team,
    #[serde(default)]
    pub says: Vec<Arc<str>>,
    #[serde(default)]
    pub buys: bool,
    /// Keeps a creature that is never met as a foe out of players' records.
    #[serde(default)]
    pub unlisted: bool,
    #[serde(default)]
    pub traits: Traits,
    /// Each turn these are tried in order. If none takes the turn, the monster hunts and attacks.
    #[serde(default)]
    pub behaviours: Vec<BehaviourDef>,
    /// A monster with phases is a boss.
    #[serde(default)]
    pub phases: Vec<Phase>,
}

/// One part of a boss fight. The phase's behaviours are tried before the breed's own.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Phase {
    /// The percentage of health at which the phase begins: 100 for the first phase.
    pub at: u32,
    #[serde(default)]
    pub on_start: Vec<Effect>,
    #[serde(default)]
    pub traits: Traits,
    #[serde(default)]
    pub behaviours: Vec<BehaviourDef>,
}

fn default_alertness() -> u32 {
    20
}

fn default_xp() -> u32 {
    1
}

impl Breed {
    /// Whether the monster belongs where it is placed, because it never walks or needs its `ground`.
    pub(crate) fn stays_put(&self) -> bool {
        self.ground.is_some() || self.behaviours.iter().any(|it| matches!(it, BehaviourDef::StandStill(_)))
    }
}

pub(super) fn habits_of<'a>(behaviours: impl IntoIterator<Item = &'a BehaviourDef>) -> Vec<Habit> {
    let mut habits = Vec::new();
    for habit in behaviours.into_iter().filter_map(BehaviourDef::habit).take(MAX_HABITS) {
        if !habits.contains(&habit) {
            habits.push(habit);
        }
    }
    habits
}

impl Def for Breed {
    fn legend_entry(&self) -> Option<Look> {
        let mut look = self.look.to_look_with(&self.traits);
        let facts = look.monster.insert(MonsterFacts::default());
        facts.damage = self.damage;
        facts.accuracy = self.accuracy;
        facts.armour = self.traits.armour.max(0).unsigned_abs();
        facts.speed = NORMAL_SPEED.saturating_add_signed(self.traits.speed);
        facts.boss = !self.phases.is_empty();
        facts.buys = self.buys;
        for phase in &self.phases {
            let mut phase_facts = PhaseFacts::default();
            phase_facts.traits = effect_descriptions::wire_traits(&phase.traits);
            facts.phases.push(phase_facts);
        }
        let behaviours = self.behaviours.iter().chain(self.phases.iter().flat_map(|phase| &phase.behaviours));
        facts.habits = habits_of(behaviours);
        Some(look)
    }

    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        let phases_descend = self.phases.first().is_none_or(|first| first.at == 100)
            && self.phases.is_sorted_by(|a, b| a.at > b.at);
        let message = match self.team {
            _ if self.hp == 0 => "a monster needs at least 1 `hp`",
            _ if !phases_descend => "the first phase is `at = 100`, and each later one is lower",
            Team::Ally => "an ally needs a hero to follow; make it a `captive`, or summon it",
            _ => return Ok(()),
        };
        Err(context.error(message))
    }
}

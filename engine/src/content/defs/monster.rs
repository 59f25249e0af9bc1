use std::sync::Arc;

use protocol::{Look, MonsterFacts, Team};
use serde::Deserialize;

use super::{Appearance, Content, Def, Diagnostic, ItemDef, Rarity, Ref, Tile, TomlFile};
use crate::ai::Behaviour;
use crate::rules::powers::Effect;
use crate::rules::time::NORMAL_SPEED;
use crate::rules::traits::Traits;

/// Each is compared with all those before it.
const MOST_HABITS: usize = 1_000;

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
    /// A tile that it starts on, where there is one to be had.
    pub ground: Option<Ref<Tile>>,
    /// Those that come with it.
    #[serde(default)]
    pub escort: Vec<Ref<Breed>>,
    /// The chance, in percent, that it wakes when a hero acts in its sight.
    #[serde(default = "usual_alertness")]
    pub alertness: u32,
    /// About fifteen make a level.
    #[serde(default = "usual_xp")]
    pub xp: u32,
    #[serde(default)]
    pub drops: Vec<Ref<ItemDef>>,
    #[serde(default)]
    pub team: Team,
    /// What it says, in turn, when talked to or freed.
    #[serde(default)]
    pub says: Vec<Arc<str>>,
    #[serde(default)]
    pub buys: bool,
    #[serde(default)]
    pub traits: Traits,
    /// Asked in order each turn. If none acts, it hunts and bumps.
    #[serde(default)]
    pub behaviours: Vec<Behaviour>,
    /// With any, it is a boss.
    #[serde(default)]
    pub phases: Vec<Phase>,
}

/// A stretch of a boss fight. Its behaviours come before the breed's own.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Phase {
    /// It begins when health is down to this, in percent. The first has 100.
    pub at: u32,
    /// Done to the boss as it begins.
    #[serde(default)]
    pub on_start: Vec<Effect>,
    #[serde(default)]
    pub traits: Traits,
    #[serde(default)]
    pub behaviours: Vec<Behaviour>,
}

fn usual_alertness() -> u32 {
    20
}

fn usual_xp() -> u32 {
    1
}

impl Def for Breed {
    fn look(&self) -> Option<Look> {
        let mut look = self.look.with_traits(&self.traits);
        let facts = look.monster.insert(MonsterFacts::default());
        facts.damage = self.damage;
        facts.accuracy = self.accuracy;
        facts.armour = self.traits.armour.max(0).unsigned_abs();
        facts.speed = NORMAL_SPEED.saturating_add_signed(self.traits.speed);
        facts.boss = !self.phases.is_empty();
        facts.buys = self.buys;
        let behaviours = self.behaviours.iter().chain(self.phases.iter().flat_map(|phase| &phase.behaviours));
        for habit in behaviours.filter_map(Behaviour::habit).take(MOST_HABITS) {
            if !facts.habits.contains(&habit) {
                facts.habits.push(habit);
            }
        }
        Some(look)
    }

    fn check(&self, _: &Content, document: &TomlFile, at: usize) -> Result<(), Diagnostic> {
        let falling = self.phases.first().is_none_or(|first| first.at == 100)
            && self.phases.is_sorted_by(|a, b| a.at > b.at);
        let problem = match self.team {
            _ if self.hp == 0 => "a monster needs at least 1 `hp`",
            _ if !falling => "the first phase is `at = 100`, and each later one is lower",
            Team::Ally => "an ally needs a hero to follow; make it a `captive`, or summon it",
            _ => return Ok(()),
        };
        Err(document.error_at(at, problem))
    }
}

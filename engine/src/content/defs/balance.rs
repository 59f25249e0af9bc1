//! The numbers that fit a run to its difficulty, its party and the depth at which it starts.

use protocol::{Difficulty, DifficultyFacts, limits};

use super::*;

const DIFFICULTY_IDS: [&str; 3] = ["easy", "normal", "hard"];
const PARTY_SIZE_IDS: [&str; limits::HEROES] = ["1", "2", "3", "4", "5", "6", "7", "8"];
const MAX_COUNT: u32 = 100;

/// The health and the damage are percentages.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DifficultyDef {
    /// Only a difficulty that a pack adds has a name, and the next two keys.
    name: Option<Arc<str>>,
    #[serde(default)]
    about: Arc<str>,
    /// The built-in difficulty that it counts as.
    #[serde(default)]
    pub like: Difficulty,
    pub embers: u32,
    /// The embers that a boss's death adds.
    pub boss_embers: u32,
    pub monster_health: u32,
    pub monster_damage: u32,
    /// The damage of marked attacks, which replaces `monster_damage` for them.
    pub marked_damage: u32,
    /// The percentage points that each floor below the first adds to the health, and to both kinds of damage.
    #[serde(default)]
    pub health_per_floor: u32,
    #[serde(default)]
    pub damage_per_floor: u32,
    /// The least health that a lift after a fight gives.
    #[serde(default)]
    pub least_lift: u32,
    /// The actions that the party can spend on a floor before a hero who joins is a latecomer. With `None`,
    /// joining has no price.
    pub join_grace: Option<u32>,
}

/// What a party of one size meets. The percentages are of what a lone hero meets.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scaling {
    pub monsters: u32,
    pub health: u32,
    pub boss_health: u32,
    /// The health of the other foes in an arena.
    pub servant_health: u32,
    /// The damage of monsters' weapon attacks.
    pub swing: u32,
    /// The part of a spark that a kill gives each hero, in percent.
    pub sparks: u32,
    /// The part of a spark that a combination gives each of its two heroes, in percent.
    #[serde(default)]
    pub combination_sparks: u32,
    /// The percentage of health with which everyone rises after the whole party has fallen.
    pub rise_health: u32,
    /// The least number of embers that the party starts with, and has after a boss.
    pub embers: u32,
    /// How many heroes a stage's `supplies` are counted for.
    pub supplies: u32,
    /// How many of a stage's `bands` a floor has.
    #[serde(default)]
    pub bands: u32,
    /// The percent chance that a group which this size adds attacks from behind.
    #[serde(default)]
    pub from_behind: u32,
    /// The monsters in each wave of a pursuit.
    pub pursuers: u32,
}

/// What each hero is given in a practice run that starts at `depth` or deeper.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PracticeKit {
    pub depth: u32,
    pub kit: Vec<Ref<ItemDef>>,
}

impl Content {
    pub(crate) fn difficulty(&self, difficulty: Difficulty) -> &DifficultyDef {
        let id = match difficulty {
            Difficulty::Easy => "easy",
            Difficulty::Hard => "hard",
            _ => "normal",
        };
        self.difficulties.get(id).expect("the built-in entries can be replaced, but not taken away")
    }

    /// The ids of the difficulties that a pack has added.
    pub fn custom_difficulty_ids(&self) -> impl Iterator<Item = &Kind> {
        self.difficulties.iter().filter(|(_, def)| def.name.is_some()).map(|(id, _)| id)
    }

    pub(crate) fn scaling(&self, heroes: usize) -> Scaling {
        let id = PARTY_SIZE_IDS[heroes.clamp(1, limits::HEROES) - 1];
        **self.scalings.get(id).expect("the built-in entries can be replaced, but not taken away")
    }

    pub(crate) fn practice_kit(&self, depth: u32) -> &[Ref<ItemDef>] {
        let reached = self.practice_kits.values().filter(|entry| entry.depth <= depth);
        reached.max_by_key(|entry| entry.depth).map_or(&[], |entry| &entry.kit)
    }
}

impl Def for DifficultyDef {
    fn legend_entry(&self) -> Option<Look> {
        let (name, about) = (self.name.clone()?, self.about.clone());
        let mut look = Appearance { name, about, glyph: '*', ..Appearance::default() }.to_look();
        look.difficulty.insert(DifficultyFacts::default()).like = self.like;
        Some(look)
    }

    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        let is_built_in = DIFFICULTY_IDS.contains(&context.id.as_str());
        if is_built_in && self.name.is_some() {
            return Err(context.error("a built-in difficulty cannot be given a `name`"));
        }
        if !is_built_in && self.name.as_ref().is_none_or(|name| name.trim().is_empty()) {
            let ids = DIFFICULTY_IDS.join(", ");
            return Err(context.error(format!("a new difficulty needs a `name`; the built-in ids are {ids}")));
        }
        if self.health_per_floor.max(self.damage_per_floor) > MAX_COUNT {
            return Err(
                context.error(format!("`health_per_floor` and `damage_per_floor` go up to {MAX_COUNT}"))
            );
        }
        require_percentages(&[self.monster_health, self.monster_damage, self.marked_damage], context)
    }
}

impl Def for Scaling {
    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        if !PARTY_SIZE_IDS.contains(&context.id.as_str()) {
            return Err(context.error(format!("the id must be one of {}", PARTY_SIZE_IDS.join(", "))));
        }
        if self.bands.max(self.supplies).max(self.pursuers) > MAX_COUNT {
            return Err(context.error(format!("`bands`, `supplies` and `pursuers` go up to {MAX_COUNT}")));
        }
        require_percentages(
            &[
                self.monsters,
                self.health,
                self.boss_health,
                self.servant_health,
                self.swing,
                self.rise_health,
            ],
            context,
        )
    }
}

impl Def for PracticeKit {}

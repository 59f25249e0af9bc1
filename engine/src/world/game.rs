use std::sync::Arc;

use protocol::{Event, Id, Kind, Pos, Role, Status};
use serde::{Deserialize, Serialize};

use super::{DistanceMaps, Floor, LessonProgress, Party, Sight, Touched, Turn, World};
use crate::content::{
    Affix, Breed, Content, DifficultyDef, Elite, FloorMood, Habitat, ItemDef, Rung, Stage, Tile,
};
use crate::itinerary::Itinerary;
use crate::rng::Rng;
use crate::work_budget::Budget;

/// The whole state of one run. Fields that are not saved are rebuilt on load, or last for only one step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Game {
    pub(crate) rev: u64,
    pub(crate) status: Status,
    pub(crate) seed: String,
    #[serde(rename = "course")]
    pub(crate) mode: Mode,
    pub(crate) rng: Rng,
    pub(crate) party: Party,
    pub(crate) floor: Floor,
    pub(crate) world: World,
    #[serde(default)]
    pub(crate) lesson: Option<Box<LessonProgress>>,
    #[serde(skip)]
    pub(crate) content: Arc<Content>,
    #[serde(skip)]
    pub(crate) sight: Sight,
    #[serde(skip)]
    pub(crate) touched: Touched,
    #[serde(skip)]
    pub(crate) distance_maps: DistanceMaps,
    #[serde(skip)]
    pub(crate) turn: Turn,
    #[serde(skip)]
    pub(crate) events: Vec<Event>,
    #[serde(skip)]
    pub(crate) budget: Budget,
    /// Whether this step has already rewarded a combination.
    #[serde(skip)]
    pub(crate) combined: bool,
    /// `Some` only while a `TurnOrderChecker` or a test is recording a step.
    #[serde(skip)]
    #[cfg(any(test, feature = "test-support"))]
    pub(crate) trace: Option<Vec<super::turn_trace_for_tests::TraceEntry>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mode {
    Dungeon,
    Scenario { hero_hp: Option<u32> },
}

impl Game {
    pub fn is_in_lesson(&self) -> bool {
        self.lesson.is_some()
    }

    /// Whether the party has left the first hearth, other than for a lesson.
    pub fn has_set_out(&self) -> bool {
        !self.is_at_first_hearth() && !self.is_in_lesson()
    }

    pub(crate) fn is_at_first_hearth(&self) -> bool {
        self.floor.role == Role::Hearth && !self.party.started
    }

    /// The hero that a lesson has added to the party. A bot must play it.
    pub fn lesson_companion(&self) -> Option<Id> {
        self.lesson.as_ref()?.companion.filter(|&hero| self.world.heroes.has(hero))
    }

    pub(crate) fn spend_on_entity_scan(&self) {
        self.budget.spend_on_scan(self.world.names.len());
    }

    pub(crate) fn actor_pos(&self, actor: Id) -> Option<Pos> {
        self.world.positions.get(actor)
    }

    pub(crate) fn actor_at(&self, pos: Pos) -> Option<Id> {
        self.world.positions.occupant(pos)
    }

    pub(crate) fn tile(&self, pos: Pos) -> &Arc<Tile> {
        self.floor.terrain.tile(pos)
    }

    pub(crate) fn breed(&self, monster: Id) -> Option<Arc<Breed>> {
        self.content.breeds.get(self.world.kinds.get(monster)?).cloned()
    }

    pub(crate) fn elite(&self, monster: Id) -> Option<&Arc<Elite>> {
        self.content.elites.get(self.world.monsters.get(monster)?.elite.as_ref()?)
    }

    pub(crate) fn mood(&self) -> Option<&Arc<FloorMood>> {
        self.floor.mood_def.as_ref()
    }

    pub(crate) fn affix(&self, item: Id) -> Option<&Affix> {
        self.content.affixes.get(self.world.items.get(item)?.affix.as_ref()?).map(|affix| &**affix)
    }

    pub(crate) fn difficulty(&self) -> &DifficultyDef {
        let custom = self.party.custom_difficulty.as_ref().and_then(|id| self.content.difficulties.get(id));
        custom.map_or_else(|| self.content.difficulty(self.party.difficulty), Arc::as_ref)
    }

    /// The rungs whose rules hold.
    pub(crate) fn rungs(&self) -> impl Iterator<Item = &Rung> {
        self.content.rungs_up_to(self.party.route.challenge).map(|(_, rung)| rung)
    }

    pub(crate) fn habitat(&self) -> Habitat<'_> {
        let region = self.floor.stage.as_ref().and_then(|stage| self.content.region_of(stage));
        Habitat { depth: self.floor.depth, region }
    }

    pub(crate) fn itinerary(&self) -> Itinerary<'_> {
        Itinerary::new(&self.content, &self.seed, &self.party.route)
    }

    pub(crate) fn item(&self, item: Id) -> Option<Arc<ItemDef>> {
        self.content.items.get(self.world.kinds.get(item)?).cloned()
    }

    /// The story scene for the current stage, or for the end of the run.
    pub(crate) fn scene(&self) -> Option<Kind> {
        let scene = match self.status {
            _ if self.mode != Mode::Dungeon => None,
            Status::Playing => self.stage()?.scene.as_deref().cloned(),
            Status::Victory => Some("ending".into()),
            _ => Some("game_over".into()),
        };
        scene.filter(|scene| self.content.scenes.contains_key(scene))
    }

    pub(crate) fn stage(&self) -> Option<Arc<Stage>> {
        self.content.stages.get(self.floor.stage.as_ref()?).cloned()
    }
}

use std::sync::Arc;

use protocol::{Difficulty, Event, Id, Role, Status};
use serde::{Deserialize, Serialize};

use super::{Floor, World, floor};
use crate::content::{Breed, Content, ItemDef, Stage};
use crate::invariant_checker::Trace;
use crate::mapgen;
use crate::party::{Party, stairs};
use crate::rng::Rng;
use crate::rules::powers::Chain;
use crate::rules::scaling::Odds;
use crate::rules::sight::{self, Sight};
use crate::rules::time::{self, Turn};
use crate::rules::{levelling, loot};
use crate::scenario::Scenario;
use crate::work_budget::Budget;

/// One run. What is not saved here is rebuilt from what is, or lasts only for one step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Game {
    pub(crate) rev: u64,
    pub(crate) status: Status,
    pub(crate) seed: String,
    pub(crate) course: Course,
    pub(crate) rng: Rng,
    pub(crate) party: Party,
    pub(crate) floor: Floor,
    pub(crate) world: World,
    #[serde(skip)]
    pub(crate) content: Arc<Content>,
    #[serde(skip)]
    pub(crate) sight: Sight,
    #[serde(skip)]
    pub(crate) turn: Turn,
    #[serde(skip)]
    pub(crate) events: Vec<Event>,
    #[serde(skip)]
    pub(crate) chain: Chain,
    #[serde(skip)]
    pub(crate) budget: Budget,
    /// Kept only while a referee watches.
    #[serde(skip)]
    pub(crate) trace: Option<Trace>,
}

/// What the run is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Course {
    /// The content's stages, from the first to the last.
    Dungeon,
    /// One drawn floor.
    Scenario { hero_hp: Option<u32> },
}

/// The choices that are made once, with the game.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub seed: String,
    pub scenario: Option<Arc<Scenario>>,
    pub difficulty: Difficulty,
    /// Whether the party gathers at the hearth first.
    pub hearth: bool,
    /// Deeper than the first floor, the run is only practice.
    pub start_depth: Option<u32>,
}

impl Game {
    /// A game on its first floor, with no heroes yet.
    pub fn new(content: Arc<Content>, setup: &Setup) -> Self {
        let start_depth = setup
            .start_depth
            .filter(|_| setup.scenario.is_none())
            .unwrap_or(1)
            .clamp(1, content.max_depth().max(1));
        let embers = Odds::at(setup.difficulty).embers;
        let mut party = Party {
            difficulty: setup.difficulty,
            start_depth,
            level: start_depth,
            embers,
            ..Party::default()
        };
        let mut rng = Rng::new(&setup.seed, 0);
        let (course, floor) = match &setup.scenario {
            Some(scenario) => {
                party.embers = scenario.embers.unwrap_or(embers);
                party.level = scenario.level.unwrap_or(1);
                (Course::Scenario { hero_hp: scenario.hero_hp }, scenario.floor.clone())
            }
            None => {
                party.disguises = loot::deal_disguises(&content, &mut rng);
                let hearth = content
                    .stages_in_order()
                    .into_iter()
                    .find(|(_, stage)| setup.hearth && stage.role == Role::Hearth);
                let first = hearth.map(|(id, _)| id).or(stairs::first_stage(&content, start_depth));
                let floor = first.and_then(|first| mapgen::make_floor(&content, &setup.seed, first));
                (Course::Dungeon, floor.expect("the built-in stages can be replaced, but not taken away"))
            }
        };
        party.level = party.level.clamp(1, levelling::TOP_LEVEL);
        let (world, sight, turn, events, chain, budget, trace) = Default::default();
        let (status, seed) = (Status::Playing, setup.seed.clone());
        let mut game = Self {
            rev: 0,
            status,
            seed,
            course,
            rng,
            party,
            floor,
            world,
            content,
            sight,
            turn,
            events,
            chain,
            budget,
            trace,
        };
        sight::rebuild(&mut game);
        game.content.clone().classes.keys().for_each(|class| sight::meet(&mut game, class));
        floor::call_up_reserves(&mut game);
        game
    }

    /// The ready heroes of this hero's fight: those whom a held action of theirs waits for.
    pub fn waiting_for(&self, hero: Id) -> Vec<Id> {
        time::fight_of(self, hero).into_iter().filter(|&member| time::is_ready(self, member)).collect()
    }

    /// Reports an event, if the party sees one of the entities in it.
    pub(crate) fn witness(&mut self, of: &[Id], event: Event) {
        if of.iter().any(|&id| self.is_seen(id)) {
            self.events.push(event);
        }
    }

    /// Puts a sentence in the log, if the party sees whom it is about.
    pub(crate) fn note(&mut self, about: Id, text: String) {
        self.witness(&[about], Event::Note { text: text.into() });
    }

    pub(crate) fn note_all(&mut self, text: &str) {
        self.events.push(Event::Note { text: text.into() });
    }

    /// An actor's name at the start of a sentence.
    pub(crate) fn called(&self, actor: Id) -> String {
        let name = self.world.name(actor);
        if self.world.heroes.has(actor) || name.starts_with(char::is_uppercase) {
            name.to_string()
        } else {
            format!("The {name}")
        }
    }

    /// Charges for one pass over the entities.
    pub(crate) fn charge_for_scan(&self) {
        self.budget.scan(self.world.names.len());
    }

    pub(crate) fn breed(&self, monster: Id) -> Option<Arc<Breed>> {
        self.content.breeds.get(self.world.kinds.get(monster)?).cloned()
    }

    pub(crate) fn item(&self, item: Id) -> Option<Arc<ItemDef>> {
        self.content.items.get(self.world.kinds.get(item)?).cloned()
    }

    pub(crate) fn stage(&self) -> Option<Arc<Stage>> {
        self.content.stages.get(self.floor.stage.as_ref()?).cloned()
    }

    pub(crate) fn is_seen(&self, id: Id) -> bool {
        self.world.heroes.has(id) || self.is_shown(id) && !sight::is_hidden(self, id)
    }

    /// Whether its cell is in sight.
    pub(crate) fn is_shown(&self, id: Id) -> bool {
        self.world.pos(id).is_some_and(|pos| self.sight.shows(pos))
    }
}

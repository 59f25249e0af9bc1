use std::sync::Arc;

use protocol::{Event, Id, Status};
use serde::{Deserialize, Serialize};

use crate::content::Content;
use crate::floor::{self, Floor};
use crate::party::Party;
use crate::referee::Trace;
use crate::rng::Rng;
use crate::sight::Sight;
use crate::time::Turn;
use crate::world::World;
use crate::{Scenario, mapgen, time};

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
}

/// The dice for play. Each floor has the stream of its depth, counted from here.
pub(crate) const PLAY_STREAM: u32 = 0;

impl Game {
    /// A game on its first floor, with no heroes yet.
    pub fn new(content: Arc<Content>, setup: &Setup) -> Self {
        let (course, floor) = match &setup.scenario {
            Some(scenario) => (Course::Scenario { hero_hp: scenario.hero_hp }, scenario.floor.clone()),
            None => {
                let first = mapgen::make_floor(&content, &setup.seed, 1);
                (Course::Dungeon, first.expect("content is checked for a first stage"))
            }
        };
        let mut game = Self {
            rev: 0,
            status: Status::Playing,
            seed: setup.seed.clone(),
            course,
            rng: Rng::new(&setup.seed, PLAY_STREAM),
            party: Party::new(setup.scenario.as_ref().and_then(|scenario| scenario.embers)),
            floor,
            world: World::default(),
            content,
            sight: Sight::default(),
            turn: Turn::default(),
            events: Vec::new(),
            trace: None,
        };
        floor::call_up_reserves(&mut game);
        game
    }

    /// The ready heroes of this hero's fight: those whom a held action of theirs waits for.
    pub fn waiting_for(&self, hero: Id) -> Vec<Id> {
        time::fight_of(self, hero).into_iter().filter(|&member| time::is_ready(self, member)).collect()
    }

    /// Reports an event, if the party sees one of the entities in it.
    pub(crate) fn witness(&mut self, of: &[Id], event: Event) {
        if of.iter().any(|&id| self.world.heroes.has(id) || self.is_shown(id)) {
            self.events.push(event);
        }
    }

    pub(crate) fn is_shown(&self, id: Id) -> bool {
        self.world.pos(id).is_some_and(|pos| self.sight.shows(pos))
    }
}

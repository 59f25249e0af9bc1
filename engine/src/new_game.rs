use std::sync::Arc;

use protocol::{Kind, Length, Status};

use crate::content::Content;
use crate::itinerary::{Itinerary, Leg, Stop};
use crate::mapgen;
use crate::party::difficulty::{self, Hardness};
use crate::rng::Rng;
use crate::rules::{identification, levelling, sight, spawning};
use crate::scenario::Scenario;
use crate::world::{DistanceMaps, Floor, Game, Mode, Party, Touched};

#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub seed: String,
    pub scenario: Option<Arc<Scenario>>,
    /// An unknown difficulty or rung counts as normal.
    pub difficulty: Hardness,
    /// Whether the party starts at the hearth, a safe gathering place before the first floor.
    pub hearth: bool,
    /// A run that starts deeper than floor 1 is a practice run.
    pub start_depth: Option<u32>,
    /// The id of the run's length. With `None`, an unknown id or a practice run, it is full length.
    pub length: Option<Kind>,
    /// If the run starts beyond a fork, with no hearth to vote at, it takes the first of these regions that
    /// is on offer. Failing that, it takes the fork's first.
    pub regions: Vec<Kind>,
}

impl Game {
    pub fn new(content: Arc<Content>, setup: &Setup) -> Self {
        let wanted_depth = setup.start_depth.filter(|_| setup.scenario.is_none()).unwrap_or(1);
        let start_depth = wanted_depth.clamp(1, content.max_depth().max(1));
        let mut party = Party { start_depth, level: start_depth, ..Party::default() };
        setup.difficulty.apply_to(&mut party, &content);
        let mut rng = Rng::new(&setup.seed, 0);
        let (mode, floor) = match &setup.scenario {
            Some(scenario) => {
                party.level = scenario.level.unwrap_or(1);
                (Mode::Scenario { hero_hp: scenario.hero_hp }, scenario.floor.clone())
            }
            None => {
                party.disguises = identification::assign_disguises(&content, &mut rng);
                let length =
                    setup.length.clone().filter(|id| start_depth == 1 && content.lengths.contains_key(id));
                party.route.length = length.or(Some(Length::FULL.into()));
                let floor = first_floor(&content, setup, &mut party);
                (Mode::Dungeon, floor.expect("the built-in stages can be replaced, but not taken away"))
            }
        };
        party.level = party.level.clamp(1, levelling::MAX_LEVEL);
        let (world, sight, turn, events, budget) = Default::default();
        let (status, seed) = (Status::Playing, setup.seed.clone());
        let mut game = Self {
            rev: 0,
            status,
            seed,
            mode,
            rng,
            party,
            floor,
            world,
            lesson: None,
            content,
            sight,
            touched: Touched::default(),
            distance_maps: DistanceMaps::default(),
            turn,
            events,
            budget,
            combined: false,
            #[cfg(any(test, feature = "test-support"))]
            trace: None,
        };
        let embers = setup.scenario.as_ref().and_then(|scenario| scenario.embers);
        game.party.embers = embers.unwrap_or(game.difficulty().embers);
        sight::rebuild(&mut game);
        difficulty::add_to_legend(&mut game);
        let content = game.content.clone();
        let subclasses = content.subclass_ids().filter(|_| setup.hearth);
        content.classes.keys().chain(subclasses).for_each(|kind| sight::add_to_legend(&mut game, kind));
        spawning::spawn_pending(&mut game);
        game
    }
}

fn first_floor(content: &Content, setup: &Setup, party: &mut Party) -> Option<Floor> {
    let mut first = Stop::first_hearth(content).filter(|_| setup.hearth);
    while first.is_none() {
        match Itinerary::new(content, &setup.seed, &party.route).legs_from(party.start_depth).first()? {
            Leg::Stop(stop) => first = Some(*stop),
            Leg::Fork(fork) => {
                let wanted = setup.regions.iter().find(|&id| fork.ways.iter().any(|way| way.id == id));
                let way = wanted.or(fork.ways.first().map(|way| way.id))?;
                party.route.ways.insert(fork.id.clone(), way.clone());
            }
        }
    }
    mapgen::make_floor(content, &setup.seed, &party.route, first?.id)
}

use std::sync::Arc;

use protocol::{Difficulty, Role, Status};

use crate::content::Content;
use crate::mapgen;
use crate::party::stairs;
use crate::rng::Rng;
use crate::rules::{identification, levelling, sight, spawning};
use crate::scenario::Scenario;
use crate::world::{Game, Mode, Party};

#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub seed: String,
    pub scenario: Option<Arc<Scenario>>,
    pub difficulty: Difficulty,
    /// Whether the party starts at the hearth, a safe gathering place before the first floor.
    pub hearth: bool,
    /// A run that starts deeper than floor 1 is a practice run.
    pub start_depth: Option<u32>,
}

impl Game {
    pub fn new(content: Arc<Content>, setup: &Setup) -> Self {
        let wanted_depth = setup.start_depth.filter(|_| setup.scenario.is_none()).unwrap_or(1);
        let start_depth = wanted_depth.clamp(1, content.max_depth().max(1));
        let (difficulty, embers) = (setup.difficulty, content.difficulty(setup.difficulty).embers);
        let mut party = Party { difficulty, start_depth, level: start_depth, embers, ..Party::default() };
        let mut rng = Rng::new(&setup.seed, 0);
        let (mode, floor) = match &setup.scenario {
            Some(scenario) => {
                party.embers = scenario.embers.unwrap_or(embers);
                party.level = scenario.level.unwrap_or(1);
                (Mode::Scenario { hero_hp: scenario.hero_hp }, scenario.floor.clone())
            }
            None => {
                party.disguises = identification::assign_disguises(&content, &mut rng);
                let hearth = stairs::find_stage(&content, |stage| setup.hearth && stage.role == Role::Hearth);
                let first = hearth.or(stairs::first_stage(&content, start_depth));
                let floor = first.and_then(|first| mapgen::make_floor(&content, &setup.seed, first));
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
            content,
            sight,
            turn,
            events,
            budget,
            combined: false,
            #[cfg(any(test, feature = "test-support"))]
            trace: None,
        };
        sight::rebuild(&mut game);
        game.content.clone().classes.keys().for_each(|class| sight::add_to_legend(&mut game, class));
        spawning::spawn_pending(&mut game);
        game
    }
}

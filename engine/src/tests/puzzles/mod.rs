//! Each drawing of each puzzle vault is played as a floor of its own.

mod content_keys;
mod lone_answers;
mod party_versions;
mod released_floors;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::*;
use crate::content::Post;
use crate::mapgen::ascii_map;
use crate::mapgen::spawn_roller::SpawnRoller;
use crate::rules::ground;
use crate::turn_order_checker::TurnOrderChecker;
use crate::world::Floor;

type Cell = (i16, i16);

/// A game in one puzzle vault. Checks the turn order after every input, and checks that every seventh input
/// has the same result on a saved and reloaded copy of the game.
struct PuzzleGame {
    checker: TurnOrderChecker,
    /// Every action that has been tried.
    actions: Vec<Action>,
}

impl PuzzleGame {
    fn new<const HEROES: usize>(vault: &str, map: &str, class: Option<&str>) -> (Self, [Id; HEROES]) {
        let vault = &CONTENT.vaults[vault];
        let plan = ascii_map::parse(map, &vault.legend, &mut SpawnRoller::with_fixed_seed(&CONTENT)).unwrap();
        let (floor, level) = (Floor::new(1, "Vault".into(), plan), Some(vault.found.depths.0));
        let scenario = Arc::new(Scenario { floor, hero_hp: None, embers: Some(0), level });
        let (mut play, heroes) = TestGame::start(&Setup { scenario: Some(scenario), ..Setup::default() });
        class.into_iter().for_each(|class| play.act(heroes[0], Action::Become { class: class.into() }));
        (Self { checker: TurnOrderChecker::new(play.game), actions: Vec::new() }, heroes)
    }

    fn game(&self) -> &Game {
        self.checker.game()
    }

    fn input(&mut self, input: Input) -> Result<(), Refusal> {
        let save = self.game().rev.is_multiple_of(7).then(|| self.game().save());
        let result = self.checker.step(&input);
        if let Some(mut loaded) = save.map(|save| Game::load(CONTENT.clone(), &save).unwrap()) {
            assert_eq!(
                (&loaded.step(&input), &loaded.floor.tile_ages),
                (&result, &self.game().floor.tile_ages)
            );
        }
        assert!(self.checker.violations().is_empty(), "{:?}", self.checker.violations());
        result.map(drop)
    }

    /// Has the other heroes in the fight wait until `hero` is ready, and then tries `action`.
    fn try_act(&mut self, hero: Id, action: Action) -> Result<(), Refusal> {
        self.actions.push(action.clone());
        while !time::is_ready(self.game(), hero)
            && let Some(&friend) = self.game().waiting_for(hero).first()
        {
            self.input(Input::Act(self.game().request(friend, 0, None, Action::Wait)))?;
        }
        self.input(Input::Act(self.game().request(hero, 0, None, action)))
    }

    #[track_caller]
    fn steps(&mut self, hero: Id, dirs: &[Dir]) {
        for &dir in dirs {
            self.try_act(hero, Action::step(dir)).unwrap();
        }
    }

    fn wait(&mut self, hero: Id, rounds: usize) {
        (0..rounds).for_each(|_| self.try_act(hero, Action::Wait).unwrap());
    }

    fn pos(&self, id: Id) -> Pos {
        self.game().world.pos(id).unwrap()
    }

    fn tile(&self, cell: Cell) -> &str {
        self.game().floor.terrain.kind(cell.into()).as_str()
    }

    fn find(&self, kind: &str) -> Option<Id> {
        self.game().world.kinds.iter().find(|(_, of)| of.as_str() == kind).map(|(id, _)| id)
    }

    /// The first step of a shortest path over `open` cells.
    fn first_step(&self, hero: Id, goal: Pos, open: impl Fn(Pos) -> bool) -> Option<Dir> {
        let (mut towards, mut frontier) = (BTreeMap::from([(goal, goal)]), VecDeque::from([goal]));
        while let Some(pos) = frontier.pop_front() {
            for next in pos.neighbours().filter(|&next| next == self.pos(hero) || open(next)) {
                towards.entry(next).or_insert_with(|| {
                    frontier.push_back(next);
                    pos
                });
            }
        }
        self.pos(hero).dir_to(*towards.get(&self.pos(hero))?)
    }

    #[track_caller]
    fn walk_to(&mut self, hero: Id, goal: Cell) {
        while self.pos(hero) != goal.into() {
            let safe = |pos| ground::is_free_and_safe(self.game(), pos);
            let dir = self.first_step(hero, goal.into(), safe).expect("there is no safe way");
            self.steps(hero, &[dir]);
        }
    }

    /// Walks the hero to `from`, and then bumps into the lever or other mechanism in direction `dir`.
    #[track_caller]
    fn operate(&mut self, hero: Id, from: Cell, dir: Dir) {
        self.walk_to(hero, from);
        self.steps(hero, &[dir]);
    }

    fn cells(&self, kind: &str) -> Vec<Pos> {
        self.game().floor.terrain.cells_of(&kind.into()).collect()
    }

    /// The cell of the prize that any party can win.
    fn prize(&self) -> Pos {
        self.pos(self.find("chest").or_else(|| self.find("gold")).unwrap())
    }

    /// Walks the hero to the nearest cell beside `tile`, and bumps into it.
    #[track_caller]
    fn bump(&mut self, hero: Id, tile: Pos) {
        let terrain = &self.game().floor.terrain;
        let from = terrain.walk_safely_from(self.pos(hero)).find(|pos| pos.steps_to(tile) == 1).unwrap();
        self.operate(hero, from.into(), from.dir_to(tile).unwrap());
    }

    /// Takes a step towards `goal`, along a way that is open or that a mechanism could open. Returns false if
    /// that step is not safe yet.
    fn advance(&mut self, hero: Id, goal: Pos) -> bool {
        let game = self.game();
        let is_safe = |pos| ground::is_free_and_safe(game, pos);
        let could_open = |pos| {
            let closed = ["winch_gate", "firedamp", "burning_firedamp", "near_race", "far_race", "moon_gap"];
            game.tile(pos).walkable && !game.tile(pos).harmful || closed.contains(&self.tile(pos.into()))
        };
        let dir = self.first_step(hero, goal, is_safe).or_else(|| {
            let is_vacant = |pos| could_open(pos) && game.actor_at(pos).is_none();
            self.first_step(hero, goal, is_vacant).or_else(|| self.first_step(hero, goal, could_open))
        });
        let dir = dir.filter(|&dir| is_safe(self.pos(hero).step(dir)));
        dir.is_some_and(|dir| self.try_act(hero, Action::step(dir)).is_ok())
    }

    /// Walks to `goal`, and waits wherever the way has yet to open.
    #[track_caller]
    fn press_on(&mut self, hero: Id, goal: Pos) {
        for _ in 0..80 {
            if self.pos(hero) == goal {
                return;
            }
            if !self.advance(hero, goal) {
                self.wait(hero, 1);
            }
        }
        panic!("{goal:?} was not reached:\n{}", self.picture());
    }

    /// Every cell on which a hero at `from` can come to rest, with the fewest moves that lead there.
    fn slides(&self, hero: Id, from: Pos) -> BTreeMap<Pos, Vec<Dir>> {
        let game = self.game();
        let is_free = |pos| ground::is_free(game, pos) || pos == self.pos(hero);
        let (mut moves, mut frontier) = (BTreeMap::from([(from, Vec::new())]), VecDeque::from([from]));
        while let Some(pos) = frontier.pop_front() {
            for dir in Dir::ALL.into_iter().filter(|&dir| is_free(pos.step(dir))) {
                let mut end = pos.step(dir);
                while game.tile(end).slippery && is_free(end.step(dir)) {
                    end = end.step(dir);
                }
                if !moves.contains_key(&end) {
                    moves.insert(end, [&moves[&pos][..], &[dir]].concat());
                    frontier.push_back(end);
                }
            }
        }
        moves
    }

    fn picture(&self) -> String {
        let (game, size) = (self.game(), self.game().floor.terrain.size());
        let glyph = |pos| if game.actor_at(pos).is_some() { '@' } else { game.tile(pos).look.glyph };
        let row = |y| (0..size.width()).map(|x| glyph(Pos::new(x, y))).collect::<String>();
        (0..size.height()).map(row).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    fn loot(&mut self, hero: Id) {
        let item = self.find("chest").unwrap();
        self.walk_to(hero, self.pos(item).into());
        self.try_act(hero, Action::Use { item }).unwrap();
        assert_eq!(self.find("chest"), None);
    }

    #[track_caller]
    fn loot_and_leave(&mut self, hero: Id) {
        self.loot(hero);
        self.wait(hero, 8);
        self.walk_to(hero, self.game().floor.starts[0].into());
    }
}

/// Every drawing of every puzzle, with its vault's id.
fn drawings() -> impl Iterator<Item = (&'static str, &'static str)> {
    let puzzles = CONTENT.vaults.iter().filter(|(_, vault)| vault.puzzle);
    puzzles.flat_map(|(id, vault)| vault.drawings().map(|map| (id.as_str(), map.get_ref().as_str())))
}

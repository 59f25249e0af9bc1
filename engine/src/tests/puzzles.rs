//! Each puzzle vault is solved as a floor of its own: by two heroes, and by a lone hero of every class.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::*;
use crate::mapgen::ascii_map;
use crate::mapgen::spawn_roller::SpawnRoller;
use crate::rules::effects::{Effect, Source};
use crate::turn_order_checker::TurnOrderChecker;
use crate::world::Floor;

type Cell = (i16, i16);

/// A game in one puzzle vault. Checks the turn order after every input, and checks that every seventh input
/// has the same result on a saved and reloaded copy of the game.
struct PuzzleGame {
    checker: TurnOrderChecker,
}

impl PuzzleGame {
    fn new<const HEROES: usize>(vault: &str, class: Option<&str>) -> (Self, [Id; HEROES]) {
        let vault = &CONTENT.vaults[vault];
        let plan =
            ascii_map::parse(vault.map.get_ref(), &vault.legend, &mut SpawnRoller::with_fixed_seed(&CONTENT))
                .unwrap();
        let (floor, level) = (Floor::new(1, "Vault".into(), plan), Some(vault.found.depths.0));
        let scenario = Arc::new(Scenario { floor, hero_hp: None, embers: Some(0), level });
        let (mut play, heroes) = TestGame::start(&Setup { scenario: Some(scenario), ..Setup::default() });
        class.into_iter().for_each(|class| play.act(heroes[0], Action::Become { class: class.into() }));
        (Self { checker: TurnOrderChecker::new(play.game) }, heroes)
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
            let game = self.game();
            let safe = |pos| {
                crate::rules::ground::is_free(game, pos) && !crate::rules::ground::is_harmful(game, pos)
            };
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

fn for_each_class_alone(vault: &str, script: impl Fn(&mut PuzzleGame, Id)) {
    for class in CONTENT.classes.keys() {
        let (mut puzzle, [hero]) = PuzzleGame::new(vault, Some(class.as_str()));
        script(&mut puzzle, hero);
    }
}

fn puzzles() -> impl Iterator<Item = &'static str> {
    CONTENT.vaults.iter().filter(|(_, vault)| vault.puzzle).map(|(id, _)| id.as_str())
}

#[test]
fn every_puzzle_has_a_test_for_a_party_and_one_for_a_lone_hero() {
    type Test = fn();
    let solved: &[(&str, Test, Test)] = &[
        ("toll_scales", friends_take_a_scale_pan_each, a_lone_hero_leaves_the_weight_on_one_pan),
        (
            "winch_room",
            a_friend_holds_the_winch_for_as_long_as_it_takes,
            a_lone_hero_outruns_the_winch_only_over_the_spikes,
        ),
        (
            "twin_beacons",
            a_beacon_burns_on_the_time_of_the_friend_who_stands_by_it,
            a_lone_hero_lights_the_vine_at_its_middle_and_may_try_again,
        ),
        (
            "firedamp_adit",
            a_friend_fires_the_touch_hole_while_another_waits_at_the_adit,
            a_lone_hero_is_too_slow_for_the_touch_hole_and_pushes_the_cart,
        ),
        (
            "sluice_house",
            a_friend_throws_the_sluice_while_another_waits_on_the_pier,
            a_lone_hero_has_the_clock_throw_the_sluice,
        ),
        (
            "vergers_door",
            a_friend_draws_the_verger_off_while_another_slips_in,
            a_lone_hero_is_too_slow_for_the_verger_and_drops_it_through_the_trapdoor,
        ),
        (
            "moon_bridge",
            a_friend_holds_the_mirror_while_another_crosses,
            a_lone_hero_feels_the_way_over_by_witchfire,
        ),
        ("dancing_floor", one_dancer_stops_another_in_line_with_the_door, a_lone_dancer_goes_by_the_pillars),
    ];
    assert_eq!(BTreeSet::from_iter(solved.iter().map(|tests| tests.0)), puzzles().collect());
}

#[test]
fn walking_straight_to_the_chest_never_reaches_it() {
    assert!(puzzles().count() >= 8);
    for vault in puzzles() {
        let (mut puzzle, [ada]) = PuzzleGame::new(vault, None);
        let chest = puzzle.pos(puzzle.find("chest").unwrap());
        for _ in 0..30 {
            let terrain = &puzzle.game().floor.terrain;
            let on_foot = puzzle.first_step(ada, chest, |pos| terrain.walkable(pos));
            let dir = on_foot
                .or_else(|| puzzle.first_step(ada, chest, |pos| terrain.tile(pos).transparent))
                .unwrap();
            if puzzle.try_act(ada, Action::step(dir)).is_err() {
                break;
            }
            assert!(puzzle.pos(ada).steps_to(chest) > 1, "{vault}");
        }
    }
}

#[test]
fn every_puzzle_can_be_passed_by_unsolved_and_has_an_inscription_to_read() {
    for vault in puzzles() {
        let (mut puzzle, [ada]) = PuzzleGame::new(vault, None);
        puzzle.walk_to(ada, puzzle.game().floor.starts[1].into());
        let terrain = &puzzle.game().floor.terrain;
        let words = terrain.cells_where(|tile| &*tile.look.name == "inscription")[0];
        let from = terrain.walk_safely_from(puzzle.pos(ada)).find(|pos| pos.steps_to(words) == 1).unwrap();
        puzzle.walk_to(ada, from.into());
        let read = Input::Act(puzzle.game().request(ada, 0, None, Action::step(from.dir_to(words).unwrap())));
        let events = puzzle.checker.step(&read).unwrap();
        assert!(events.iter().any(|e| matches!(e, Event::Note { text } if text.starts_with("It reads"))));
    }
}

#[test]
fn friends_take_a_scale_pan_each() {
    let (mut puzzle, [ada, bo]) = PuzzleGame::new("toll_scales", None);
    puzzle.walk_to(ada, (1, 4));
    puzzle.walk_to(bo, (9, 4));
    puzzle.loot_and_leave(ada);
}

#[test]
fn a_known_gate_is_heard_to_rise_from_where_it_cannot_be_seen() {
    let (mut puzzle, [ada, bo]) = PuzzleGame::new("toll_scales", None);
    puzzle.walk_to(ada, (5, 5));
    puzzle.walk_to(ada, (1, 4));
    puzzle.walk_to(bo, (9, 5));
    puzzle.walk_to(bo, (8, 4));
    let last_step = Input::Act(puzzle.game().request(bo, 0, None, Action::step(Dir::E)));
    let events = puzzle.checker.step(&last_step).unwrap();
    assert!(!puzzle.game().sight.shows(Pos::new(5, 3)));
    assert!(format!("{events:?}").contains("the portcullis rattles up"), "{events:?}");
}

#[test]
fn a_lone_hero_leaves_the_weight_on_one_pan() {
    for_each_class_alone("toll_scales", |puzzle, ada| {
        puzzle.walk_to(ada, (9, 4));
        puzzle.walk_to(ada, (5, 6));
        puzzle.walk_to(ada, (1, 4));
        assert_eq!(puzzle.tile((5, 3)), "scales_gate");
        puzzle.try_act(ada, Action::Drop { item: puzzle.find("toll_weight").unwrap() }).unwrap();
        puzzle.walk_to(ada, (9, 4));
        puzzle.loot_and_leave(ada);
    });
}

#[test]
fn a_friend_holds_the_winch_for_as_long_as_it_takes() {
    let (mut puzzle, [ada, bo]) = PuzzleGame::new("winch_room", None);
    puzzle.operate(ada, (2, 1), Dir::W);
    puzzle.wait(ada, 9);
    puzzle.loot_and_leave(bo);
}

#[test]
fn a_lone_hero_outruns_the_winch_only_over_the_spikes() {
    for_each_class_alone("winch_room", |puzzle, ada| {
        puzzle.operate(ada, (2, 2), Dir::NW);
        puzzle.walk_to(ada, (7, 1));
        assert_eq!(puzzle.tile((8, 1)), "winch_gate");
        puzzle.operate(ada, (2, 1), Dir::W);
        puzzle.steps(ada, &[Dir::E; 6]);
        puzzle.loot_and_leave(ada);
        assert_eq!(puzzle.tile((8, 1)), "winch_gate");
    });
}

#[test]
fn a_gate_never_falls_on_a_hero_or_shuts_in_one_who_is_away() {
    for cell in [(8, 1), (10, 2)] {
        let (mut puzzle, [ada, bo]) = PuzzleGame::new("winch_room", None);
        puzzle.operate(ada, (2, 1), Dir::W);
        puzzle.walk_to(bo, cell);
        puzzle.walk_to(ada, (1, 5));
        puzzle.wait(bo, 7);
        puzzle.input(Input::Leave { hero: bo }).unwrap();
        puzzle.wait(ada, 7);
        puzzle.input(Input::Resume { hero: bo }).unwrap();
        puzzle.walk_to(bo, (6, 3));
        assert_eq!(puzzle.tile((8, 1)), "winch_gate");
    }
}

#[test]
fn a_beacon_burns_on_the_time_of_the_friend_who_stands_by_it() {
    let (mut puzzle, [ada, bo]) = PuzzleGame::new("twin_beacons", None);
    puzzle.operate(ada, (1, 4), Dir::S);
    puzzle.wait(bo, 9);
    puzzle.operate(bo, (13, 4), Dir::S);
    puzzle.loot_and_leave(ada);
}

#[test]
fn a_lone_hero_lights_the_vine_at_its_middle_and_may_try_again() {
    for_each_class_alone("twin_beacons", |puzzle, ada| {
        puzzle.operate(ada, (7, 8), Dir::S);
        puzzle.wait(ada, 17);
        assert_eq!(puzzle.tile((7, 3)), "beacon_gate");
        puzzle.steps(ada, &[Dir::SW]);
        puzzle.wait(ada, 9);
        puzzle.loot_and_leave(ada);
    });
}

#[test]
fn a_friend_fires_the_touch_hole_while_another_waits_at_the_adit() {
    let (mut puzzle, [ada, bo]) = PuzzleGame::new("firedamp_adit", None);
    puzzle.walk_to(bo, (12, 6));
    puzzle.operate(ada, (2, 6), Dir::W);
    puzzle.wait(ada, 9);
    puzzle.wait(bo, 1);
    puzzle.loot_and_leave(bo);
}

#[test]
fn a_lone_hero_is_too_slow_for_the_touch_hole_and_pushes_the_cart() {
    for_each_class_alone("firedamp_adit", |puzzle, ada| {
        puzzle.operate(ada, (2, 6), Dir::W);
        puzzle.walk_to(ada, (12, 6));
        assert_eq!(puzzle.tile((12, 5)), "firedamp");
        puzzle.walk_to(ada, (4, 8));
        puzzle.steps(ada, &[Dir::E; 6]);
        assert!(puzzle.try_act(ada, Action::step(Dir::E)).is_err());
        puzzle.steps(ada, &[Dir::SE, Dir::N, Dir::N, Dir::NE]);
        puzzle.loot_and_leave(ada);
    });
}

#[test]
fn a_friend_throws_the_sluice_while_another_waits_on_the_pier() {
    let (mut puzzle, [ada, bo]) = PuzzleGame::new("sluice_house", None);
    puzzle.operate(ada, (2, 1), Dir::W);
    puzzle.walk_to(bo, (7, 2));
    puzzle.steps(ada, &[Dir::W]);
    puzzle.operate(bo, (12, 3), Dir::E);
    puzzle.loot_and_leave(ada);
}

#[test]
fn a_lone_hero_has_the_clock_throw_the_sluice() {
    for_each_class_alone("sluice_house", |puzzle, ada| {
        puzzle.operate(ada, (2, 2), Dir::NW);
        puzzle.steps(ada, &[Dir::SW]);
        puzzle.walk_to(ada, (7, 2));
        assert_eq!(puzzle.tile((8, 2)), "far_race");
        puzzle.wait(ada, 2);
        puzzle.operate(ada, (12, 3), Dir::E);
        puzzle.loot_and_leave(ada);
    });
}

#[test]
fn a_friend_draws_the_verger_off_while_another_slips_in() {
    let (mut puzzle, [ada, bo]) = PuzzleGame::new("vergers_door", None);
    puzzle.walk_to(bo, (9, 1));
    puzzle.walk_to(ada, (2, 5));
    puzzle.wait(bo, 1);
    puzzle.loot(bo);
    puzzle.walk_to(bo, (8, 6));
}

#[test]
fn a_lone_hero_is_too_slow_for_the_verger_and_drops_it_through_the_trapdoor() {
    for_each_class_alone("vergers_door", |puzzle, ada| {
        let verger = puzzle.find("bronze_verger").unwrap();
        puzzle.walk_to(ada, (2, 5));
        puzzle.wait(ada, 2);
        puzzle.walk_to(ada, (8, 5));
        assert_eq!(puzzle.pos(verger), Pos::new(10, 3));
        puzzle.walk_to(ada, (3, 3));
        puzzle.steps(ada, &[Dir::W]);
        puzzle.wait(ada, 3);
        puzzle.steps(ada, &[Dir::W]);
        assert_eq!(puzzle.find("bronze_verger"), None);
        puzzle.loot_and_leave(ada);
    });
}

#[test]
fn a_friend_holds_the_mirror_while_another_crosses() {
    let (mut puzzle, [ada, bo]) = PuzzleGame::new("moon_bridge", None);
    puzzle.operate(ada, (7, 6), Dir::N);
    puzzle.operate(bo, (12, 1), Dir::E);
    puzzle.loot_and_leave(ada);
}

#[test]
fn a_lone_hero_feels_the_way_over_by_witchfire() {
    for_each_class_alone("moon_bridge", |puzzle, ada| {
        puzzle.operate(ada, (7, 6), Dir::N);
        puzzle.walk_to(ada, (3, 2));
        assert_eq!(puzzle.tile((4, 2)), "moon_gap");
        puzzle.walk_to(ada, (1, 3));
        puzzle.walk_to(ada, (3, 2));
        assert_eq!((puzzle.tile((4, 2)), puzzle.tile((5, 1))), ("moon_span", "moon_gap"));
        for cell in [(4, 2), (5, 1), (6, 1), (7, 2), (8, 3), (9, 3), (10, 2)] {
            puzzle.walk_to(ada, cell);
        }
        puzzle.operate(ada, (12, 1), Dir::E);
        puzzle.loot_and_leave(ada);
    });
}

#[test]
fn one_dancer_stops_another_in_line_with_the_door() {
    let (mut puzzle, [ada, bo]) = PuzzleGame::new("dancing_floor", None);
    puzzle.operate(ada, (1, 6), Dir::E);
    puzzle.operate(bo, (1, 6), Dir::E);
    puzzle.steps(bo, &[Dir::N]);
    puzzle.loot(bo);
}

#[test]
fn a_lone_dancer_goes_by_the_pillars() {
    for_each_class_alone("dancing_floor", |puzzle, ada| {
        puzzle.walk_to(ada, (1, 3));
        puzzle.steps(ada, &[Dir::E, Dir::S, Dir::NE, Dir::N]);
        puzzle.loot(ada);
        puzzle.walk_to(ada, (9, 2));
        puzzle.steps(ada, &[Dir::S, Dir::SW, Dir::W]);
        puzzle.walk_to(ada, (0, 4));
    });
}

#[test]
fn no_power_replaces_a_mechanism() {
    let (puzzle, []) = PuzzleGame::new("vergers_door", None);
    let mut game = puzzle.game().clone();
    for cell in [(1, 3), (2, 3), (3, 3), (10, 3), (10, 4)] {
        let grass = [Effect::Tile("grass".into())];
        effects::apply_at(&mut game, &Source::passive(None, "".into()), cell.into(), &grass);
    }
    assert!(!game.floor.terrain.has(&"grass".into()));
}

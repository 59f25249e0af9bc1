//! Each puzzle is played on its own drawing, by a party and by a lone hero of every class.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::*;
use crate::invariant_checker::InvariantChecker;
use crate::mapgen::ascii_map;
use crate::mapgen::spawn_roller::Dice;
use crate::rules::powers::{self, Effect, Source};
use crate::world::Floor;

type Cell = (i16, i16);

/// A vault in play. Every input is checked, and some are given to a saved and loaded copy too.
struct Visit {
    checker: InvariantChecker,
}

impl Visit {
    fn new<const HEROES: usize>(vault: &str, class: Option<&str>) -> (Self, [Id; HEROES]) {
        let vault = &CONTENT.vaults[vault];
        let sketch = ascii_map::read(vault.map.get_ref(), &vault.legend, &mut Dice::fixed(&CONTENT)).unwrap();
        let (floor, level) = (Floor::new(1, "Vault".into(), sketch), Some(vault.found.depths.0));
        let scenario = Arc::new(Scenario { floor, hero_hp: None, embers: Some(0), level });
        let (mut play, heroes) = Play::start(&Setup { scenario: Some(scenario), ..Setup::default() });
        class.into_iter().for_each(|class| play.act(heroes[0], Action::Become { class: class.into() }));
        (Self { checker: InvariantChecker::new(play.game) }, heroes)
    }

    fn game(&self) -> &Game {
        self.checker.game()
    }

    fn input(&mut self, input: Input) -> Result<(), Refusal> {
        let save = self.game().rev.is_multiple_of(7).then(|| self.game().save());
        let result = self.checker.step(&input);
        if let Some(mut loaded) = save.map(|save| Game::load(CONTENT.clone(), &save).unwrap()) {
            assert_eq!((&loaded.step(&input), &loaded.floor.ages), (&result, &self.game().floor.ages));
        }
        assert!(self.checker.violations().is_empty(), "{:?}", self.checker.violations());
        result.map(drop)
    }

    /// Friends who share the hero's fight stand still meanwhile.
    fn attempt(&mut self, hero: Id, action: Action) -> Result<(), Refusal> {
        while !crate::rules::time::is_ready(self.game(), hero)
            && let Some(&friend) = self.game().waiting_for(hero).first()
        {
            self.input(Input::Act(self.game().order(friend, 0, None, Action::Wait)))?;
        }
        self.input(Input::Act(self.game().order(hero, 0, None, action)))
    }

    #[track_caller]
    fn steps(&mut self, hero: Id, dirs: &[Dir]) {
        for &dir in dirs {
            self.attempt(hero, Action::step(dir)).unwrap();
        }
    }

    fn wait(&mut self, hero: Id, rounds: usize) {
        (0..rounds).for_each(|_| self.attempt(hero, Action::Wait).unwrap());
    }

    fn at(&self, id: Id) -> Pos {
        self.game().world.pos(id).unwrap()
    }

    fn tile(&self, cell: Cell) -> &str {
        self.game().floor.terrain.kind(cell.into()).as_str()
    }

    fn the(&self, kind: &str) -> Option<Id> {
        self.game().world.kinds.iter().find(|(_, of)| of.as_str() == kind).map(|(id, _)| id)
    }

    /// The first step of a shortest way over `open` cells.
    fn way(&self, hero: Id, goal: Pos, open: impl Fn(Pos) -> bool) -> Option<Dir> {
        let (mut towards, mut frontier) = (BTreeMap::from([(goal, goal)]), VecDeque::from([goal]));
        while let Some(pos) = frontier.pop_front() {
            for next in pos.neighbours().filter(|&next| next == self.at(hero) || open(next)) {
                towards.entry(next).or_insert_with(|| {
                    frontier.push_back(next);
                    pos
                });
            }
        }
        self.at(hero).dir_to(*towards.get(&self.at(hero))?)
    }

    #[track_caller]
    fn go(&mut self, hero: Id, goal: Cell) {
        while self.at(hero) != goal.into() {
            let game = self.game();
            let safe = |pos| {
                crate::rules::ground::is_free(game, pos) && !crate::rules::ground::is_harmful(game, pos)
            };
            let dir = self.way(hero, goal.into(), safe).expect("there is no safe way");
            self.steps(hero, &[dir]);
        }
    }

    /// Goes to a cell, and walks into what is next to it.
    #[track_caller]
    fn work(&mut self, hero: Id, from: Cell, dir: Dir) {
        self.go(hero, from);
        self.steps(hero, &[dir]);
    }

    #[track_caller]
    fn loot(&mut self, hero: Id) {
        let item = self.the("chest").unwrap();
        self.go(hero, self.at(item).into());
        self.attempt(hero, Action::Use { item }).unwrap();
        assert_eq!(self.the("chest"), None);
    }

    #[track_caller]
    fn loot_and_leave(&mut self, hero: Id) {
        self.loot(hero);
        self.wait(hero, 8);
        self.go(hero, self.game().floor.starts[0].into());
    }
}

fn alone(vault: &str, script: impl Fn(&mut Visit, Id)) {
    for class in CONTENT.classes.keys() {
        let (mut visit, [hero]) = Visit::new(vault, Some(class.as_str()));
        script(&mut visit, hero);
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
fn making_straight_for_the_chest_never_gets_it() {
    assert!(puzzles().count() >= 8);
    for vault in puzzles() {
        let (mut visit, [ada]) = Visit::new(vault, None);
        let chest = visit.at(visit.the("chest").unwrap());
        for _ in 0..30 {
            let terrain = &visit.game().floor.terrain;
            let on_foot = visit.way(ada, chest, |pos| terrain.walkable(pos));
            let dir = on_foot.or_else(|| visit.way(ada, chest, |pos| terrain.tile(pos).transparent)).unwrap();
            if visit.attempt(ada, Action::step(dir)).is_err() {
                break;
            }
            assert!(visit.at(ada).steps_to(chest) > 1, "{vault}");
        }
    }
}

#[test]
fn every_puzzle_can_be_passed_by_unsolved_and_has_an_inscription_to_read() {
    for vault in puzzles() {
        let (mut visit, [ada]) = Visit::new(vault, None);
        visit.go(ada, visit.game().floor.starts[1].into());
        let terrain = &visit.game().floor.terrain;
        let words = terrain.cells_where(|tile| &*tile.look.name == "inscription")[0];
        let from = terrain.walk_safely_from(visit.at(ada)).find(|pos| pos.steps_to(words) == 1).unwrap();
        visit.go(ada, from.into());
        let read = Input::Act(visit.game().order(ada, 0, None, Action::step(from.dir_to(words).unwrap())));
        let events = visit.checker.step(&read).unwrap();
        assert!(events.iter().any(|e| matches!(e, Event::Note { text } if text.starts_with("It reads"))));
    }
}

#[test]
fn friends_take_a_scale_pan_each() {
    let (mut visit, [ada, bo]) = Visit::new("toll_scales", None);
    visit.go(ada, (1, 4));
    visit.go(bo, (9, 4));
    visit.loot_and_leave(ada);
}

#[test]
fn a_known_gate_is_heard_to_rise_from_where_it_cannot_be_seen() {
    let (mut visit, [ada, bo]) = Visit::new("toll_scales", None);
    visit.go(ada, (5, 5));
    visit.go(ada, (1, 4));
    visit.go(bo, (9, 5));
    visit.go(bo, (8, 4));
    let last_step = Input::Act(visit.game().order(bo, 0, None, Action::step(Dir::E)));
    let events = visit.checker.step(&last_step).unwrap();
    assert!(!visit.game().sight.shows(Pos::new(5, 3)));
    assert!(format!("{events:?}").contains("the portcullis rattles up"), "{events:?}");
}

#[test]
fn a_lone_hero_leaves_the_weight_on_one_pan() {
    alone("toll_scales", |visit, ada| {
        visit.go(ada, (9, 4));
        visit.go(ada, (5, 6));
        visit.go(ada, (1, 4));
        assert_eq!(visit.tile((5, 3)), "scales_gate");
        visit.attempt(ada, Action::Drop { item: visit.the("toll_weight").unwrap() }).unwrap();
        visit.go(ada, (9, 4));
        visit.loot_and_leave(ada);
    });
}

#[test]
fn a_friend_holds_the_winch_for_as_long_as_it_takes() {
    let (mut visit, [ada, bo]) = Visit::new("winch_room", None);
    visit.work(ada, (2, 1), Dir::W);
    visit.wait(ada, 9);
    visit.loot_and_leave(bo);
}

#[test]
fn a_lone_hero_outruns_the_winch_only_over_the_spikes() {
    alone("winch_room", |visit, ada| {
        visit.work(ada, (2, 2), Dir::NW);
        visit.go(ada, (7, 1));
        assert_eq!(visit.tile((8, 1)), "winch_gate");
        visit.work(ada, (2, 1), Dir::W);
        visit.steps(ada, &[Dir::E; 6]);
        visit.loot_and_leave(ada);
        assert_eq!(visit.tile((8, 1)), "winch_gate");
    });
}

#[test]
fn a_gate_never_falls_on_a_hero_or_shuts_in_one_who_is_away() {
    for cell in [(8, 1), (10, 2)] {
        let (mut visit, [ada, bo]) = Visit::new("winch_room", None);
        visit.work(ada, (2, 1), Dir::W);
        visit.go(bo, cell);
        visit.go(ada, (1, 5));
        visit.wait(bo, 7);
        visit.input(Input::Leave { hero: bo }).unwrap();
        visit.wait(ada, 7);
        visit.input(Input::Resume { hero: bo }).unwrap();
        visit.go(bo, (6, 3));
        assert_eq!(visit.tile((8, 1)), "winch_gate");
    }
}

#[test]
fn a_beacon_burns_on_the_time_of_the_friend_who_stands_by_it() {
    let (mut visit, [ada, bo]) = Visit::new("twin_beacons", None);
    visit.work(ada, (1, 4), Dir::S);
    visit.wait(bo, 9);
    visit.work(bo, (13, 4), Dir::S);
    visit.loot_and_leave(ada);
}

#[test]
fn a_lone_hero_lights_the_vine_at_its_middle_and_may_try_again() {
    alone("twin_beacons", |visit, ada| {
        visit.work(ada, (7, 8), Dir::S);
        visit.wait(ada, 17);
        assert_eq!(visit.tile((7, 3)), "beacon_gate");
        visit.steps(ada, &[Dir::SW]);
        visit.wait(ada, 9);
        visit.loot_and_leave(ada);
    });
}

#[test]
fn a_friend_fires_the_touch_hole_while_another_waits_at_the_adit() {
    let (mut visit, [ada, bo]) = Visit::new("firedamp_adit", None);
    visit.go(bo, (12, 6));
    visit.work(ada, (2, 6), Dir::W);
    visit.wait(ada, 9);
    visit.wait(bo, 1);
    visit.loot_and_leave(bo);
}

#[test]
fn a_lone_hero_is_too_slow_for_the_touch_hole_and_pushes_the_cart() {
    alone("firedamp_adit", |visit, ada| {
        visit.work(ada, (2, 6), Dir::W);
        visit.go(ada, (12, 6));
        assert_eq!(visit.tile((12, 5)), "firedamp");
        visit.go(ada, (4, 8));
        visit.steps(ada, &[Dir::E; 6]);
        assert!(visit.attempt(ada, Action::step(Dir::E)).is_err());
        visit.steps(ada, &[Dir::SE, Dir::N, Dir::N, Dir::NE]);
        visit.loot_and_leave(ada);
    });
}

#[test]
fn a_friend_throws_the_sluice_while_another_waits_on_the_pier() {
    let (mut visit, [ada, bo]) = Visit::new("sluice_house", None);
    visit.work(ada, (2, 1), Dir::W);
    visit.go(bo, (7, 2));
    visit.steps(ada, &[Dir::W]);
    visit.work(bo, (12, 3), Dir::E);
    visit.loot_and_leave(ada);
}

#[test]
fn a_lone_hero_has_the_clock_throw_the_sluice() {
    alone("sluice_house", |visit, ada| {
        visit.work(ada, (2, 2), Dir::NW);
        visit.steps(ada, &[Dir::SW]);
        visit.go(ada, (7, 2));
        assert_eq!(visit.tile((8, 2)), "far_race");
        visit.wait(ada, 2);
        visit.work(ada, (12, 3), Dir::E);
        visit.loot_and_leave(ada);
    });
}

#[test]
fn a_friend_draws_the_verger_off_while_another_slips_in() {
    let (mut visit, [ada, bo]) = Visit::new("vergers_door", None);
    visit.go(bo, (9, 1));
    visit.go(ada, (2, 5));
    visit.wait(bo, 1);
    visit.loot(bo);
    visit.go(bo, (8, 6));
}

#[test]
fn a_lone_hero_is_too_slow_for_the_verger_and_drops_it_through_the_trapdoor() {
    alone("vergers_door", |visit, ada| {
        let verger = visit.the("bronze_verger").unwrap();
        visit.go(ada, (2, 5));
        visit.wait(ada, 2);
        visit.go(ada, (8, 5));
        assert_eq!(visit.at(verger), Pos::new(10, 3));
        visit.go(ada, (3, 3));
        visit.steps(ada, &[Dir::W]);
        visit.wait(ada, 3);
        visit.steps(ada, &[Dir::W]);
        assert_eq!(visit.the("bronze_verger"), None);
        visit.loot_and_leave(ada);
    });
}

#[test]
fn a_friend_holds_the_mirror_while_another_crosses() {
    let (mut visit, [ada, bo]) = Visit::new("moon_bridge", None);
    visit.work(ada, (7, 6), Dir::N);
    visit.work(bo, (12, 1), Dir::E);
    visit.loot_and_leave(ada);
}

#[test]
fn a_lone_hero_feels_the_way_over_by_witchfire() {
    alone("moon_bridge", |visit, ada| {
        visit.work(ada, (7, 6), Dir::N);
        visit.go(ada, (3, 2));
        assert_eq!(visit.tile((4, 2)), "moon_gap");
        visit.go(ada, (1, 3));
        visit.go(ada, (3, 2));
        assert_eq!((visit.tile((4, 2)), visit.tile((5, 1))), ("moon_span", "moon_gap"));
        for cell in [(4, 2), (5, 1), (6, 1), (7, 2), (8, 3), (9, 3), (10, 2)] {
            visit.go(ada, cell);
        }
        visit.work(ada, (12, 1), Dir::E);
        visit.loot_and_leave(ada);
    });
}

#[test]
fn one_dancer_stops_another_in_line_with_the_door() {
    let (mut visit, [ada, bo]) = Visit::new("dancing_floor", None);
    visit.work(ada, (1, 6), Dir::E);
    visit.work(bo, (1, 6), Dir::E);
    visit.steps(bo, &[Dir::N]);
    visit.loot(bo);
}

#[test]
fn a_lone_dancer_goes_by_the_pillars() {
    alone("dancing_floor", |visit, ada| {
        visit.go(ada, (1, 3));
        visit.steps(ada, &[Dir::E, Dir::S, Dir::NE, Dir::N]);
        visit.loot(ada);
        visit.go(ada, (9, 2));
        visit.steps(ada, &[Dir::S, Dir::SW, Dir::W]);
        visit.go(ada, (0, 4));
    });
}

#[test]
fn no_power_builds_over_a_mechanism() {
    let (visit, []) = Visit::new("vergers_door", None);
    let mut game = visit.game().clone();
    for cell in [(1, 3), (2, 3), (3, 3), (10, 3), (10, 4)] {
        let grass = [Effect::Tile("grass".into())];
        powers::apply_at(&mut game, &Source::lingering(None, "".into()), cell.into(), &grass);
    }
    assert!(!game.floor.terrain.has(&"grass".into()));
}

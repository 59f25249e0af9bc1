//! A lone hero can win the main prize of every drawing, and no one answer fits two drawings.

use super::*;

/// Works out the answer from the map, as a player who knows the puzzle's rule would, and plays it.
fn solve(puzzle: &mut PuzzleGame, vault: &str, ada: Id) {
    let prize = puzzle.prize();
    match vault {
        "porters_lodge" => push_until_open(puzzle, ada, "battering_ram", "lodge_gate"),
        "toll_scales" => load_the_pans(puzzle, ada),
        "winch_room" => outrun_the_winch(puzzle, ada),
        "twin_beacons" => light_the_middle_of_the_vine(puzzle, ada),
        "firedamp_adit" => push_until_open(puzzle, ada, "fire_cart", "firedamp"),
        "sluice_house" => set_the_clock(puzzle, ada),
        "vergers_door" => drop_the_verger(puzzle, ada),
        "moon_bridge" => puzzle.walk_to(ada, puzzle.cells("witchfire")[0].into()),
        "dancing_floor" => puzzle.steps(ada, &puzzle.slides(ada, puzzle.pos(ada))[&prize]),
        _ => panic!("{vault} has no lone answer"),
    }
    puzzle.press_on(ada, prize);
}

fn push_until_open(puzzle: &mut PuzzleGame, ada: Id, cart: &str, barrier: &str) {
    let barriers = puzzle.cells(barrier);
    while let Some(&at) = puzzle.cells(cart).first().filter(|_| puzzle.cells(barrier) == barriers) {
        let (terrain, track) = (&puzzle.game().floor.terrain, CONTENT.tiles[cart].rolls_on.as_ref().unwrap());
        let is_track = |pos| terrain.kind(pos) == track.id();
        let is_end = |pos: &Pos| barriers.iter().any(|barrier| barrier.steps_to(*pos) == 1);
        let end = terrain.flood(at, is_track).find(is_end).unwrap();
        let next = terrain.flood(end, is_track).find(|pos| pos.steps_to(at) == 1).unwrap();
        puzzle.operate(ada, at.step(next.dir_to(at).unwrap()).into(), at.dir_to(next).unwrap());
    }
}

fn load_the_pans(puzzle: &mut PuzzleGame, ada: Id) {
    let kinds = puzzle.game().world.kinds.iter();
    let weights: Vec<Id> =
        kinds.filter(|(_, kind)| kind.as_str() == "toll_weight").map(|(id, _)| id).collect();
    let piles: Vec<Pos> = weights.iter().map(|&weight| puzzle.pos(weight)).collect();
    for (pile, &weight) in piles.into_iter().zip(&weights) {
        walk_over_traps(puzzle, ada, pile);
        puzzle.try_act(ada, Action::PickUp { item: Some(weight) }).unwrap();
    }
    let pans = puzzle.cells("scale_pan");
    for (item, &pan) in weights.into_iter().zip(&pans[1..]) {
        walk_over_traps(puzzle, ada, pan);
        puzzle.try_act(ada, Action::Drop { item }).unwrap();
    }
    puzzle.walk_to(ada, pans[0].into());
}

fn walk_over_traps(puzzle: &mut PuzzleGame, ada: Id, goal: Pos) {
    while puzzle.pos(ada) != goal {
        let dir = puzzle.first_step(ada, goal, |pos| puzzle.game().tile(pos).walkable).unwrap();
        puzzle.steps(ada, &[dir]);
    }
}

fn set_the_clock(puzzle: &mut PuzzleGame, ada: Id) {
    let (wheel, clock) = (puzzle.cells("sluice_wheel")[0], puzzle.cells("water_clock")[0]);
    let is_wheel_on_an_island = puzzle.cells("dry_far_race").iter().any(|race| race.x < wheel.x);
    let order = if is_wheel_on_an_island { [clock, wheel] } else { [wheel, clock] };
    order.into_iter().for_each(|tile| puzzle.bump(ada, tile));
}

fn outrun_the_winch(puzzle: &mut PuzzleGame, ada: Id) {
    puzzle.bump(ada, puzzle.cells("winch")[0]);
    let terrain = &puzzle.game().floor.terrain;
    let is_gate = |pos: &Pos| terrain.kind(*pos).as_str() == "raised_winch_gate";
    let gate = terrain.walk_from(puzzle.pos(ada)).find(is_gate).unwrap();
    let winch = puzzle.cells("held_winch")[0];
    let start = terrain.walk_from(gate).find(|pos| pos.steps_to(winch) == 1).unwrap();
    puzzle.walk_to(ada, start.into());
    walk_over_traps(puzzle, ada, gate);
}

fn light_the_middle_of_the_vine(puzzle: &mut PuzzleGame, ada: Id) {
    let vine = puzzle.cells("tinder_vine");
    let rounds_to = |beacon: Pos, cell: Pos| {
        let mut burnt = vec![beacon];
        let spread = |_: &u32| {
            burnt =
                vine.iter().copied().filter(|pos| burnt.iter().any(|at| at.steps_to(*pos) <= 1)).collect();
            burnt.contains(&cell)
        };
        (0..40).find(spread).unwrap()
    };
    let beacons = puzzle.cells("beacon");
    let gap = |cell: &&Pos| rounds_to(beacons[0], **cell).abs_diff(rounds_to(beacons[1], **cell));
    puzzle.bump(ada, *vine.iter().min_by_key(gap).unwrap());
    puzzle.wait(ada, 12);
}

fn drop_the_verger(puzzle: &mut PuzzleGame, ada: Id) {
    let (trapdoor, lever) = (puzzle.cells("trapdoor")[0], puzzle.cells("trapdoor_lever")[0]);
    let is_between = |pos: &Pos| pos.steps_to(lever) == 1 && pos.dir_to(trapdoor).is_some();
    let carpet = puzzle.cells("holy_carpet").into_iter().filter(is_between);
    let stand = carpet.min_by_key(|pos| pos.distance_squared(trapdoor)).unwrap();
    puzzle.walk_to(ada, trapdoor.into());
    puzzle.walk_to(ada, stand.into());
    puzzle.wait(ada, 5);
    puzzle.bump(ada, lever);
    assert_eq!(puzzle.find("bronze_verger"), None, "\n{}", puzzle.picture());
}

#[test]
fn a_lone_hero_solves_every_drawing_by_an_answer_that_fits_no_other() {
    for ((vault, map), class) in drawings().zip(CONTENT.classes.keys().cycle()) {
        let (mut puzzle, [ada]) = PuzzleGame::new(vault, map, Some(class.as_str()));
        solve(&mut puzzle, vault, ada);
        assert_eq!(
            [puzzle.cells("sleeping_pair_door").len(), puzzle.cells("sleeping_four_door").len()],
            [1, 1]
        );

        let others: Vec<_> = drawings().filter(|&(id, other)| id == vault && other != map).collect();
        assert!(others.len() >= 2, "{vault}");
        for (_, other) in others {
            let (mut copy, [ada]) = PuzzleGame::new(vault, other, Some(class.as_str()));
            let prize = copy.prize();
            for action in &puzzle.actions {
                _ = copy.try_act(ada, action.clone());
                assert_ne!(copy.pos(ada), prize, "{map}solves\n{other}");
            }
        }
    }
}

#[test]
fn walking_straight_to_the_prize_never_reaches_it() {
    for (vault, map) in drawings() {
        let (mut puzzle, [ada]) = PuzzleGame::new(vault, map, None);
        let prize = puzzle.prize();
        for _ in 0..30 {
            let terrain = &puzzle.game().floor.terrain;
            let on_foot = puzzle.first_step(ada, prize, |pos| terrain.walkable(pos));
            let dir = on_foot.or_else(|| puzzle.first_step(ada, prize, |pos| terrain.tile(pos).transparent));
            if puzzle.try_act(ada, Action::step(dir.unwrap())).is_err() {
                break;
            }
            assert!(puzzle.pos(ada).steps_to(prize) > 1, "{map}");
        }
    }
}

#[test]
fn a_lone_hero_is_too_slow_for_the_touch_hole() {
    for (vault, map) in drawings().filter(|&(vault, _)| vault == "firedamp_adit") {
        let (mut puzzle, [ada]) = PuzzleGame::new(vault, map, None);
        puzzle.bump(ada, puzzle.cells("touch_hole")[0]);
        while puzzle.advance(ada, puzzle.prize()) && puzzle.pos(ada) != puzzle.prize() {}
        assert_ne!(puzzle.pos(ada), puzzle.prize(), "{map}");
    }
}

#[test]
fn a_dancer_can_get_off_the_ice_from_anywhere() {
    for (vault, map) in drawings().filter(|&(vault, _)| vault == "dancing_floor") {
        let (puzzle, [ada]) = PuzzleGame::new(vault, map, None);
        for pos in puzzle.game().floor.terrain.walk_from(puzzle.pos(ada)) {
            assert!(puzzle.slides(ada, pos).contains_key(&puzzle.pos(ada)), "{pos:?} of\n{map}");
        }
    }
}

#[test]
fn a_sluice_that_was_left_turned_can_be_solved_from_the_shore() {
    for (vault, map) in drawings().filter(|&(vault, _)| vault == "sluice_house") {
        let (mut puzzle, [ada, bo]) = PuzzleGame::new(vault, map, None);
        puzzle.bump(bo, puzzle.cells("sluice_wheel")[0]);
        puzzle.input(Input::Leave { hero: bo }).unwrap();
        puzzle.bump(ada, puzzle.cells("water_clock")[0]);
        puzzle.wait(ada, 8);
        solve(&mut puzzle, vault, ada);
    }
}

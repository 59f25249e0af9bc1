//! Two heroes who each hold a post open a puzzle's door of two, and four open its door of four.

use super::*;

/// How many of the two numbered doors are open.
fn doors_open(puzzle: &PuzzleGame) -> usize {
    let shut = ["pair_door", "sleeping_pair_door", "four_door", "sleeping_four_door"];
    2 - shut.iter().flat_map(|door| puzzle.cells(door)).count()
}

/// The posts that are awake. First come those that are there for any party, and among them the solid ones.
fn posts(puzzle: &PuzzleGame) -> Vec<Pos> {
    let terrain = &puzzle.game().floor.terrain;
    let mut posts = terrain.cells_where(|tile| tile.post.is_some());
    let is_for_four = |pos: Pos| ["woken_plate", "side_beacon"].contains(&puzzle.tile(pos.into()));
    posts.sort_by_key(|&pos| {
        (is_for_four(pos), terrain.walkable(pos), puzzle.tile(pos.into()) == "moon_lamp")
    });
    posts
}

/// Sends each hero to a post. Whenever no one can go further, the first works their wheel, lever or the like.
fn take_posts(puzzle: &mut PuzzleGame, heroes: &[Id]) {
    if !puzzle.cells("dancers_mark").is_empty() {
        return dance(puzzle, heroes);
    }
    let jobs: Vec<(Id, Pos)> = heroes.iter().copied().zip(posts(puzzle)).collect();
    let is_there = |puzzle: &PuzzleGame, (hero, post): (Id, Pos)| {
        puzzle.pos(hero).steps_to(post) == u32::from(!puzzle.game().tile(post).walkable)
    };
    for _ in 0..100 {
        let mut moved = false;
        for &(hero, post) in &jobs {
            if !is_there(puzzle, (hero, post)) {
                moved |= puzzle.advance(hero, post);
            } else if puzzle.game().tile(post).post == Some(Post::Idle) {
                puzzle.bump(hero, post);
                moved = true;
            }
            // The first hero goes ahead, so that the others do not queue in their way.
            if moved && hero == heroes[0] {
                break;
            }
        }
        if !moved && jobs.iter().all(|&job| is_there(puzzle, job)) {
            return;
        }
        if !moved {
            if is_there(puzzle, jobs[0]) && puzzle.game().tile(jobs[0].1).is_usable() {
                puzzle.bump(jobs[0].0, jobs[0].1);
            }
            heroes[1..].iter().for_each(|&hero| puzzle.wait(hero, 1));
        }
    }
    panic!("not every post was reached:\n{}", puzzle.picture());
}

fn dance(puzzle: &mut PuzzleGame, heroes: &[Id]) {
    let mut waiting = heroes.to_vec();
    while !waiting.is_empty() {
        let marks = puzzle.cells("dancers_mark");
        let to_a_mark = |&hero: &Id| {
            let mut slides = puzzle.slides(hero, puzzle.pos(hero));
            Some((hero, marks.iter().find_map(|mark| slides.remove(mark))?))
        };
        let (hero, moves) =
            waiting.iter().find_map(to_a_mark).unwrap_or_else(|| panic!("{}", puzzle.picture()));
        puzzle.steps(hero, &moves);
        waiting.retain(|&other| other != hero);
    }
}

#[test]
fn two_heroes_open_the_door_of_two_and_one_of_them_does_not() {
    for (vault, map) in drawings() {
        let (mut puzzle, heroes) = PuzzleGame::new::<2>(vault, map, None);
        take_posts(&mut puzzle, &heroes);
        assert_eq!((doors_open(&puzzle), puzzle.cells("sleeping_four_door").len()), (1, 1), "{map}");

        let (mut puzzle, [ada, _]) = PuzzleGame::new(vault, map, None);
        take_posts(&mut puzzle, &[ada]);
        assert_eq!(doors_open(&puzzle), 0, "{map}");
    }
}

#[test]
fn four_heroes_open_both_doors_and_three_of_them_only_one() {
    for (vault, map) in drawings() {
        for (helpers, doors) in [(4, 2), (3, 1)] {
            let (mut puzzle, heroes) = PuzzleGame::new::<4>(vault, map, None);
            take_posts(&mut puzzle, &heroes[4 - helpers..]);
            assert_eq!(doors_open(&puzzle), doors, "\n{}", puzzle.picture());
        }
    }
}

#[test]
fn the_version_for_two_also_opens_the_way_to_the_main_prize() {
    // A third pan needs a weight as well, which the lone answer covers.
    for (vault, map) in drawings().filter(|(_, map)| map.matches('p').count() <= 2) {
        let (mut puzzle, [ada, bo]) = PuzzleGame::new(vault, map, None);
        take_posts(&mut puzzle, &[ada, bo]);
        let prize = puzzle.prize();
        let moves = |hero| Some((hero, puzzle.slides(hero, puzzle.pos(hero)).remove(&prize)?));
        let nearest = [ada, bo].into_iter().filter_map(moves).min_by_key(|(_, moves)| moves.len());
        let (hero, moves) = nearest.unwrap_or_else(|| panic!("{}", puzzle.picture()));
        puzzle.steps(hero, &moves);
        assert_eq!(puzzle.pos(hero), prize, "{map}");
    }
}

#[test]
fn the_version_follows_the_heroes_who_are_standing_and_an_open_door_stays_open() {
    let (vault, map) = drawings().find(|&(vault, _)| vault == "porters_lodge").unwrap();
    let (mut puzzle, heroes) = PuzzleGame::new::<5>(vault, map, None);
    let awake =
        |puzzle: &PuzzleGame| ["pair_door", "four_door", "woken_plate"].map(|kind| puzzle.cells(kind).len());
    for (&hero, expected) in heroes.iter().zip([[1, 1, 2], [1, 0, 0], [1, 0, 0], [0, 0, 0]]) {
        puzzle.input(Input::Leave { hero }).unwrap();
        assert_eq!(awake(&puzzle), expected);
    }
    heroes[..4].iter().for_each(|&hero| puzzle.input(Input::Resume { hero }).unwrap());
    take_posts(&mut puzzle, &heroes[..4]);
    heroes[..4].iter().for_each(|&hero| puzzle.input(Input::Leave { hero }).unwrap());
    assert_eq!(doors_open(&puzzle), 2);
}

#[test]
fn neither_a_weight_nor_a_second_hero_at_one_post_counts() {
    let drawing = |id| drawings().find(|&(vault, _)| vault == id).unwrap().1;
    let (mut puzzle, [ada, _]) = PuzzleGame::new("toll_scales", drawing("toll_scales"), None);
    let (item, pans) = (puzzle.find("toll_weight").unwrap(), puzzle.cells("scale_pan"));
    puzzle.walk_to(ada, puzzle.pos(item).into());
    puzzle.try_act(ada, Action::PickUp { item: None }).unwrap();
    puzzle.walk_to(ada, pans[0].into());
    puzzle.try_act(ada, Action::Drop { item }).unwrap();
    puzzle.walk_to(ada, pans[1].into());
    assert_eq!((puzzle.cells("scales_gate").len(), doors_open(&puzzle)), (0, 0));

    let (mut puzzle, [ada, bo]) = PuzzleGame::new("winch_room", drawing("winch_room"), None);
    puzzle.operate(ada, (2, 1), Dir::W);
    puzzle.walk_to(bo, (2, 2));
    assert_eq!(doors_open(&puzzle), 0);
}

/// Crosses the room, and returns what its inscription says.
fn read_inscription<const HEROES: usize>(vault: &str, map: &str) -> String {
    let (puzzle, heroes) = PuzzleGame::new::<HEROES>(vault, map, None);
    let (terrain, starts) = (&puzzle.game().floor.terrain, &puzzle.game().floor.starts);
    let on_foot = |pos| terrain.walkable(pos) && !terrain.tile(pos).harmful && !terrain.tile(pos).slippery;
    assert!(terrain.flood(starts[0], on_foot).any(|pos| pos == starts[1]), "{map}");
    let words = terrain.cells_where(|tile| &*tile.look.name == "inscription")[0];
    let from = terrain.flood(starts[0], on_foot).find(|pos| pos.steps_to(words) == 1).expect(map);
    let mut play = TestGame { game: puzzle.game().clone(), events: Vec::new() };
    let reader = puzzle.game().actor_at(from).unwrap_or(heroes[0]);
    play.game.world.positions.set(reader, from);
    sight::update(&mut play.game);
    play.act(reader, Action::step(from.dir_to(words).unwrap()));
    let mut notes = play.events.iter().filter_map(|event| match event {
        Event::Note { text } => Some(text.to_string()),
        _ => None,
    });
    notes.find(|text| text.starts_with("It reads")).expect(map)
}

#[test]
fn every_puzzle_can_be_passed_by_unsolved_and_has_an_inscription_for_each_version() {
    for (vault, map) in drawings() {
        let texts = [read_inscription::<1>, read_inscription::<2>, read_inscription::<4>];
        assert_eq!(BTreeSet::from(texts.map(|read| read(vault, map))).len(), 3, "{vault}");
    }
}

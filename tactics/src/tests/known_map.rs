use protocol::{Action, Pos};

use super::TestGame;
use crate::{Footing, KnownMap};

#[test]
fn floor_is_safe_a_chasm_is_a_hazard_and_walls_and_unknown_cells_are_blocked() {
    let (game, _) = TestGame::from_map(["plain"], "1.:#.");
    let map = KnownMap::new(game.view());
    let footings = [1, 2, 3, 4, -1].map(|x| map.footing(Pos::new(x, 0)));
    assert_eq!(
        footings,
        [Footing::Safe, Footing::PermanentHazard, Footing::Blocked, Footing::Blocked, Footing::Blocked]
    );
}

#[test]
fn a_marked_cell_is_a_temporary_hazard_unless_it_is_blocked() {
    let (mut game, [hero]) = TestGame::from_map(["plain"], "1..S");
    assert!(game.try_act(hero, Action::Wait));
    let (mut map, here) = (KnownMap::new(game.view()), game.hero(hero).pos());
    assert_eq!(
        [here, here.offset(1, 0)].map(|pos| map.footing(pos)),
        [Footing::TemporaryHazard, Footing::Safe]
    );
    map.block(here);
    assert_eq!(map.footing(here), Footing::Blocked);
}

#[test]
fn only_what_has_been_seen_is_known_and_its_edge_is_the_frontier() {
    let (game, _) = TestGame::from_map(["plain"], ">1.+.>");
    let map = KnownMap::new(game.view());
    assert_eq!(map.stairs(), [Pos::new(0, 0)]);
    assert_eq!([0, 2, 3].map(|x| map.is_frontier(Pos::new(x, 0))), [false, false, true]);
}

#[test]
fn sight_stops_at_a_wall_though_a_friend_knows_what_is_beyond() {
    let (game, _) = TestGame::from_map(["plain"; 2], "1.#.2");
    let map = KnownMap::new(game.view());
    let sight = map.sight_from(Pos::new(0, 0), 9);
    assert_eq!(map.footing(Pos::new(3, 0)), Footing::Safe);
    assert_eq!([1, 2, 3].map(|x| sight.contains(Pos::new(x, 0))), [true, true, false]);
}

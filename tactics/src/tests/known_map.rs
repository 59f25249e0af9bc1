use protocol::{Action, Pos};

use super::Table;
use crate::{Footing, KnownMap};

#[test]
fn floor_is_safe_a_chasm_treacherous_and_walls_and_the_unknown_barred() {
    let (table, _) = Table::drawn(["plain"], "1.:#.");
    let ground = KnownMap::new(table.view());
    let footings = [1, 2, 3, 4, -1].map(|x| ground.footing(Pos::new(x, 0)));
    assert_eq!(
        footings,
        [Footing::Safe, Footing::PermanentHazard, Footing::Blocked, Footing::Blocked, Footing::Blocked]
    );
}

#[test]
fn a_marked_cell_is_troubled_and_a_barred_one_stays_barred() {
    let (mut table, [hero]) = Table::drawn(["plain"], "1..S");
    assert!(table.attempt(hero, Action::Wait));
    let (mut ground, here) = (KnownMap::new(table.view()), table.hero(hero).pos());
    assert_eq!(
        [here, here.offset(1, 0)].map(|pos| ground.footing(pos)),
        [Footing::TemporaryHazard, Footing::Safe]
    );
    ground.block(here);
    assert_eq!(ground.footing(here), Footing::Blocked);
}

#[test]
fn only_what_has_been_seen_is_known_and_its_edge_is_the_frontier() {
    let (table, _) = Table::drawn(["plain"], ">1.+.>");
    let ground = KnownMap::new(table.view());
    assert_eq!(ground.stairs(), [Pos::new(0, 0)]);
    assert_eq!([0, 2, 3].map(|x| ground.is_frontier(Pos::new(x, 0))), [false, false, true]);
}

#[test]
fn sight_stops_at_a_wall_though_a_friend_knows_what_is_beyond() {
    let (table, _) = Table::drawn(["plain"; 2], "1.#.2");
    let ground = KnownMap::new(table.view());
    let sight = ground.sight_from(Pos::new(0, 0), 9);
    assert_eq!(ground.footing(Pos::new(3, 0)), Footing::Safe);
    assert_eq!([1, 2, 3].map(|x| sight.contains(Pos::new(x, 0))), [true, true, false]);
}

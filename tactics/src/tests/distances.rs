use protocol::{Pos, Size};

use crate::Distances;

const CORNER: Pos = Pos::new(0, 0);

fn flood(sources: &[Pos], limit: u32, open: impl Fn(Pos) -> bool) -> Distances {
    Distances::search(Size::new(7, 5).unwrap(), sources.iter().copied(), limit, open, |_| false).0
}

fn is_past_the_wall(pos: Pos) -> bool {
    pos.x != 3 || pos.y == 4
}

#[test]
fn a_cell_is_as_far_as_its_nearest_source_and_a_diagonal_is_one_step() {
    let other = Pos::new(6, 3);
    let distances = flood(&[CORNER, other], u32::MAX, |_| true);
    for pos in Size::new(7, 5).unwrap().cells() {
        assert_eq!(distances.get(pos), Some(pos.steps_to(CORNER).min(pos.steps_to(other))));
    }
}

#[test]
fn a_search_reaches_nothing_past_its_limit_a_wall_or_the_edge() {
    let near = flood(&[CORNER], 2, |_| true);
    assert_eq!([2, 3, -1].map(|x| near.get(Pos::new(x, 0))), [Some(2), None, None]);
    let shut_in = flood(&[CORNER], u32::MAX, |pos| pos.x != 3);
    assert_eq!([2, 3, 4].map(|x| shut_in.get(Pos::new(x, 0))), [Some(2), None, None]);
}

#[test]
fn a_search_stops_at_the_wanted_cell_that_is_nearest_by_walking() {
    let (behind_the_wall, in_the_open) = (Pos::new(4, 0), Pos::new(5, 4));
    let wanted = |pos| pos == behind_the_wall || pos == in_the_open;
    let (distances, found) =
        Distances::search(Size::new(7, 5).unwrap(), [CORNER], 99, is_past_the_wall, wanted);
    assert_eq!((found, distances.get(behind_the_wall)), (Some(in_the_open), None));
}

#[test]
fn a_path_goes_around_walls_and_leaves_out_the_source() {
    let (distances, end) = (flood(&[CORNER], u32::MAX, is_past_the_wall), Pos::new(6, 0));
    let path = distances.path_back(end, CORNER);
    assert_eq!((path.len(), path[0], path[7].steps_to(CORNER)), (8, end, 1));
    assert!(path.windows(2).all(|pair| pair[0].steps_to(pair[1]) == 1 && is_past_the_wall(pair[1])));
    assert_eq!([CORNER, Pos::new(3, 0)].map(|end| distances.path_back(end, CORNER).len()), [0, 0]);
}

#[test]
fn the_straightest_of_the_shortest_paths_is_chosen() {
    let source = Pos::new(0, 2);
    let path = flood(&[source], u32::MAX, |_| true).path_back(Pos::new(4, 2), source);
    assert_eq!(path, [4, 3, 2, 1].map(|x| Pos::new(x, 2)));
}

use super::*;
use crate::mapgen::make_floor;

#[test]
fn everything_on_a_floor_can_be_reached_from_its_start() {
    for (seed, stage) in (0..300).zip(CONTENT.stages.keys().cycle()) {
        let floor = make_floor(&CONTENT, &seed.to_string(), stage).unwrap();
        let terrain = &floor.terrain;
        let reachable: Vec<Pos> = terrain.walk_from(floor.starts[0]).collect();
        assert_eq!(
            reachable.len(),
            terrain.size().cells().filter(|&pos| terrain.walkable(pos)).count(),
            "{seed}"
        );
        assert_eq!(reachable.iter().filter(|&&pos| terrain.tile(pos).stairs).count(), 1, "{seed}");
        assert!(floor.reserves.iter().all(|spawn| terrain.walkable(spawn.pos)), "{seed}");
    }
}

#[test]
fn a_floor_does_not_depend_on_what_happened_above_it() {
    let second_floor = |rounds| {
        let (mut play, [ada]) = Play::start(&Setup { seed: "same".into(), ..Setup::default() });
        (0..rounds).for_each(|_| _ = play.game.rng.below(6));
        play.put_on_stairs(ada);
        play.act(ada, Action::Descend);
        (play.view().tiles, play.game.floor.reserves)
    };
    assert!(second_floor(0) == second_floor(50));
}

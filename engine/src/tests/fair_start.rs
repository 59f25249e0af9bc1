//! What the first floor gives a party, and what a practice run does.

use protocol::ItemGroup;

use super::*;
use crate::rules::combat;

#[test]
fn each_hero_has_a_potion_in_sight_at_the_start() {
    for seed in 0..10 {
        let (play, [ada, _, _]) = TestGame::start(&Setup { seed: seed.to_string(), ..Setup::default() });
        let (view, start) = (play.view(), Pos::from(play.pos(ada)));
        let potions =
            view.items().filter(|item| item.look.as_str() == "healing").filter_map(|item| item.pos());
        assert!(potions.filter(|pos| pos.steps_to(start) <= 2).count() >= 3, "seed {seed}");
    }
}

#[test]
fn nearly_every_door_of_the_first_floor_is_one_cell_wide() {
    let (mut narrow, mut all) = (0, 0);
    for seed in 0..10 {
        let terrain = floor_of("gatehouse", &seed.to_string()).terrain;
        for door in terrain.cells_of(&"door".into()) {
            let is_walled = |sides: [Dir; 2]| sides.iter().all(|&side| !terrain.walkable(door.step(side)));
            narrow += u32::from(is_walled([Dir::N, Dir::S]) || is_walled([Dir::E, Dir::W]));
            all += 1;
        }
    }
    assert!(all > 100 && narrow * 10 >= all * 9, "{narrow} of {all}");
}

#[test]
fn a_practice_hero_wears_armour_that_improves_with_the_depth() {
    let armour = [2, 4, 7, 12].map(|depth| {
        let (play, [ada]) = TestGame::start(&Setup { start_depth: Some(depth), ..Setup::default() });
        assert!(combat::worn_item(&play.game, ada, ItemGroup::Armour).is_some(), "depth {depth}");
        assert_eq!(play.hero(ada).hp, play.hero(ada).max_hp);
        combat::stats(&play.game, ada).armour
    });
    assert!(armour.is_sorted_by(|a, b| a < b), "{armour:?}");
}

#[test]
fn a_practice_run_gives_its_kit_to_each_seat_only_once() {
    let (mut play, [_]) = TestGame::start(&Setup { start_depth: Some(4), ..Setup::default() });
    let items = [(); 2].map(|()| {
        let bo = play.join().unwrap();
        let items = play.view().pack(bo).filter(|item| !item.keepsake).count();
        play.input(Input::Remove { hero: bo }).unwrap();
        items
    });
    assert_eq!(items, [CONTENT.practice_kit(4).len(), 0]);
}

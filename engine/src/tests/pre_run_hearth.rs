//! Tests of the first hearth: the safe floor where the party gathers and makes its choices before a run.

use protocol::{Difficulty, ItemGroup, Role, Tally};

use super::*;
use crate::rules::{combat, ground};

fn start_at_hearth<const HEROES: usize>() -> (TestGame, [Id; HEROES]) {
    TestGame::start(&Setup { hearth: true, ..Setup::default() })
}

/// Moves `hero` just north of the first entity of `kind`, and returns that entity.
fn stand_by(play: &mut TestGame, hero: Id, kind: &str) -> Id {
    let (other, _) = play.game.world.kinds.iter().find(|(_, known)| known.as_str() == kind).unwrap();
    let pos = play.game.world.positions.get(other).unwrap().step(Dir::N);
    play.game.world.positions.set(hero, pos);
    other
}

#[test]
fn eight_heroes_gather_in_safety() {
    let (play, heroes) = start_at_hearth::<8>();
    assert_eq!(
        (play.view().party.role, play.view().depth, play.game.floor.starts.len()),
        (Role::Hearth, 0, 8)
    );
    assert!(heroes.iter().all(|&hero| !play.hero(hero).danger));
}

#[test]
fn the_first_to_arrive_sees_the_whole_room_and_can_reach_the_dummy_with_a_sling() {
    let (play, [ada]) = start_at_hearth();
    let (view, terrain) = (play.view(), &play.game.floor.terrain);
    assert!(view.size().cells().filter(|&pos| terrain.walkable(pos)).all(|pos| view.shown.contains(pos)));
    let dummy = view.monsters().find(|monster| monster.look.as_str() == "practice_dummy").unwrap();
    assert!(dummy.pos().steps_to(play.hero(ada).pos()) <= 4);
}

#[test]
fn the_dummy_gives_nothing_and_holds_no_one_up() {
    let (mut play, [ada, bo]) = start_at_hearth();
    let dummy = stand_by(&mut play, ada, "practice_dummy");
    let whole = (play.hp(dummy), play.hp(ada));
    play.walk(ada, Dir::S, 80);
    assert!(play.attacks_on(dummy) == 80 && play.attacks_on(ada) == 0);
    assert_eq!((play.hp(dummy), play.hp(ada)), whole);
    assert!(!time::in_danger(&play.game, ada) && !time::in_danger(&play.game, bo));
    assert_eq!(play.game.party.xp, 0);
}

#[test]
fn nothing_done_at_the_hearth_counts_for_or_against_the_run() {
    let (mut play, [ada]) = start_at_hearth();
    let embers = play.game.party.embers;
    stand_by(&mut play, ada, "practice_dummy");
    play.walk(ada, Dir::S, 5);
    play.knock_down(ada);
    [Input::Pause { by: ada }, Input::Unpause { by: ada }]
        .into_iter()
        .for_each(|input| play.input(input).unwrap());
    assert_eq!(play.game.party.embers, embers - 1);
    play.game.world.heroes.ids().into_iter().for_each(|hero| play.act(hero, Action::Descend));
    assert_eq!(play.game.party.embers, embers);
    assert_eq!(play.game.world.heroes.get(ada).unwrap().tally, Tally::default());
}

#[test]
fn each_villager_says_their_lines_in_turn() {
    for villager in ["old_maud", "reeve_aldous", "wren"] {
        let (mut play, [ada]) = start_at_hearth();
        stand_by(&mut play, ada, villager);
        let lines = &CONTENT.breeds[villager].says;
        play.walk(ada, Dir::S, lines.len());
        let said = play
            .events
            .iter()
            .filter_map(|e| if let Event::Said { text, .. } = e { Some(text) } else { None });
        assert!(said.eq(lines));
    }
}

#[test]
fn class_and_difficulty_are_open_at_the_hearth_and_settled_after_it() {
    let (mut play, [ada]) = start_at_hearth();
    for class in CONTENT.classes.keys() {
        play.wait(ada, 1);
        play.act(ada, Action::Become { class: class.clone() });
        assert_eq!(&play.view().party.sheets[0].class, class);
    }
    play.act(ada, Action::SetDifficulty { difficulty: Difficulty::Hard });
    play.act(ada, Action::Descend);
    assert_eq!((play.view().depth, play.view().party.difficulty), (1, Difficulty::Hard));
    assert!(play.try_act(ada, Action::Become { class: "warden".into() }).is_err());
    assert!(play.try_act(ada, Action::SetDifficulty { difficulty: Difficulty::Easy }).is_err());
}

#[test]
fn the_party_leaves_only_when_all_are_ready_for_the_same_difficulty() {
    let (mut play, [ada, bo]) = start_at_hearth();
    play.act(ada, Action::Descend);
    assert!(play.input(Input::Depart).is_err());
    play.act(bo, Action::SetDifficulty { difficulty: Difficulty::Hard });
    play.act(bo, Action::Descend);
    assert_eq!(play.view().depth, 0);
    play.act(ada, Action::Descend);
    assert_eq!(play.view().depth, 1);
}

#[test]
fn a_practice_start_has_level_and_kit_to_match() {
    for hearth in [false, true] {
        let (mut play, [ada]) = TestGame::start(&Setup { start_depth: Some(3), hearth, ..Setup::default() });
        if hearth {
            play.act(ada, Action::Descend);
        }
        let (view, warden) = (play.view(), &CONTENT.classes["warden"]);
        assert_eq!((view.depth, view.party.level, view.party.practice), (3, 3, true));
        assert_eq!(play.hp(ada), warden.hp + 2 * warden.hp_per_level);
        let weapon = combat::worn_item(&play.game, ada, ItemGroup::Weapon).unwrap();
        assert_eq!(play.game.world.items.get(weapon).unwrap().plus, 1);
        assert!(view.items().any(|item| item.holder == Some(ada) && item.look.as_str() == "healing"));
    }
}

#[test]
fn each_harder_difficulty_has_fewer_embers_and_tougher_fiercer_monsters() {
    let odds = [Difficulty::Easy, Difficulty::default(), Difficulty::Hard].map(|difficulty| {
        let (mut play, [_]) = TestGame::start(&Setup { difficulty: difficulty.into(), ..Setup::default() });
        let pos = ground::nearest_free_cell(&play.game, play.game.floor.starts[0]).unwrap();
        let troll = spawning::spawn(&mut play.game, &Spawn::new("troll".into(), pos));
        (play.game.party.embers, play.hp(troll), play.view().party.ferocity)
    });
    assert!(
        odds.is_sorted_by(|easy, hard| easy.0 > hard.0 && easy.1 < hard.1 && easy.2 < hard.2),
        "{odds:?}"
    );
}

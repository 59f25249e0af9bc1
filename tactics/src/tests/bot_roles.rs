//! Bots take up the jobs that a party's foes give them, and help friends between fights.

use protocol::rules::is_in_front;
use protocol::{Action, Dir, Event};

use super::TestGame;
use crate::PlayStyle;

fn was_hurt_by(game: &TestGame, name: &str) -> bool {
    game.count(|event| matches!(event, Event::Hurt { cause, .. } if &**cause == name)) > 0
}

#[test]
fn a_careful_bot_heals_a_friend_between_fights_and_a_selfish_one_does_not() {
    for (style, heals) in [(PlayStyle::Careful, true), (PlayStyle::Selfish, false)] {
        let (mut game, [hurt, healer]) = TestGame::from_map(["plain", "tidecaller"], "1t.2");
        game.walk(hurt, Dir::E);
        let hp = game.hero(hurt).hp;
        game.add_bot(healer, style).play(5);
        assert_eq!(game.hero(hurt).hp > hp, heals);
    }
}

#[test]
fn one_archer_runs_in_to_pin_a_gunner_and_the_other_keeps_its_distance() {
    let (mut game, heroes) = TestGame::from_map(["ranger"; 2], "........\n2..1..G.\n........");
    heroes.into_iter().for_each(|hero| _ = game.add_bot(hero, PlayStyle::Careful));
    game.play(6);
    let gunner = game.view().monsters().next().unwrap().pos();
    assert_eq!(heroes.map(|hero| game.hero(hero).pos().steps_to(gunner) == 1), [true, false]);
    assert!(!was_hurt_by(&game, "grapeshot"));
}

#[test]
fn a_careful_bot_frees_a_strangled_friend_and_a_selfish_one_does_not() {
    for (style, frees) in [(PlayStyle::Careful, true), (PlayStyle::Selfish, false)] {
        let (mut game, [held, hero]) = TestGame::from_map(["ranger"; 2], "2.1...V\n.......");
        game.add_bot(held, style).add_bot(hero, style).play(4);
        let freed = game.count(|event| matches!(event, Event::Note { text } if text.ends_with("free.")));
        assert_eq!(freed > 0, frees, "{:?}", game.actions);
    }
}

#[test]
fn bots_interrupt_a_spell_while_they_fight_something_else() {
    let (mut game, heroes) = TestGame::from_map(["plain", "ranger"], "B1.2...H\n........");
    heroes.into_iter().for_each(|hero| _ = game.add_bot(hero, PlayStyle::Careful));
    game.play(12);
    // Left alone, it would cast four times. A shot that misses can still let one through.
    let hexes = game.count(|event| matches!(event, Event::Cast { name, .. } if &**name == "a hex"));
    assert!(hexes <= 1, "{hexes} in {:?}", game.actions);
}

#[test]
fn a_bot_goes_round_a_shield_that_faces_its_friend() {
    let (mut game, [front, flanker]) =
        TestGame::from_map(["plain"; 2], "......\n.2....\n..1D..\n......\n......");
    game.add_bot(flanker, PlayStyle::Careful);
    assert!(game.try_act(front, Action::Wait));
    game.play(1);
    for _ in 0..2 {
        assert!(game.try_act(front, Action::Wait));
        game.play(1);
    }
    let foe = game.view().monsters().next().unwrap().pos();
    assert!(!is_in_front(foe, game.hero(front).pos(), game.hero(flanker).pos()), "{:?}", game.actions);
}

#[test]
fn a_bot_finds_its_way_over_ice_that_slides_it_past_the_straight_way() {
    let map = "
        1iiii
        iiiii
        iiiii
        ###.#
        ###>#";
    let (mut game, [hero]) = TestGame::from_map(["plain"], map);
    game.add_bot(hero, PlayStyle::Careful).play_until(TestGame::is_won);
}

#[test]
fn a_tab_bot_uses_no_ability_and_stands_in_a_marked_attack() {
    let (mut game, [hero]) = TestGame::from_map(["warden"], ".....\n.1S..\n.....");
    game.add_bot(hero, PlayStyle::Tab).play(6);
    assert!(
        game.actions.iter().all(|(_, action)| matches!(action, Action::Shoot { .. })),
        "{:?}",
        game.actions
    );
    assert!(game.hero(hero).hp < 100);
}

#[test]
fn a_crowd_gets_down_the_stairs_in_sight_of_a_foe_that_it_cannot_reach() {
    let map = "
        ........::
        ..>.....::
        ....1234::
        ....5678:U";
    let (mut game, heroes) = TestGame::from_map(["plain"; 8], map);
    heroes.into_iter().for_each(|hero| _ = game.add_bot(hero, PlayStyle::Careful));
    game.play_until(TestGame::is_won);
}

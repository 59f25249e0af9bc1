use protocol::Alarm;

use super::*;
use crate::ai::sleep;

#[test]
fn a_shared_monster_waits_for_the_whole_fight() {
    let (mut play, [ada, bo]) = TestGame::new("1O2");
    play.walk(ada, Dir::E, 1);
    assert_eq!(play.try_act(ada, Action::Wait), Err(Refusal::NotReady));
    assert_eq!((play.game.waiting_for(ada), play.attacks_on(ada)), (vec![bo], 0));
    play.walk(bo, Dir::W, 1);
    assert_eq!(play.attacks_on(ada) + play.attacks_on(bo), 1);
    assert!(play.hero(ada).ready && play.hero(bo).ready);
}

#[test]
fn a_friend_outside_the_fight_acts_freely_and_gives_its_monsters_no_turns() {
    let (mut play, [ada, bo]) = TestGame::new("1O#2.");
    play.wait(bo, 9);
    assert_eq!(play.attacks_on(ada), 0);
}

#[test]
fn killing_the_last_monster_frees_heroes_who_had_already_acted() {
    let (mut play, [ada, bo]) = TestGame::new("1.W2");
    play.wait(ada, 1);
    play.set_hp(play.visible_monster().id, 1);
    while play.view().monsters().next().is_some() {
        play.try_act(ada, Action::Wait).ok();
        play.walk(bo, Dir::W, 1);
    }
    assert!(play.hero(ada).ready && !play.hero(ada).danger);
}

#[test]
fn leaving_completes_the_round_and_resuming_gains_no_action() {
    let (mut play, [ada, bo]) = TestGame::new("1O2");
    play.wait(ada, 1);
    play.input(Input::Leave { hero: ada }).unwrap();
    play.input(Input::Resume { hero: ada }).unwrap();
    assert!(!play.hero(ada).ready);
    play.input(Input::Leave { hero: bo }).unwrap();
    assert_eq!((play.hero(ada).ready, play.attacks_on(ada), play.attacks_on(bo)), (true, 1, 0));
}

#[test]
fn helping_a_hero_who_is_in_a_fight_joins_that_fight() {
    let (mut play, [ada, bo]) = TestGame::new(
        "O....1#
         #####.#
         #####2!",
    );
    assert!(!play.hero(bo).danger);
    let item = play.give_item(bo, "healing");
    play.act(bo, Action::Give { item, to: ada });
    assert_eq!((play.hero(bo).danger, play.game.waiting_for(bo)), (true, vec![ada]));
}

#[test]
fn a_hero_who_attacks_and_ducks_out_of_sight_still_gives_the_monster_its_rounds() {
    let (mut play, [ada, _]) = TestGame::new(
        "..#####
         .#####2
         1O#####",
    );
    play.walk(ada, Dir::E, 1);
    play.walk(ada, Dir::N, 2);
    play.wait(ada, 1);
    assert_eq!(play.attacks_on(ada), 3);
}

#[test]
fn an_attack_never_turns_into_a_step_nor_a_step_into_an_attack() {
    let (mut play, [ada]) = TestGame::new("1.O");
    let step = play.request(ada, Action::step(Dir::E));
    play.wait(ada, 1);
    assert_eq!(play.input(step), Err(Refusal::Changed));

    let attack = play.request(ada, Action::step(Dir::E));
    play.game.world.despawn(play.visible_monster().id);
    assert_eq!(play.input(attack), Err(Refusal::Changed));
}

#[test]
fn a_move_from_somewhere_else_is_stale() {
    let (mut play, [ada]) = TestGame::new("1..");
    let action = Action::Move { dir: Dir::E, from: Some(Pos::new(1, 0)), target: None };
    assert_eq!(play.try_act(ada, action), Err(Refusal::Changed));
}

#[test]
fn a_monster_new_to_your_own_sight_makes_your_earlier_choices_stale() {
    let (mut play, [ada, bo]) = TestGame::new("2#1+.o");
    let (late, unconcerned) = (play.request(ada, Action::Wait), play.request(bo, Action::Wait));
    play.walk(ada, Dir::E, 1);
    assert!(play.events.contains(&Event::Alarm { hero: ada, cause: Alarm::Monster }));
    assert_eq!((play.input(late), play.input(unconcerned)), (Err(Refusal::Alarmed), Ok(())));
    play.wait(ada, 1);
}

#[test]
fn health_falling_below_a_third_is_one_alarm() {
    let (mut play, [ada]) = TestGame::new("1O");
    play.set_hp(ada, 300);
    play.wait(ada, 12);
    let alarm = Event::Alarm { hero: ada, cause: Alarm::Health };
    assert_eq!(play.events.iter().filter(|event| **event == alarm).count(), 1);
}

#[test]
fn walking_into_a_wall_takes_no_time() {
    let (mut play, [ada]) = TestGame::new("#1O");
    assert_eq!(play.try_act(ada, Action::step(Dir::W)), Err(Refusal::Blocked("wall".into())));
    assert_eq!(play.try_act(ada, Action::step(Dir::N)), Err(Refusal::Blocked("wall".into())));
    assert_eq!(play.attacks_on(ada), 0);
}

#[test]
fn an_attack_from_out_of_sight_wakes_a_monster_and_starts_a_fight() {
    let (mut play, [ada]) = TestGame::new("1#o");
    let orc = play.first_monster();
    time::provoke(&mut play.game, orc, ada);
    assert!(sleep::is_awake(&play.game, orc) && play.hero(ada).danger);
}

#[test]
fn neither_a_sleeper_nor_an_ally_puts_a_hero_in_danger() {
    let (mut play, [ada]) = TestGame::new("1.......o");
    let ally = effects::summon(&mut play.game, Some(ada), &"orc".into(), Pos::new(2, 1), 9).unwrap();
    time::update_opponents(&mut play.game);
    assert!(sleep::is_awake(&play.game, ally) && !play.hero(ada).danger);
}

#[test]
fn a_boss_needs_no_sight_of_a_hero_to_fight_them() {
    for (kind, fights) in [("orc", false), ("grund", true)] {
        let legend = format!(r#"legend.B = {{ monster = "{kind}", awake = true }}"#);
        let (play, [ada]) = TestGame::with_settings("1#B", &legend);
        assert_eq!(play.hero(ada).danger, fights, "{kind}");
    }
}

#[test]
fn a_quick_monster_turns_on_a_hero_whom_it_sees_between_two_steps() {
    let (mut play, [ada, bo]) = TestGame::new(
        "1.####
         #.####
         #....O
         ####.#
         ####.#
         ####.#
         ####2#",
    );
    let orc = play.first_monster();
    crate::ai::target_memory::start_if_idle(&mut play.game, orc, ada);
    play.add_status(orc, "hasted", 9);
    assert!(!play.hero(bo).danger);
    play.wait(ada, 1);
    assert_eq!((play.pos(orc), play.hero(bo).danger), ((4, 3), true));
}

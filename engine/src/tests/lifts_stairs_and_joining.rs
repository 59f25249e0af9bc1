use protocol::{HeroState, Status};

use super::*;

fn empty_first_floor<const HEROES: usize>() -> (TestGame, [Id; HEROES]) {
    let (mut play, heroes) = TestGame::start(&Setup::default());
    play.remove_all_monsters();
    (play, heroes)
}

#[test]
fn walking_into_a_friend_swaps_unless_it_puts_the_badly_hurt_next_to_a_monster() {
    let (mut play, [ada, bo]) = TestGame::new("o12");
    play.set_hp(bo, 10);
    assert_eq!(play.try_act(ada, Action::step(Dir::E)), Err(Refusal::UnsafeSwap("hero 1".into())));
    play.set_hp(bo, 900);
    play.walk(ada, Dir::E, 1);
    assert_eq!((play.pos(ada), play.pos(bo)), ((2, 0), (1, 0)));
}

#[test]
fn a_lift_costs_an_ember_in_danger_and_a_wound_otherwise() {
    let (mut calm, [ada, bo]) = TestGame::new("12");
    calm.knock_down(bo);
    calm.act(ada, Action::Lift { target: bo });
    assert_eq!((calm.view().party.embers, calm.hero(bo).max_hp, calm.hero(bo).ready), (2, 765, true));

    let (mut fight, [ada, bo]) = TestGame::new("O12");
    fight.knock_down(bo);
    fight.game.world.heroes.edit(bo, |hero| hero.sparks = 0);
    fight.act(ada, Action::Lift { target: bo });
    assert_eq!(fight.hero(bo).sparks, fight.hero(bo).max_sparks);
    assert_eq!((fight.view().party.embers, fight.hero(bo).max_hp, fight.hero(bo).hp), (1, 900, 900));
}

#[test]
fn with_no_ember_there_is_no_lifting_in_danger() {
    let (mut play, [ada, bo]) = TestGame::with_settings("O12", "embers = 0");
    play.knock_down(bo);
    assert!(play.try_act(ada, Action::Lift { target: bo }).is_err());
}

#[test]
fn embers_raise_a_fallen_party_until_none_is_left() {
    let (mut play, [ada]) = TestGame::with_settings("1O", "hero_hp = 1");
    while play.try_act(ada, Action::Wait).is_ok() {}
    assert_eq!(play.events.iter().filter(|event| **event == Event::Rekindled).count(), 2);
    assert_eq!((play.view().status, play.try_act(ada, Action::Wait)), (Status::Defeat, Err(Refusal::Over)));
}

#[test]
fn the_fallen_may_wait_for_a_friend_who_went_away_in_this_fight() {
    let (mut play, [ada, bo]) = TestGame::with_settings("1O2", "hero_hp = 1\nembers = 0");
    play.input(Input::Leave { hero: bo }).unwrap();
    while play.try_act(ada, Action::Wait).is_ok() {}
    assert!(play.view().party.vigil);

    let mut rescue = TestGame { game: play.game.clone(), events: Vec::new() };
    rescue.input(Input::Resume { hero: bo }).unwrap();
    assert_eq!((rescue.view().party.vigil, rescue.view().status), (false, Status::Playing));

    play.act(ada, Action::GiveUp);
    assert_eq!(play.view().status, Status::Defeat);
}

#[test]
fn no_one_waits_for_a_friend_who_left_before_the_fight() {
    let (mut play, [ada, bo]) = TestGame::with_settings("21+.O", "hero_hp = 1\nembers = 0");
    play.input(Input::Leave { hero: bo }).unwrap();
    play.walk(ada, Dir::E, 1);
    while play.try_act(ada, Action::Wait).is_ok() {}
    assert_eq!(play.view().status, Status::Defeat);
}

#[test]
fn the_stairs_wait_for_all_or_for_the_countdown() {
    let (mut play, [ada, bo, cy, di]) = empty_first_floor();
    play.input(Input::Leave { hero: di }).unwrap();
    play.knock_down(cy);
    play.put_on_stairs(ada);
    assert!(play.try_act(bo, Action::Descend).is_err());
    play.act(ada, Action::Descend);
    assert_eq!(play.view().depth, 1);
    play.input(Input::Depart).unwrap();
    play.input(Input::Resume { hero: di }).unwrap();
    assert_eq!(play.view().depth, 2);
    assert!(play.view().heroes().all(|hero| hero.ready && hero.pos().steps_to(play.hero(ada).pos()) <= 2));
}

#[test]
fn a_friend_accepts_the_call_from_anywhere_or_asks_to_stay() {
    let (mut play, [ada, bo]) = TestGame::new("1>#2");
    play.walk(ada, Dir::E, 1);
    play.act(ada, Action::Descend);
    play.act(bo, Action::Stay);
    assert!(play.input(Input::Depart).is_err());
    play.act(ada, Action::Descend);
    play.act(bo, Action::Descend);
    assert_eq!(play.view().status, Status::Victory);
}

#[test]
fn a_hero_in_danger_cancels_the_call_unless_they_can_leap_for_the_stairs() {
    let (mut play, [ada, bo]) = TestGame::new("1>###2+.O");
    play.walk(ada, Dir::E, 1);
    play.act(ada, Action::Descend);
    play.walk(bo, Dir::E, 1);
    assert!(play.events.contains(&Event::Stayed { by: bo, danger: true }));
    assert_eq!(play.try_act(ada, Action::Descend), Err(Refusal::InDanger("hero 1".into())));

    let (mut chased, [ada]) = TestGame::new(">1.O");
    chased.walk(ada, Dir::W, 1);
    chased.act(ada, Action::Descend);
    assert_eq!(chased.view().status, Status::Victory);
}

#[test]
fn a_late_joiner_arrives_beside_the_party_and_is_down_if_any_hero_is() {
    let (mut play, [ada]) = empty_first_floor();
    play.put_on_stairs(ada);
    let bo = play.join().unwrap();
    assert_eq!(play.hero(bo).pos().steps_to(play.hero(ada).pos()), 1);
    play.knock_down(bo);
    let cy = play.join().unwrap();
    assert_eq!((play.hero(cy).state, play.hero(cy).hp), (HeroState::Down, 0));
}

#[test]
fn a_floor_grows_with_the_party_once_and_out_of_sight() {
    let (mut play, [_]) = empty_first_floor();
    let for_two = play.game.floor.pending_spawns.iter().filter(|spawn| spawn.party_size == 2);
    let due = for_two.filter(|spawn| spawn.is_foe(&CONTENT) && !spawn.from_behind).count();
    assert!(due >= 5, "a friend brings a third more than fifteen monsters, not {due}");
    let bo = play.join().unwrap();
    assert_eq!((play.game.world.monsters.len(), play.view().monsters().count()), (due, 0));
    let things = play.game.world.names.len();
    play.input(Input::Remove { hero: bo }).unwrap();
    play.join().unwrap();
    assert_eq!(play.game.world.names.len(), things);
}

#[test]
fn a_party_has_eight_heroes_at_most() {
    let (mut play, _) = empty_first_floor::<8>();
    assert_eq!(play.join(), Err(Refusal::PartyFull));
}

#[test]
fn resume_returns_to_the_same_cell_and_regroup_to_beside_the_party() {
    let (mut play, [ada, bo]) = TestGame::new("1.......2");
    for (back, expected) in [(Input::Resume { hero: bo }, (8, 0)), (Input::Regroup { hero: bo }, (1, 0))] {
        play.input(Input::Leave { hero: bo }).unwrap();
        assert_eq!(play.try_act(bo, Action::Wait), Err(Refusal::Away));
        play.input(back).unwrap();
        assert_eq!((play.pos(ada), play.pos(bo)), ((0, 0), expected));
    }
}

#[test]
fn a_pause_stops_even_a_round_that_is_due() {
    let (mut play, [ada, bo]) = TestGame::new("1O2");
    play.wait(ada, 1);
    play.input(Input::Pause { by: ada }).unwrap();
    assert_eq!(play.try_act(bo, Action::Wait), Err(Refusal::Paused));
    play.input(Input::Leave { hero: bo }).unwrap();
    assert_eq!(play.attacks_on(ada), 0);
    play.input(Input::Unpause { by: bo }).unwrap();
    assert_eq!(play.attacks_on(ada), 1);
}

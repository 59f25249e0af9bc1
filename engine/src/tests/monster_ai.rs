use protocol::Mood;

use super::*;

#[test]
fn a_sleeper_wakes_only_when_a_hero_acts_in_its_sight() {
    let (mut play, [ada, bo]) = TestGame::new("1...o#2");
    play.wait(bo, 60);
    assert_eq!(play.visible_monster().mood, Mood::Asleep);
    play.wait(ada, 60);
    assert_eq!((play.visible_monster().mood, play.visible_monster().after), (Mood::Hunting, Some(ada)));
}

#[test]
fn a_monster_follows_its_target_round_corners_and_through_doors() {
    let (mut play, [ada]) = TestGame::new(
        "O......1
         #######.
         ....+...",
    );
    play.walk(ada, Dir::S, 2);
    play.walk(ada, Dir::W, 4);
    play.wait(ada, 6);
    assert!(play.attacks_on(ada) > 0);
}

#[test]
fn monsters_path_round_each_other() {
    let (mut play, [ada]) = TestGame::new(
        "OO1
         .#.
         ...",
    );
    play.wait(ada, 4);
    play.events.clear();
    play.wait(ada, 1);
    assert_eq!(play.attacks_on(ada), 2);
}

#[test]
fn a_monster_goes_for_the_foe_that_it_can_reach() {
    let (mut play, [ada, bo]) = TestGame::new("1#O.....2");
    let orc = play.visible_monster().id;
    time::provoke(&mut play.game, orc, ada);
    for _ in 0..7 {
        play.try_act(ada, Action::Wait).ok();
        play.wait(bo, 1);
    }
    assert_eq!((play.attacks_on(ada), play.attacks_on(bo)), (0, 2));
}

#[test]
fn a_monster_gets_past_a_down_hero() {
    let (mut play, [ada, bo]) = TestGame::new("O12");
    play.knock_down(ada);
    play.wait(bo, 2);
    assert_eq!((play.pos(ada), play.attacks_on(ada), play.attacks_on(bo)), ((0, 0), 0, 1));
}

#[test]
fn the_slain_leave_a_corpse_that_blocks_nothing() {
    let (mut play, [ada]) = TestGame::new("1W");
    while play.pos(ada) == (0, 0) {
        play.walk(ada, Dir::E, 1);
    }
    assert!(play.view().entities.iter().any(|entity| entity.name() == "orc corpse"));
}

#[test]
fn a_closed_door_hides_what_is_behind_it() {
    let (mut play, [ada]) = TestGame::new("1+.o");
    assert_eq!((play.view().monsters().count(), play.view().tiles.kind_at(Pos::new(2, 0))), (0, None));
    assert!(play.view().look(&"orc".into()).is_none());
    play.walk(ada, Dir::E, 1);
    assert_eq!(play.view().tiles.kind_at(Pos::new(1, 0)), Some(&"open_door".into()));
    assert_eq!(&*play.view().look(&play.visible_monster().look).unwrap().name, "orc");
}

fn with_an_ally(map: &str, foe: &str) -> (TestGame, Id, Id) {
    let legend = format!(
        "hero_hp = 900\nlegend.F = {{ monster = '{foe}', awake = true }}\nlegend.c.monster = 'captive_smith'"
    );
    let (mut play, [ada]) = TestGame::with_settings(map, &legend);
    let ally = play.game.world.positions.occupant(play.hero(ada).pos().step(Dir::E)).unwrap();
    play.walk(ada, Dir::E, 1);
    (play, ada, ally)
}

#[test]
fn an_ally_steps_out_of_a_marked_attack() {
    let (mut play, ada, ally) = with_an_ally(".......\n1c...F.\n.......", "spitcap");
    let spitcap = play.game.world.monsters.ids().into_iter().find(|&id| id != ally).unwrap();
    // Keep the spitcap (a monster) alive and still, so that the ally moves only to dodge the coming attack.
    play.add_status(spitcap, "invulnerable", 9);
    play.add_status(spitcap, "stunned", 9);
    let cell = play.game.world.positions.get(ally).unwrap();
    marked_attacks::place(&mut play.game, spitcap, "a spit".into(), vec![cell], &Default::default());
    play.wait(ada, 1);
    assert_ne!(play.pos(ally), cell.into());
}

#[test]
fn an_ally_leaves_alone_what_cannot_be_hurt() {
    let (mut play, ada, ally) = with_an_ally("1cF", "bronze_verger");
    play.wait(ada, 3);
    assert!(!play.events.iter().any(|event| matches!(event, Event::Attack { by, .. } if *by == ally)));
}

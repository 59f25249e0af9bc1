use protocol::{Action, Dir, Event, HeroState};

use super::TestGame;
use crate::PlayStyle;

#[test]
fn an_archer_shoots_from_the_second_rank() {
    let (mut game, [front, archer]) = TestGame::from_map(["plain", "ranger"], "..21B");
    game.add_bot(front, PlayStyle::Careful).add_bot(archer, PlayStyle::Careful).play(4);
    let shoots =
        |it: &&(_, Action)| it.0 == archer && matches!(it.1, Action::Shoot { .. } | Action::Ability { .. });
    assert!(game.actions.iter().filter(shoots).count() >= 3, "{:?}", game.actions);
    assert!(game.count(|event| matches!(event, Event::Attack { by, .. } if *by == archer)) >= 3);
    assert!(game.hero(archer).x < game.hero(front).x);
    assert_eq!(game.hero(archer).hp, 100);
}

#[test]
fn even_a_selfish_bot_lifts_a_friend_after_the_fight() {
    for style in [PlayStyle::Careful, PlayStyle::Selfish] {
        let (mut game, [fallen, hero]) = TestGame::with_embers(0, ["plain"; 2], "x1...2.W");
        game.walk(fallen, Dir::W);
        assert_eq!(game.hero(fallen).state, HeroState::Down);
        game.add_bot(hero, style).play_until(|now| now.hero(fallen).state == HeroState::Standing);
        assert!(game.is_cleared());
        assert!(game.events.contains(&Event::Lifted { hero: fallen, by: hero, ember: false }));
    }
}

#[test]
fn only_a_careful_bot_lifts_in_danger_and_never_with_the_last_ember() {
    let lifts = |style, embers| {
        let (mut game, [fallen, hero]) = TestGame::with_embers(embers, ["plain"; 2], "1x2B");
        game.walk(fallen, Dir::E);
        game.add_bot(hero, style).play_until(|now| now.view().party.embers < embers);
        game.events.contains(&Event::Lifted { hero: fallen, by: hero, ember: true })
    };
    assert!(lifts(PlayStyle::Careful, 2));
    assert!(!lifts(PlayStyle::Careful, 1));
    assert!(!lifts(PlayStyle::Selfish, 2));
}

#[test]
fn a_careful_bot_gives_healing_to_a_hurt_friend_and_a_selfish_one_keeps_it() {
    for (style, gives) in [(PlayStyle::Careful, true), (PlayStyle::Selfish, false)] {
        let (mut game, [hurt, hero]) = TestGame::from_map(["plain"; 2], "1t.!2");
        game.walk(hurt, Dir::E);
        game.walk(hero, Dir::W);
        game.add_bot(hero, style).play(10);
        assert_eq!((game.carries(hurt, "healing"), game.carries(hero, "healing")), (gives, !gives));
    }
}

#[test]
fn a_bot_acts_once_in_a_shared_round_and_holds_nothing_while_its_friend_thinks() {
    for style in [PlayStyle::Careful, PlayStyle::Selfish, PlayStyle::Reckless] {
        let (mut game, [person, hero]) = TestGame::from_map(["plain"; 2], "2..1B");
        game.add_bot(hero, style);
        for round in 1..=4 {
            game.play(5);
            assert!(game.hero(hero).fight.is_some() && !game.hero(hero).ready);
            assert_eq!(game.actions.len(), round);
            assert!(game.try_act(person, Action::Wait));
        }
    }
}

#[test]
fn a_follower_who_is_deep_in_slag_walks_out() {
    let (mut game, [_, bo]) = TestGame::from_map(["plain"; 2], "########\n#1.2LLL#\n########");
    (0..2).for_each(|_| game.walk(bo, Dir::E));
    game.add_bot(bo, PlayStyle::Careful).play_until(|now| !now.view().is_harmful(now.hero(bo).pos()));
}

#[test]
fn a_bot_that_is_held_on_a_trap_does_not_keep_trying_to_leave() {
    let (mut game, [ada]) = TestGame::from_map(["plain"], "######\n#1^.>#\n######");
    game.walk(ada, Dir::E);
    game.add_bot(ada, PlayStyle::Careful);
    game.bots[0].1.choose(game.view_cache.view());
    game.bots[0].1.handle_refusal();
    game.play_until(TestGame::is_won);
}

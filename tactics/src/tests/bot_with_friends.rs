use protocol::{Action, Dir, Event, HeroState};

use super::Table;
use crate::PlayStyle;

#[test]
fn an_archer_shoots_from_the_second_rank() {
    let (mut table, [front, archer]) = Table::drawn(["plain", "ranger"], "..21B");
    table.seat(front, PlayStyle::Careful).seat(archer, PlayStyle::Careful).play(4);
    let shoots =
        |it: &&(_, Action)| it.0 == archer && matches!(it.1, Action::Shoot { .. } | Action::Ability { .. });
    assert!(table.deeds.iter().filter(shoots).count() >= 3, "{:?}", table.deeds);
    assert!(table.count(|event| matches!(event, Event::Attack { by, .. } if *by == archer)) >= 3);
    assert!(table.hero(archer).x < table.hero(front).x);
    assert_eq!(table.hero(archer).hp, 100);
}

#[test]
fn even_a_selfish_bot_lifts_a_friend_after_the_fight() {
    for style in [PlayStyle::Careful, PlayStyle::Selfish] {
        let (mut table, [fallen, hero]) = Table::with_embers(0, ["plain"; 2], "x1...2.W");
        table.walk(fallen, Dir::W);
        assert_eq!(table.hero(fallen).state, HeroState::Down);
        table.seat(hero, style).play_until(|now| now.hero(fallen).state == HeroState::Standing);
        assert!(table.is_cleared());
        assert!(table.events.contains(&Event::Lifted { hero: fallen, by: hero, ember: false }));
    }
}

#[test]
fn only_a_careful_bot_lifts_in_danger_and_never_with_the_last_ember() {
    let lifts = |style, embers| {
        let (mut table, [fallen, hero]) = Table::with_embers(embers, ["plain"; 2], "1x2B");
        table.walk(fallen, Dir::E);
        table.seat(hero, style).play_until(|now| now.view().party.embers < embers);
        table.events.contains(&Event::Lifted { hero: fallen, by: hero, ember: true })
    };
    assert!(lifts(PlayStyle::Careful, 2));
    assert!(!lifts(PlayStyle::Careful, 1));
    assert!(!lifts(PlayStyle::Selfish, 2));
}

#[test]
fn a_careful_bot_gives_healing_to_a_hurt_friend_and_a_selfish_one_keeps_it() {
    for (style, gives) in [(PlayStyle::Careful, true), (PlayStyle::Selfish, false)] {
        let (mut table, [hurt, hero]) = Table::drawn(["plain"; 2], "1t.!2");
        table.walk(hurt, Dir::E);
        table.walk(hero, Dir::W);
        table.seat(hero, style).play(10);
        assert_eq!((table.carries(hurt, "healing"), table.carries(hero, "healing")), (gives, !gives));
    }
}

#[test]
fn a_bot_acts_once_in_a_shared_round_and_holds_nothing_while_its_friend_thinks() {
    for style in [PlayStyle::Careful, PlayStyle::Selfish, PlayStyle::Reckless] {
        let (mut table, [person, hero]) = Table::drawn(["plain"; 2], "2..1B");
        table.seat(hero, style);
        for round in 1..=4 {
            table.play(5);
            assert!(table.hero(hero).fight.is_some() && !table.hero(hero).ready);
            assert_eq!(table.deeds.len(), round);
            assert!(table.attempt(person, Action::Wait));
        }
    }
}

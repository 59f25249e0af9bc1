//! Bots at forks, events and secret walls.

use std::collections::BTreeSet;

use engine::{Game, Setup};
use protocol::{Action, Difficulty, Entity, Id};

use super::{CONTENT, TestGame};
use crate::PlayStyle;

/// Plays the first floor, with the first hero leading. Returns the next stage, and who voted.
fn first_fork(seed: u32, preferred: &[&str]) -> (String, Vec<Id>) {
    let setup = Setup { seed: seed.to_string(), difficulty: Difficulty::Easy.into(), ..Setup::default() };
    let (mut game, heroes) = TestGame::start(Game::new(CONTENT.clone(), &setup), ["warden", "ranger"]);
    heroes.into_iter().for_each(|hero| _ = game.add_bot(hero, PlayStyle::Reckless));
    game.bots.iter_mut().for_each(|(_, bot)| bot.prefer(preferred.iter().map(|&id| id.into()).collect()));
    (0..3_000).find(|_| {
        game.play_round();
        game.view().depth > 1
    });
    let voters = game.actions.iter().filter(|(_, action)| matches!(action, Action::Vote { .. }));
    (game.view().route.visited[1].stage.to_string(), voters.map(|&(hero, _)| hero).collect())
}

#[test]
fn only_the_bot_that_calls_votes_and_its_vote_varies_with_the_seed() {
    let runs: Vec<_> = (0..6).map(|seed| first_fork(seed, &[])).collect();
    assert!(runs.iter().all(|(_, voters)| voters.len() == 1), "{runs:?}");
    assert_eq!(BTreeSet::from_iter(runs.iter().map(|(stage, _)| stage)).len(), 2, "{runs:?}");
}

#[test]
fn bots_take_a_preferred_region_wherever_it_is_offered() {
    for seed in 0..3 {
        assert_eq!(first_fork(seed, &["rootdeep", "salt_mine"]).0, "upper_galleries");
        assert_eq!(first_fork(seed, &["garrison"]).0, "barracks");
    }
}

fn has_choices(game: &TestGame) -> bool {
    game.view().entities.iter().any(|entity| matches!(entity, Entity::Prop(prop) if prop.choice_of.is_some()))
}

#[test]
fn a_careful_leader_pays_for_a_friend_and_a_selfish_one_for_itself() {
    for (style, expected) in [(PlayStyle::Careful, [100, 102]), (PlayStyle::Selfish, [98, 100])] {
        let (mut game, heroes) = TestGame::from_map(["warden", "ranger"], "#21..E#");
        game.add_bot(heroes[0], style).play_until(|game| !has_choices(game));
        assert_eq!(heroes.map(|hero| game.hero(hero).max_hp), expected);
    }
}

#[test]
fn a_bot_leaves_an_event_that_it_cannot_pay_for_and_a_companion_leaves_every_event() {
    let (mut game, [ada]) = TestGame::from_map(["warden"], "#1..F.>#");
    game.add_bot(ada, PlayStyle::Careful).play_until(TestGame::is_won);
    assert!(game.actions.iter().all(|(_, action)| !matches!(action, Action::Use { .. })));

    let (mut game, [ada, bo]) = TestGame::from_map(["warden", "ranger"], "#12E#");
    game.add_bot(bo, PlayStyle::Careful).bots[0].1.become_companion_of(vec![ada]);
    game.play(10);
    assert!(has_choices(&game));
}

#[test]
fn a_leader_opens_a_secret_wall_and_takes_what_is_behind_it() {
    let (mut game, [ada]) = TestGame::from_map(["warden"], "#########\n#!%..1.>#\n#########");
    game.add_bot(ada, PlayStyle::Careful).play_until(TestGame::is_won);
    assert!(game.view().pack(ada).any(|item| item.look.as_str() == "healing"));
}

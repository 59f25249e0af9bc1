//! Bots fight the built-in bosses.

use engine::{Content, Game, Input, Setup};
use protocol::{Difficulty, Role, Status};

use super::TestGame;
use crate::PlayStyle;

/// Two bots start at `depth` in `region`, and play until they leave the next boss's arena, or the run ends.
fn play_past_boss(depth: u32, region: &str) -> TestGame {
    let setup = Setup {
        seed: "1".into(),
        difficulty: Difficulty::Easy.into(),
        start_depth: Some(depth),
        regions: vec![region.into()],
        ..Setup::default()
    };
    let (mut game, [front, rear]) =
        TestGame::start(Game::new(Content::built_in(), &setup), ["warden", "ranger"]);
    game.add_bot(front, PlayStyle::Careful).add_bot(rear, PlayStyle::Careful);
    play_through(&mut game, Role::Floor);
    play_through(&mut game, Role::Arena);
    game
}

/// Plays until the party leaves stages of this `role`. If no bot acts, simulates the server's timeouts.
fn play_through(game: &mut TestGame, role: Role) {
    assert_eq!((game.view().party.role, game.view().status), (role, Status::Playing));
    let mut idle_rounds = 0;
    for _ in 0..10_000 {
        if game.view().party.role != role || game.view().status != Status::Playing {
            return assert_ne!(game.view().status, Status::Defeat, "at {}", game.view().party.place);
        }
        let before = game.view().rev;
        game.play_round();
        idle_rounds = if game.view().rev == before { idle_rounds + 1 } else { 0 };
        if idle_rounds > 6 {
            game.bots.iter_mut().for_each(|(_, bot)| bot.stop_waiting());
            game.engine.step(&Input::Depart).ok();
            game.view_cache.update(&game.engine);
        }
    }
    panic!("stuck at {}", game.view().party.place);
}

#[test]
fn careful_bots_beat_the_bosses_of_the_first_three_acts_on_easy() {
    let acts = [
        (3, ["garrison", "salt_mine"]),
        (6, ["rootdeep", "great_combs"]),
        (9, ["drowned_city", "cinder_foundry"]),
    ];
    for (depth, regions) in acts {
        regions.iter().for_each(|region| assert_eq!(play_past_boss(depth, region).view().depth, depth + 1));
    }
}

#[test]
fn careful_bots_beat_either_last_boss_and_carry_the_fire_home_on_easy() {
    for region in ["winter_court", "frozen_orrery"] {
        let mut game = play_past_boss(12, region);
        play_through(&mut game, Role::Flight);
        assert!(game.is_won());
    }
}

#[test]
fn a_bot_calls_at_the_stairs_of_the_flight_though_a_companion_is_nearer() {
    for (leader, follower) in [(0, 1), (1, 0)] {
        let mut game = play_past_boss(12, "winter_court");
        let (person, companion) = (game.bots[leader].0, game.bots[follower].0);
        game.bots[follower].1.become_companion_of(vec![person]);
        game.bots[leader].1.set_companions(vec![companion]);
        play_through(&mut game, Role::Flight);
        assert!(game.is_won());
    }
}

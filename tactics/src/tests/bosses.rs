//! Practice runs on the built-in floors.

use engine::{Content, Game, Input, Setup};
use protocol::{Difficulty, Role, Status};

use super::Table;
use crate::PlayStyle;

/// Two careful bots play on easy from this depth, until they have left an arena or the run is over.
fn past_the_boss(depth: u32) -> Table {
    let setup = Setup {
        seed: "1".into(),
        difficulty: Difficulty::Easy,
        start_depth: Some(depth),
        ..Setup::default()
    };
    let (mut table, [front, rear]) =
        Table::start(Game::new(Content::built_in(), &setup), ["warden", "ranger"]);
    table.seat(front, PlayStyle::Careful).seat(rear, PlayStyle::Careful);
    play_through(&mut table, Role::Floor);
    play_through(&mut table, Role::Arena);
    table
}

/// Plays for as long as the party is in a place of this kind, with the clocks that a server would run.
fn play_through(table: &mut Table, role: Role) {
    assert_eq!((table.view().party.role, table.view().status), (role, Status::Playing));
    let mut lull = 0;
    for _ in 0..10_000 {
        if table.view().party.role != role || table.view().status != Status::Playing {
            return assert_ne!(table.view().status, Status::Defeat, "at {}", table.view().party.place);
        }
        let before = table.view().rev;
        table.pass();
        lull = if table.view().rev == before { lull + 1 } else { 0 };
        if lull > 6 {
            table.bots.iter_mut().for_each(|(_, bot)| bot.stop_waiting());
            table.game.step(&Input::Depart).ok();
            table.view_cache.update(&table.game);
        }
    }
    panic!("stuck at {}", table.view().party.place);
}

#[test]
fn careful_bots_beat_the_first_three_bosses_on_easy() {
    for depth in [3, 6, 9] {
        assert_eq!(past_the_boss(depth).view().depth, depth + 1);
    }
}

#[test]
fn careful_bots_beat_the_last_boss_and_carry_the_fire_home_on_easy() {
    let mut table = past_the_boss(12);
    play_through(&mut table, Role::Flight);
    assert!(table.is_won());
}

#[test]
fn a_bot_calls_at_the_stairs_of_the_flight_though_a_companion_is_nearer() {
    for (leader, follower) in [(0, 1), (1, 0)] {
        let mut table = past_the_boss(12);
        let (person, companion) = (table.bots[leader].0, table.bots[follower].0);
        table.bots[follower].1.become_companion_of(vec![person]);
        table.bots[leader].1.set_companions(vec![companion]);
        play_through(&mut table, Role::Flight);
        assert!(table.is_won());
    }
}

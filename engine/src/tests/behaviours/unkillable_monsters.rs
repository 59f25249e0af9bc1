//! Two monsters, the sentry and the dummy, cannot be killed by attacks. These tests get a hero past them.

use super::*;

pub(super) const COUNTERED: &[&str] = &["sentry", "dummy"];

#[test]
fn a_sentry_that_blows_cannot_shift_is_drawn_off_by_a_trespasser() {
    let gets_past = |friends_step: Action| {
        let (mut play, [ada, bo]) = TestGame::with_settings(
            "c2.....#.
             .......#.
             ......1V.
             .......#.",
            "hero_hp = 900\n[legend]\nc = { tile = 'holy_carpet' }
             V = { monster = 'bronze_verger', tile = 'verger_plinth', awake = true }",
        );
        play.act(bo, friends_step);
        (0..ROUNDS).any(|_| {
            play.walk(ada, Dir::E, 1);
            play.wait(bo, 1);
            play.pos(ada) == (8, 2)
        })
    };
    assert!(gets_past(Action::step(Dir::W)) && !gets_past(Action::Wait));
}

#[test]
fn a_dummy_outlasts_any_blows_and_can_simply_be_walked_round() {
    let gets_past = |first_step: Dir| {
        let legend = "[legend]\nD = { monster = 'practice_dummy', awake = true, hp = 20 }";
        let (mut play, [ada]) = TestGame::with_settings("1D.\n...", legend);
        play.walk(ada, first_step, 1);
        (0..ROUNDS).any(|_| {
            play.walk(ada, Dir::E, 1);
            play.pos(ada).0 == 2
        })
    };
    assert!(gets_past(Dir::SE) && !gets_past(Dir::E));
}

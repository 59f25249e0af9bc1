//! Spectators, as they see the game and as players hear them; and keys that come late.

use std::time::Duration;

use super::*;
use crate::input::InputContext;

fn watching(environment: &str) -> Client {
    let mut client = Client::at_title(environment);
    client
        .app
        .join_directly(JoinTarget::remote("example.org".parse().unwrap(), "Cy", None, None).spectating(true));
    let welcome =
        json!({"type": "welcome", "protocol": 1, "game": "dungeon", "run": "r", "you": 0, "token": "t"});
    client.handle(Event::Connected(None)).receive(welcome).receive(room()).sent();
    client
}

#[test]
fn a_spectator_follows_any_hero_and_sends_no_act() {
    let mut client = watching(TRUE_COLOUR);
    assert!(client.screen().contains("Watching Ada"), "{}", client.screen());
    assert!(client.press(Key::Tab).screen().contains("Watching Bo"));
    assert_eq!(client.keys("lq.>").sent(), []);
}

#[test]
fn a_player_can_mute_spectators_and_still_hears_friends() {
    let said = |text, spectator| json!({"type": "chat", "from": "Bo", "text": text, "spectator": spectator});
    let mut client = Client::in_room();
    assert!(
        client
            .receive(json!({"type": "table", "spectators": 1}))
            .receive(said("boo", true))
            .screen()
            .contains("boo")
    );
    client.press(Key::Esc).click_on("Mute");
    let screen = client.receive(said("hiss", true)).receive(said("behind you", false)).screen();
    assert!(!screen.contains("hiss") && screen.contains("behind you"), "{screen}");
}

#[test]
fn a_key_from_before_an_alarm_is_dropped_and_one_from_after_it_is_not() {
    let mut client = Client::in_room();
    client.receive_diff(json!({"events": [{"kind": "alarm", "hero": ADA, "cause": "monster"}]}));
    for (key, seen, acts) in [('h', 1, 0), ('k', 2, 1)] {
        client.app.handle_input(
            UserInput::Key(Key::Char(key)),
            Some(InputContext::at_revision(seen)),
            client.now,
        );
        assert_eq!(client.acts().len(), acts, "{key}");
    }
}

#[test]
fn a_gap_in_the_line_is_no_pause_of_a_key_that_is_still_held() {
    let mut client = Client::in_room();
    let (key, start) = (UserInput::Key(Key::Char('h')), client.now);
    client.app.handle_input(key.clone(), Some(InputContext::at_revision(1)), start);
    client.sent();
    client.receive_diff(json!({"events": [{"kind": "alarm", "hero": ADA, "cause": "monster"}]}));
    for (second, held, acts) in [(1, true, 0), (2, true, 0), (3, false, 1)] {
        client.app.handle_input(
            key.clone(),
            Some(InputContext { seen: 2, held }),
            start + Duration::from_secs(second),
        );
        assert_eq!(client.acts().len(), acts, "after {second} s");
    }
}

#[test]
fn a_late_blow_at_a_foe_who_is_gone_is_no_step() {
    let mut client = Client::in_room();
    client.receive_diff(json!({"gone": [ORC]})).app.handle_input(
        UserInput::Key(Key::Char('l')),
        Some(InputContext::at_revision(1)),
        Instant::now(),
    );
    assert_eq!(client.acts(), []);
}

pub(super) fn screens(environment: &str) -> Vec<(&'static str, Client)> {
    vec![("watching", watching(environment))]
}

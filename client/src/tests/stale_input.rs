//! A guest's keys, which can reach the client after the view has changed.

use super::*;
use crate::input::InputContext;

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
fn a_network_delay_does_not_count_as_releasing_a_held_key() {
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
fn a_late_attack_on_a_foe_that_has_gone_does_not_become_a_step() {
    let mut client = Client::in_room();
    client.receive_diff(json!({"gone": [ORC]})).app.handle_input(
        UserInput::Key(Key::Char('l')),
        Some(InputContext::at_revision(1)),
        Instant::now(),
    );
    assert_eq!(client.acts(), []);
}

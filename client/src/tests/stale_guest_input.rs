//! Tests that a key from a browser or ssh player is dropped if danger appeared while the key was in transit.

use super::*;
use crate::input::InputContext;

impl Client {
    fn guest_key(&mut self, key: char, seen: u64, held: bool) -> &mut Self {
        self.app.handle_input(UserInput::Key(Key::Char(key)), Some(InputContext { seen, held }), self.now);
        self
    }
}

#[test]
fn a_key_from_before_an_alarm_is_dropped_and_one_from_after_it_is_not() {
    let mut client = Client::in_room();
    client.receive_events(json!([{"kind": "alarm", "hero": ADA, "cause": "monster"}]));
    for (key, seen, acts) in [('h', 1, 0), ('k', 2, 1)] {
        assert_eq!(client.guest_key(key, seen, false).acts().len(), acts, "{key}");
    }
}

#[test]
fn a_network_delay_does_not_count_as_releasing_a_held_key() {
    let mut client = Client::in_room();
    client.guest_key('h', 1, false).sent();
    client.receive_events(json!([{"kind": "alarm", "hero": ADA, "cause": "monster"}]));
    for (second, held, acts) in [(1, true, 0), (2, true, 0), (3, false, 1)] {
        client.now += Duration::from_secs(1);
        assert_eq!(client.guest_key('h', 2, held).acts().len(), acts, "after {second} s");
    }
}

#[test]
fn a_late_attack_on_a_foe_that_has_gone_does_not_become_a_step() {
    let mut client = Client::in_room();
    assert_eq!(client.receive_diff(json!({"gone": [ORC]})).guest_key('l', 1, false).acts(), []);
}

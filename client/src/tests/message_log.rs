use super::*;

#[test]
fn a_busy_round_takes_a_line_for_each_thing_that_happened() {
    let burnt = |target: u32| {
        [
            json!({"kind": "hurt", "target": target, "damage": 3, "cause": "fire"}),
            json!({"kind": "afflicted", "target": target, "look": "burning"}),
        ]
    };
    let mut client = Client::in_hall(|_| {});
    let events = [ORC, BO, ADA].map(burnt).concat();
    let log = client.receive_events(events.into()).sidebar();
    assert!(log.contains("Fire: you 3, Bo 3 and the orc 3. You, Bo and the orc are burning."), "{log}");
}

#[test]
fn the_first_of_each_kind_of_foe_is_introduced_once() {
    let bat = |id| json!({"kind": "monster", "id": id, "name": "bat", "look": "bat", "x": 6, "y": 4});
    let legend = json!({"bat": {"name": "bat", "glyph": "v", "about": "Stand still."}});
    let mut client = Client::in_room();
    client.receive_diff(json!({"legend": legend, "entities": [bat(20), bat(21)]})).keys("+");
    assert_eq!(client.receive_entities(json!([bat(22)])).sidebar().matches("Bat: Stand still.").count(), 1);
}

#[test]
fn the_log_names_the_attacker_and_omits_conditions_of_the_dead() {
    let events = json!([
        {"kind": "hurt", "target": ORC, "damage": 9, "cause": "Ada"},
        {"kind": "afflicted", "target": ORC, "look": "burning"},
        {"kind": "died", "target": ORC},
    ]);
    let log = Client::in_hall(|_| {}).receive_diff(json!({"events": events, "gone": [ORC]})).sidebar();
    assert!(log.contains("The orc takes 9 from you. The orc dies."), "{log}");
}

use super::*;

fn attack(by: u32, target: u32, damage: u32) -> Value {
    json!({"kind": "attack", "by": by, "target": target, "damage": damage})
}

fn hurt(target: u32, damage: u32, cause: &str) -> Value {
    json!({"kind": "hurt", "target": target, "damage": damage, "cause": cause})
}

fn afflicted(target: u32) -> Value {
    json!({"kind": "afflicted", "target": target, "look": "burning"})
}

/// What the events add to Ada's log in the `hall`.
fn log_of(events: Value) -> String {
    let mut client = Client::in_hall(|_| {});
    let before = client.log();
    client.receive_events(events).log().strip_prefix(&before).unwrap().trim().into()
}

#[test]
fn blows_are_gathered_into_whole_sentences_that_call_the_reader_you() {
    let died = json!({"kind": "died", "target": ORC});
    for (events, log) in [
        (json!([attack(ADA, ORC, 3), attack(BO, ORC, 4)]), "You and Bo hit the orc for 7."),
        (
            json!([attack(BO, ORC, 11), attack(BO, ARCHER, 2)]),
            "Bo hits the orc and the orc archer for 13 in all.",
        ),
        (json!([attack(ORC, ADA, 2), attack(ARCHER, ADA, 1)]), "The orc and the orc archer hit you for 3."),
        (json!([attack(ADA, ORC, 5), died]), "You kill the orc."),
        (json!([attack(ADA, ORC, 0), attack(BO, ARCHER, 0), attack(ORC, BO, 0)]), "You miss the orc."),
    ] {
        assert_eq!(log_of(events), log);
    }
}

#[test]
fn friends_blows_in_one_round_join_one_sentence_though_they_arrive_apart() {
    let mut client = Client::in_hall(|_| {});
    client.receive_events(json!([attack(BO, ORC, 4)])).receive_events(json!([attack(ADA, ORC, 3)]));
    assert!(client.log().ends_with("Gatehouse. You and Bo hit the orc for 7."), "{}", client.log());
}

#[test]
fn damage_names_its_cause() {
    let cast = json!({"kind": "cast", "by": ADA, "name": "Flare", "cells": []});
    for (events, log) in [
        (json!([hurt(ADA, 3, "spike trap")]), "You take 3 damage from the spike trap."),
        (json!([hurt(BO, 2, "burning")]), "Bo takes 2 damage from burning."),
        (json!([hurt(ORC, 9, "Ada")]), "The orc takes 9 damage from you."),
        (
            json!([cast, hurt(ORC, 3, "Flare"), afflicted(ORC), hurt(ARCHER, 4, "Flare"), afflicted(ARCHER)]),
            "The orc and the orc archer take 7 damage in all from your Flare. The orc and the orc archer are burning.",
        ),
    ] {
        assert_eq!(log_of(events), log);
    }
}

#[test]
fn what_the_map_shows_or_every_blow_does_is_not_news() {
    let note = json!({"kind": "note", "text": "The plate sinks."});
    let alarm = json!({"kind": "alarm", "hero": ADA, "cause": "monster"});
    let died = json!({"kind": "died", "target": ORC});
    assert_eq!(log_of(json!([attack(ADA, ORC, 2), afflicted(ORC), alarm])), "You hit the orc for 2.");
    assert_eq!(log_of(json!([note, note])), "The plate sinks. (×2)");
    assert_eq!(
        log_of(json!([hurt(ORC, 9, "Ada"), afflicted(ORC), died])),
        "The orc takes 9 damage from you. The orc dies."
    );
}

#[test]
fn a_note_about_the_reader_is_in_the_second_person() {
    let about = |hero: u32, text| {
        [
            json!({"kind": "note", "text": text}),
            json!({"kind": "personal_note", "hero": hero, "text": "You slip."}),
        ]
    };
    assert_eq!(
        log_of([about(ADA, "Ada slips."), about(BO, "Bo slips.")].concat().into()),
        "You slip. Bo slips."
    );
}

#[test]
fn a_status_is_explained_the_first_time_that_the_reader_gains_it() {
    let mut client = Client::in_hall(|_| {});
    let log = client.receive_events(json!([afflicted(ADA)])).receive_events(json!([afflicted(ADA)])).log();
    assert_eq!(["You are burning.", "It hurts each round."].map(|words| log.matches(words).count()), [2, 1]);
}

#[test]
fn the_first_of_each_kind_of_foe_is_introduced_once() {
    let bat = |id| json!({"kind": "monster", "id": id, "name": "bat", "look": "bat", "x": 6, "y": 4});
    let legend = json!({"bat": {"name": "bat", "glyph": "v", "about": "Stand still."}});
    let mut client = Client::in_room();
    client.receive_diff(json!({"legend": legend, "entities": [bat(20), bat(21)]})).keys("+");
    let log = client.receive_entities(json!([bat(22)])).log();
    assert_eq!(log.matches("The party meets a bat. Stand still.").count(), 1);
}

#[test]
fn a_sentence_that_comes_round_after_round_is_counted() {
    let mut client = Client::in_long_hall();
    for seq in 1..=3 {
        let events = json!([{"kind": "picked_up", "by": ADA, "look": "healing"}]);
        client.receive_diff(json!({"entities": [ada_at(1, seq)], "events": events}));
    }
    assert!(client.log().ends_with("Gatehouse. You pick up a healing potion. (×3)"), "{}", client.log());
}

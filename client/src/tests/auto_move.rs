use super::*;

#[test]
fn travel_sends_a_limited_number_of_steps_ahead_of_their_answers() {
    let mut client = Client::in_long_hall();
    let steps = client.keys(">").run_for(200).acts_json();
    assert_eq!((steps.as_array().unwrap().len(), &steps[8]["from"]), (9, &json!([9, 2])));
    assert!(
        client.banner().contains("On your way") && client.screen().contains("@••"),
        "{}",
        client.screen()
    );
    assert_eq!(client.run_for(1_000).acts().len(), 3);
}

#[test]
fn an_alarm_stops_travel_with_one_notice_and_a_held_key_does_not_restart_it() {
    let mut client = Client::in_long_hall();
    client.keys(">").run_for(60).keys(">").sent();
    let alarm = json!([{"kind": "alarm", "hero": ADA, "cause": "monster"}]);
    client.receive_diff(
        json!({"entities": [ada_at(2, 1), monster(ORC, "orc", (11, 2), "foe")], "events": alarm}),
    );
    for seq in 2..=3 {
        client.receive(json!({"type": "refused", "seq": seq, "code": "stale", "message": "Look again."}));
    }
    assert_eq!(client.run_for(30).keys(">").run_for(500).acts(), []);
    client.assert_banner("Stopped: the orc is in sight.");
    client.assert_hides("Look again.");
}

#[test]
fn no_step_claims_to_have_seen_a_view_that_has_not_been_drawn() {
    let mut client = Client::in_long_hall();
    client.keys(">").sent();
    client.now += Duration::from_millis(100);
    assert_eq!(client.receive_entities(json!([ada_at(2, 1)])).acts(), []);
    assert_eq!(client.run_for(0).acts().len(), 1);
}

#[test]
fn any_other_key_stops_travel_and_esc_opens_no_menu() {
    for key in [Key::Esc, Key::Char('_')] {
        let mut client = Client::in_long_hall();
        assert_eq!(client.keys(">").press(key).run_for(500).acts().len(), 1);
        client.assert_shows("move, attack");
    }
}

#[test]
fn a_step_that_is_held_in_a_friends_fight_is_cancelled() {
    let mut client = Client::in_long_hall();
    client.keys(">").sent();
    assert_eq!(
        client.receive(json!({"type": "held", "seq": 1, "waiting_for": [BO]})).sent(),
        [ClientMessage::Cancel]
    );
}

#[test]
fn an_auto_fight_queues_no_act_while_friends_have_yet_to_move() {
    let (mut client, mut ada) = (Client::in_room(), hero(ADA, "Ada"));
    assert_eq!(client.press(Key::Tab).run_for(1_000).acts().len(), 1);
    (ada["ready"], ada["last_seq"]) = (false.into(), 1.into());
    assert_eq!(client.receive_entities(json!([ada.clone()])).run_for(1_000).acts(), []);
    client.assert_banner("Fighting the orc. Waiting for Bo");
    ada["ready"] = true.into();
    assert_eq!(client.receive_entities(json!([ada])).run_for(0).acts().len(), 1);
}

#[test]
fn exploring_while_boxed_in_says_so() {
    let mut hall = long_hall();
    hall["tiles"].as_array_mut().unwrap().extend([
        json!([1, 1, 2, "wall"]),
        json!([2, 2, 1, "wall"]),
        json!([1, 3, 2, "wall"]),
    ]);
    let mut client = Client::playing(TRUE_COLOUR, hall);
    assert_eq!(client.keys("o").acts(), []);
    client.assert_banner("You are boxed in.");
}

#[test]
fn a_follower_can_chat_and_needs_no_timer_while_idle() {
    let bo = |x| json!({"kind": "hero", "id": BO, "name": "Bo", "x": x, "y": 2, "hp": 9, "ready": true, "seat": 1});
    let mut client = Client::in_long_hall();
    assert_eq!(client.receive_entities(json!([bo(3)])).keys("ethm").acts(), []);
    assert_eq!(client.app.deadline(), None);
    assert_eq!(client.receive_entities(json!([bo(4)])).run_for(200).acts().len(), 1);
}

#[test]
fn the_lift_key_walks_to_a_fallen_friend_and_raises_them() {
    let mut client = Client::in_long_hall();
    client
        .receive_entities(json!([{"kind": "hero", "id": BO, "name": "Bo", "x": 3, "y": 2, "state": "down"}]));
    client.keys("r").receive_entities(json!([ada_at(2, 1)])).run_for(100);
    assert_eq!(client.acts_json()[1], json!({"kind": "lift", "target": BO}));
}

#[test]
fn a_stunned_hero_who_tries_to_fight_is_told_the_key_that_waits() {
    let mut client = Client::in_hall(|hall| {
        hall["legend"]["stunned"] = json!({"name": "stunned", "traits": {"flags": ["stunned"]}});
        hall["entities"][0]["conditions"] = json!([{"look": "stunned", "rounds": 2}]);
        hall["entities"][2]["x"] = 5.into();
    });
    assert_eq!(client.press(Key::Tab).run_for(500).acts(), []);
    client.assert_banner("[.] waits until you are no longer stunned");
}

#[test]
fn a_key_that_is_pressed_again_and_again_after_an_alarm_says_why_it_does_nothing() {
    let mut client = Client::in_hall(|_| {});
    client.press(Key::Tab).sent();
    client.receive_events(json!([{"kind": "alarm", "hero": ADA, "cause": "health"}]));
    assert_eq!(client.after(100).press(Key::Tab).after(100).press(Key::Tab).acts(), []);
    client.assert_banner("Stopped: you are badly hurt. Pause, then press Tab again.");
    client.after(400).press(Key::Tab).assert_hides("Pause, then");
}

#[test]
fn a_notice_that_the_way_is_blocked_goes_once_someone_moves() {
    let mut client = Client::in_long_hall();
    let pedlars = |x| json!([1, 2, 3].map(|y| monster(20 + y as u32, "pedlar", (x, y), "neutral")));
    client.receive_entities(pedlars(2)).keys(">").run_for(500);
    let notice = client.banner();
    assert!(notice.contains("is in the way") || notice.contains("No way there"), "{notice}");
    client.receive_entities(pedlars(9)).assert_banner("Floor 1");
}

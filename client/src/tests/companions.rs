use protocol::Id;

use super::*;

fn add(class: &str) -> ClientMessage {
    ClientMessage::AddCompanion { class: Some(class.into()) }
}

/// Ada's client, in a game where the hero Bo is played by a companion bot.
fn beside_a_companion(change: fn(&mut Value)) -> Client {
    let mut client = Client::in_hall(change);
    client.receive(json!({"type": "table", "owner": ADA, "companions": [BO]}));
    client
}

#[test]
fn the_menu_adds_a_companion_by_class_and_asks_before_it_dismisses_one() {
    let mut client = beside_a_companion(|_| {});
    client.assert_sidebar("companion");
    assert_eq!(client.press(Key::Esc).keys("cb").sent(), [add("ranger")]);
    assert_eq!(client.press(Key::Esc).keys("cc").sent(), []);
    assert_eq!(client.keys("y").sent(), [ClientMessage::DismissCompanion { hero: Id(BO) }]);
}

#[test]
fn the_hearths_menu_comes_back_after_a_companion_is_added() {
    let mut client = beside_a_companion(at_the_hearth);
    assert_eq!(client.keys("+a").sent(), [add("warden")]);
    client.assert_shows("I am ready");
}

#[test]
fn a_stand_in_is_offered_only_beside_another_person() {
    assert_eq!(Client::in_room().press(Key::Esc).keys("s").sent(), [ClientMessage::StandIn]);
    assert_eq!(Client::in_room().keys("Qc").sent(), [ClientMessage::StandIn]);
    assert_eq!(beside_a_companion(|_| {}).press(Key::Esc).keys("s").sent(), []);
}

#[test]
fn any_key_ends_a_stand_in_and_act_numbers_continue_from_its_last() {
    let mut client = Client::in_room();
    let mut ada = hero(ADA, "Ada");
    ada["last_seq"] = 40.into();
    client
        .receive(json!({"type": "table", "companions": [ADA], "lent": [ADA]}))
        .receive_entities(json!([ada]));
    assert!(client.banner().contains("A companion plays for you") && client.sidebar().contains("stand-in"));
    assert_eq!(client.keys("l").sent(), [ClientMessage::Resume]);
    let sent = client.receive(json!({"type": "table"})).keys(".").sent();
    assert!(matches!(&sent[..], [ClientMessage::Act(act)] if act.seq == 41), "{sent:?}");
}

#[test]
fn neither_a_reconnection_nor_quitting_ends_a_stand_in() {
    let lent = || {
        let mut client = Client::in_room();
        client.receive(json!({"type": "table", "companions": [ADA], "lent": [ADA]}));
        client
    };
    assert_eq!(lent().keys("Qy").sent(), []);
    let sent =
        lent().handle(Event::Disconnected("Lost.".into())).after(1000).handle(Event::Connected(None)).sent();
    assert!(matches!(&sent[..], [ClientMessage::Hello(hello)] if hello.stay_away));
}

fn lose_and_play_again(client: &mut Client) {
    client.receive_diff(json!({"status": "defeat"})).after(1000).keys("A");
    client.handle(Event::Connected(None)).sent();
    client.receive(welcome("s", ADA));
}

#[test]
fn the_same_party_again_has_the_same_companions() {
    let mut client = beside_a_companion(|_| {});
    lose_and_play_again(&mut client);
    assert_eq!(client.receive(room()).sent(), [add("warden")]);
}

#[test]
fn the_same_party_again_has_the_same_difficulty() {
    let mut client = beside_a_companion(|hall| hall["party"]["difficulty"] = "easy".into());
    lose_and_play_again(&mut client);
    let mut hearth = room();
    hearth["party"]["role"] = "hearth".into();
    assert_eq!(
        client.receive(hearth).acts(),
        [Action::SetDifficulty { difficulty: protocol::Difficulty::Easy }]
    );
}

#[test]
fn the_banner_never_says_that_a_companion_is_waiting() {
    let moved = |hall: &mut Value| hall["entities"][1]["ready"] = false.into();
    Client::in_hall(moved).assert_banner("Bo waits for you");
    assert!(beside_a_companion(moved).banner().trim().ends_with("Your move"));
}

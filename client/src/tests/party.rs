//! Talking, waiting for each other, quick slots and tips.

use super::worlds::*;
use super::*;

impl Client {
    fn has_rung(&mut self) -> bool {
        self.app.take_sounds().contains(&crate::Sound::Bell)
    }
}

fn bo_has_moved() -> Value {
    let mut bo = hero(BO, "Bo");
    bo["ready"] = false.into();
    json!({"entities": [bo]})
}

#[test]
fn the_bell_rings_once_when_friends_have_waited_a_while_and_not_for_a_player_who_is_there() {
    let mut client = Client::in_room();
    assert!(!client.receive_diff(bo_has_moved()).for_a_while(3_000).has_rung());
    assert!(client.for_a_while(1_000).has_rung() && client.banner().contains("!!! Your move"));
    assert!(!client.after(60_000).has_rung() && client.app.deadline().is_none());
    assert!(!client.keys("x").banner().contains("!!!"));
    assert!(!Client::in_room().receive_diff(bo_has_moved()).keys("x").for_a_while(9_000).has_rung());
}

#[test]
fn patience_is_changed_from_the_menu_and_everyone_is_told() {
    let mut client = Client::in_room();
    client.receive(json!({"type": "table", "patience_ms": 20_000})).press(Key::Esc);
    let sent = client.click_on("Patience: 20 seconds").click_on("1 minute").sent();
    assert_eq!(sent, [ClientMessage::Patience { ms: Some(60_000) }]);
    assert!(
        client.receive(json!({"type": "table", "patience_ms": 60_000})).sidebar().contains("now 1 minute.")
    );
}

#[test]
fn a_quick_phrase_takes_two_keys() {
    assert_eq!(Client::in_room().keys("Sb").sent(), [ClientMessage::Chat { text: "Help!".into() }]);
}

#[test]
fn a_line_of_chat_outlasts_esc_and_the_last_one_can_be_recalled() {
    let said = |text: &str| [ClientMessage::Chat { text: text.into() }];
    let mut client = Client::in_room();
    assert_eq!(client.keys("thold").press(Key::Esc).keys("t on").press(Key::Enter).sent(), said("hold on"));
    assert_eq!(client.keys("t").press(Key::Up).keys("!").press(Key::Enter).sent(), said("hold on!"));
}

#[test]
fn an_enter_that_is_held_too_long_does_not_reopen_the_chat_to_swallow_a_step() {
    let mut client = Client::in_room();
    client.keys("thi").press(Key::Enter).after(30).press(Key::Enter).sent();
    assert_eq!(client.keys("h").acts().len(), 1);
}

#[test]
fn neither_arrows_nor_clicks_move_a_hero_who_is_typing() {
    let mut client = Client::in_hall(|_| {});
    client.keys("t").press(Key::Left).press(Key::Tab).keys("hjkl").click_on("orc").mouse(
        Gesture::Click,
        20,
        11,
    );
    assert_eq!(client.sent(), []);
    assert!(client.banner().contains("Typing"));
}

#[test]
fn a_wand_takes_a_quick_slot_by_itself_and_a_potion_keeps_the_one_that_it_is_given() {
    let mut client = Client::in_hall(|_| {});
    assert_eq!(client.keys("!!").did()[0]["item"], WAND);
    client.keys("i").click_on("healing potion").keys("s@").receive_diff(json!({"gone": [4]}));
    assert_eq!(client.keys("@").did(), json!([{"kind": "use", "item": 5}]));
    assert_eq!(client.receive_diff(json!({"gone": [5]})).keys("@").acts(), []);
}

#[test]
fn a_tip_comes_when_it_is_needed_and_never_again_in_any_run() {
    let mut client = Client::newcomer(TRUE_COLOUR, outings::long_hall());
    assert!(client.screen().contains("Tip: Find the stairs"));
    client.receive_diff(json!({"entities": [monster(ORC, "orc", (9, 2), "foe")]}));
    assert!(client.screen().contains("Tip: A foe!"));
    client.receive_diff(json!({"entities": [outings::ada_at(1, 1)]}));
    assert!(client.screen().contains("Tip: A foe!"));
    assert!(
        !client.receive_diff(json!({"entities": [outings::ada_at(1, 4)]})).screen().contains("Tip: A foe!")
    );

    let mut again = outings::long_hall();
    again["entities"].as_array_mut().unwrap().push(monster(ORC, "orc", (9, 2), "foe"));
    client.keys("Qtca").handle(Event::Connected(None)).welcome(again);
    assert!(client.screen().contains("In sight") && !client.screen().contains("Tip: A foe!"));
}

/// The screens of getting about and of talking.
pub(super) fn screens(environment: &str) -> Vec<(&'static str, Client)> {
    let screen = |name, steps: fn(&mut Client) -> &mut Client| {
        let mut client = Client::playing(environment, hall());
        steps(&mut client);
        (name, client)
    };
    vec![
        screen("travel", |client| client.keys("T")),
        screen("phrases", |client| client.keys("S")),
        screen("history", |client| client.keys("++M")),
        screen("actions", |client| client.press(Key::Esc).keys("a")),
        screen("patience", |client| client.press(Key::Esc).keys("p")),
        screen("slots", |client| client.keys("ibs")),
        screen("hover", |client| client.mouse(Gesture::Hover, 25, 10)),
        ("tip", Client::newcomer(environment, hall())),
    ]
}

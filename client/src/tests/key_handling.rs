use super::*;
use crate::app::Exit;

#[test]
fn healing_without_a_potion_says_so_and_opens_no_menu() {
    let mut snapshot = room();
    entities(&mut snapshot).truncate(3);
    let mut client = Client::playing(TRUE_COLOUR, snapshot);
    client.keys("q").assert_shows("You have no healing potion.");
    assert_eq!(client.keys("a").acts(), []);
    // `i` opens the pack. The pack must then consume `b`, which would otherwise step south-west.
    client.keys("ib").assert_shows("You carry nothing.");
    assert_eq!(client.acts(), []);
}

#[test]
fn a_paste_does_nothing_where_there_is_no_field() {
    for (name, mut client) in every_screen(TRUE_COLOUR, &room()) {
        client.sent();
        let before = client.screen();
        client.paste("hjkl Qy\rpq\r");
        assert_eq!(client.screen() != before, name == "chat" || name.ends_with("form"), "{name}");
        assert_eq!((client.app.poll_request(), client.app.exit()), (None, None), "{name}");
    }
}

/// A client whose player is holding `h` to walk west when an alarm event arrives for `hero`.
fn alarmed_while_walking(hero: u32) -> Client {
    let mut client = Client::in_room();
    assert_eq!(client.keys("h").after(30).keys("h").acts().len(), 2);
    client.receive_events(json!([{"kind": "alarm", "hero": hero, "cause": "health"}]));
    client
}

#[test]
fn after_an_alarm_a_held_down_key_stops_until_it_pauses() {
    let mut client = alarmed_while_walking(ADA);
    for _ in 0..100 {
        assert_eq!(client.after(30).keys("h").acts(), []);
    }
    assert_eq!(client.after(400).keys("h").after(30).keys("h").acts().len(), 2);
}

#[test]
fn after_an_alarm_another_key_works_at_once() {
    assert_eq!(alarmed_while_walking(ADA).after(30).keys("h.").acts(), [Action::Wait]);
}

#[test]
fn a_friends_alarm_blocks_no_key() {
    assert_eq!(alarmed_while_walking(BO).after(30).keys("h").acts().len(), 1);
}

#[test]
fn ctrl_c_twice_ends_the_program_from_any_screen() {
    let mut clients = every_screen(TRUE_COLOUR, &room());
    for (name, client) in &mut clients {
        client.press(Key::Ctrl('c')).after(100).press(Key::Ctrl('c'));
        assert!(matches!(client.app.exit(), Some(Exit::Goodbye(_))), "{name}");
    }
}

#[test]
fn a_claim_can_be_answered_over_a_menu_but_not_by_chatting() {
    let mut client = Client::in_room();
    client.receive(json!({"type": "claim", "hero": BO, "open": true}));
    assert_eq!(client.keys("tVes").press(Key::Esc).sent(), []);
    assert!(matches!(client.keys("iV").sent()[..], [ClientMessage::Vouch { yes: true, .. }]));
}

#[test]
fn ctrl_c_while_joining_ends_the_program_at_once() {
    assert_eq!(
        Client::at_title(TRUE_COLOUR).joining().press(Key::Ctrl('c')).app.exit(),
        Some(&Exit::Goodbye(None))
    );
}

#[test]
fn a_letter_of_another_layout_names_the_layout_and_is_still_text_in_the_chat() {
    let mut client = Client::in_room();
    for letter in ["д", "о", "щ", "ш", "е"] {
        assert_eq!(client.keys(letter).sent(), []);
        client.assert_shows("Your keyboard is typing Cyrillic. Switch it to a Latin layout.");
    }
    client.keys("tда").assert_hides("Cyrillic");
    assert_eq!(client.press(Key::Enter).sent(), [ClientMessage::Chat { text: "да".into() }]);
    Client::at_title(TRUE_COLOUR).keys("π").assert_shows("typing Greek");
}

#[test]
fn a_diagonal_is_its_key_and_two_arrows_in_either_order() {
    let step = |keys: &[Key]| {
        let mut client = Client::in_hall(calm);
        keys.iter().fold(client.keys("/"), |client, &key| client.press(key)).acts_json()
    };
    assert_eq!(step(&[Key::Down, Key::Left])[0]["dir"], "sw");
    assert_eq!(step(&[Key::Right, Key::Down])[0]["dir"], "se");
    assert_eq!(step(&[Key::Up, Key::Down, Key::Right])[0]["dir"], "se");
    assert_eq!(step(&[Key::Up]), json!([]));
    assert_eq!(step(&[Key::Up, Key::Esc, Key::Left])[0]["dir"], "w");
}

#[test]
fn a_move_that_a_later_key_replaces_is_explained_once() {
    let mut client = Client::in_room();
    for seq in 1..=2 {
        client.keys("h").receive(json!({"type": "refused", "seq": seq, "code": "replaced", "message": ""}));
        client.receive(bo_says("Wait."));
    }
    assert_eq!(client.log().matches("only your last key").count(), 1);
}

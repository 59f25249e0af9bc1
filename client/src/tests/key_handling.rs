use super::*;
use crate::app::Exit;
use crate::event::HostingInfo;

#[test]
fn healing_without_a_potion_says_so_and_opens_no_menu() {
    let mut snapshot = room();
    snapshot["entities"].as_array_mut().unwrap().truncate(3);
    let mut client = Client::playing(TRUE_COLOUR, snapshot);
    assert!(client.keys("q").screen().contains("You have no healing potion."));
    assert_eq!(client.keys("a").acts(), []);
    // The open pack must swallow `b`, which would otherwise step south-west.
    assert!(client.keys("ib").screen().contains("You carry nothing."));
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

/// Ada is holding `h` down when an alarm arrives for `hero`.
fn alarmed_while_walking(hero: u32) -> Client {
    let mut client = Client::in_room();
    assert_eq!(client.keys("h").after(30).keys("h").acts().len(), 2);
    client.receive_diff(json!({"events": [{"kind": "alarm", "hero": hero, "cause": "health"}]}));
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
fn typing_a_public_url_answers_no_claim() {
    let mut client = Client::in_room();
    client.handle(Event::Hosting(Ok(HostingInfo {
        address: ([192, 168, 1, 2], 4747).into(),
        ssh: None,
        key: server_key(),
    })));
    client.press(Key::Esc).keys("iu").receive(json!({"type": "claim", "hero": BO, "open": true}));
    assert_eq!(client.keys("VR.example").sent(), []);
    assert!(client.screen().contains("VR.example"), "{}", client.screen());
}

#[test]
fn the_invite_gives_the_address_at_which_ssh_listens() {
    for (listens, shown) in [([0, 0, 0, 0], "@192.168.1.2"), ([127, 0, 0, 1], "@127.0.0.1")] {
        let mut client = Client::at_title(TRUE_COLOUR);
        client.keys("h").press(Key::Enter).handle(Event::Connected(None)).welcome(room());
        let (address, ssh) = (([192, 168, 1, 2], 4747).into(), Some((listens, 2222).into()));
        client.handle(Event::Hosting(Ok(HostingInfo { address, ssh, key: server_key() })));
        assert!(client.press(Key::Esc).keys("i").screen().contains(shown), "{}", client.screen());
    }
}

#[test]
fn ctrl_c_while_joining_ends_the_program_at_once() {
    assert_eq!(
        Client::at_title(TRUE_COLOUR).joining().press(Key::Ctrl('c')).app.exit(),
        Some(&Exit::Goodbye(None))
    );
}

use super::*;

#[test]
fn a_quick_phrase_takes_two_keys() {
    assert_eq!(Client::in_room().keys("Sb").sent(), [ClientMessage::Chat { text: "Help!".into() }]);
}

#[test]
fn an_unsent_line_survives_esc_and_the_last_sent_line_can_be_recalled() {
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
    client.assert_banner("Typing");
}

#[test]
fn a_paste_is_one_line_of_chat_that_waits_for_enter() {
    let mut client = Client::in_room();
    assert_eq!(client.keys("t").paste("hold\nQy the door").sent(), []);
    assert_eq!(client.press(Key::Enter).sent(), [ClientMessage::Chat { text: "hold Qy the door".into() }]);
}

#[test]
fn the_end_of_run_menu_waits_until_the_chat_closes() {
    let mut client = Client::in_room();
    client.keys("tno! ").receive_diff(json!({"status": "defeat"})).keys("Quick, Again").press(Key::Enter);
    assert_eq!(client.sent(), [ClientMessage::Chat { text: "no! Quick, Again".into() }]);
    client.assert_shows("Game over");
}

#[test]
fn chat_that_arrives_before_the_first_snapshot_is_kept() {
    let mut client = Client::at_title(TRUE_COLOUR).joining();
    client.receive(bo_says("Hello")).welcome(room());
    client.assert_logged("Bo: Hello The party has reached floor 1, the Gatehouse.");
}

#[test]
fn no_editing_key_closes_the_chat_and_turns_the_rest_into_moves() {
    let edits = [
        ("\x1b\x7f", "go "),
        ("\x17", "go "),
        ("\x1bb\x1bd", "go "),
        ("\x1b[1;3D\x1b[1;5C", "go down"),
        ("\x1bx", "go down"),
    ];
    for (bytes, kept) in edits {
        let mut client = Client::in_room();
        for input in crate::input::Decoder::default().feed(format!("tgo down{bytes}up by hill\r").as_bytes())
        {
            client.input(input);
        }
        assert_eq!(client.sent(), [ClientMessage::Chat { text: format!("{kept}up by hill") }], "{bytes:?}");
    }
}

#[test]
fn a_player_who_comes_back_to_a_finished_run_gets_its_chat() {
    let (mut welcome, mut ended) = (welcome("r", ADA), room());
    (welcome["recent_chat"], ended["status"]) =
        (json!([{"from": "Bo", "text": "well fought"}]), "defeat".into());
    let mut client = Client::at_title(TRUE_COLOUR).joining();
    client.receive(welcome).receive(ended).after(1000).press(Key::Esc).assert_logged("well fought");
}

#[test]
fn a_new_connection_brings_back_the_chat_but_repeats_no_line() {
    let with_chat = |lines: &[&str]| {
        let mut welcome = welcome("r", ADA);
        welcome["recent_chat"] = lines.iter().map(|text| json!({"from": "Bo", "text": text})).collect();
        welcome
    };
    let mut client = Client::at_title(TRUE_COLOUR).joining();
    client.receive(with_chat(&["one"])).receive(room()).handle(Event::Disconnected("Lost.".into()));
    client
        .after(1000)
        .handle(Event::Connected(None))
        .receive(with_chat(&["one", "two", "one"]))
        .receive(room());
    assert_eq!(["Bo: one", "Bo: two"].map(|line| client.log().matches(line).count()), [2, 1]);
}

use super::*;

/// A snapshot with a cutscene. Pass a `last_seq` above 0 for a player who has acted before and is rejoining.
fn with_cutscene(last_seq: u64) -> Value {
    let mut snapshot = room();
    calm(&mut snapshot);
    snapshot["legend"]["tale"] = json!({"name": "A Tale", "about": "It was a dark night.", "scene": {"cues": [
        {"do": "show", "actor": "moth", "glyphs": "}{", "color": "#ffffff", "at": [0, 0]},
        {"do": "party", "at": [20, 5]},
        {"do": "move", "actor": "moth", "to": [40, 0], "ms": 1000},
        {"do": "say", "text": "The first line, which takes a while to type."},
        {"do": "juggle"},
        {"do": "hide", "actor": "moth"},
        {"do": "say", "text": "The second \u{1b}[2Jline."},
    ]}});
    (snapshot["party"]["scene"], snapshot["party"]["chapter"]) = ("tale".into(), "tale".into());
    snapshot["entities"][0]["last_seq"] = last_seq.into();
    snapshot
}

#[test]
fn a_cutscene_plays_by_the_clock_and_then_the_map_returns() {
    let mut client = Client::playing(TRUE_COLOUR, with_cutscene(0));
    insta::assert_snapshot!(client.after(500).screen());
    let later = client.after(4000).screen();
    assert!(later.contains("The second [2Jline.") && !later.contains("}{"), "{later}");
    assert!(client.after(4000).screen().contains("Party") && client.app.deadline().is_none());
}

#[test]
fn keys_in_a_cutscene_skip_it_and_never_reach_the_game() {
    let mut client = Client::playing(TRUE_COLOUR, with_cutscene(0));
    client.after(500).keys("lll").press(Key::Enter).assert_shows("a while to type.");
    client.press(Key::Enter).assert_shows("The second");
    client.press(Key::Esc).assert_shows("Party");
    assert_eq!(client.sent(), []);
}

#[test]
fn skip_keys_pressed_after_a_cutscene_spend_no_round_and_open_no_chat() {
    for key in [Key::Enter, Key::Char(' ')] {
        let mut client = Client::playing(TRUE_COLOUR, with_cutscene(0));
        for _ in 0..12 {
            client.after(500).press(key);
        }
        assert!(client.banner().contains("Floor 1") && client.sent().is_empty(), "{}", client.screen());
        assert_eq!(client.after(1000).keys(" ").acts().len(), 1);
    }
}

#[test]
fn a_player_who_rejoins_gets_a_recap_instead_of_the_cutscene() {
    let mut client = Client::playing(TRUE_COLOUR, with_cutscene(7));
    insta::assert_snapshot!(client.receive(json!({"type": "table", "offline": [BO]})).screen());
    assert!(client.keys("l").screen().contains("Party") && client.sent().is_empty());
}

#[test]
fn a_cutscene_and_a_recap_fit_any_window() {
    for (last_seq, (width, height)) in
        [0, 7].into_iter().flat_map(|seq| [(0, 0), (60, 18), (300, 99)].map(|size| (seq, size)))
    {
        let picture =
            text_of(&Client::playing("LANG=C", with_cutscene(last_seq)).after(900).render(width, height));
        assert!(
            picture.is_ascii() && (width == 0 || picture.contains("Esc") || picture.contains("Any key")),
            "{picture}"
        );
    }
}

#[test]
fn a_cutscene_waits_until_the_chat_message_is_sent() {
    let (mut client, tale) = (Client::in_room(), with_cutscene(0));
    client.keys("tsee you ").receive_diff(json!({"legend": tale["legend"], "party": tale["party"]}));
    assert_eq!(
        client.keys("below").press(Key::Enter).sent(),
        [ClientMessage::Chat { text: "see you below".into() }]
    );
    client.after(500).assert_shows("The first");
}

#[test]
fn a_click_on_a_hint_does_what_the_hint_says() {
    let playing = || Client::playing(TRUE_COLOUR, with_cutscene(0));
    playing().click_on("Esc skip").assert_shows("Party");
    playing().click_on("Enter next").assert_hides("Party");
}

#[test]
fn a_player_who_joins_a_fight_sees_the_fight_and_no_cutscene() {
    let mut snapshot = with_cutscene(0);
    snapshot["entities"][1]["danger"] = true.into();
    Client::playing(TRUE_COLOUR, snapshot).assert_shows("Party");
}

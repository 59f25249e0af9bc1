use super::*;

fn hurried(by: u32, hero: u32) -> Value {
    json!({"type": "table", "patience_ms": 20_000, "hurrying": [by], "awaited": [{"hero": hero, "ms": 20_000}]})
}

fn in_hall(change: impl FnOnce(&mut Value)) -> Client {
    Client::on_current_server(TRUE_COLOUR, changed_hall(change))
}

#[test]
fn a_second_tab_hurries_a_friend_and_the_auto_fight_goes_on() {
    let (mut client, mut ada) = (Client::on_current_server(TRUE_COLOUR, room()), hero(ADA, "Ada"));
    client.press(Key::Tab).run_for(1_000).sent();
    (ada["ready"], ada["last_seq"]) = (false.into(), 1.into());
    client.receive_entities(json!([ada.clone()])).assert_banner("Waiting for Bo. Tab hurries them.");
    assert_eq!(client.press(Key::Tab).sent(), [ClientMessage::Hurry]);
    assert_eq!(client.receive(hurried(ADA, BO)).press(Key::Tab).sent(), []);
    client.after(3_000).assert_banner("Waiting for Bo (17s).");
    ada["ready"] = true.into();
    assert_eq!(client.receive_entities(json!([ada])).run_for(0).acts().len(), 1);
}

#[test]
fn a_hero_who_has_acted_can_hurry_and_take_it_back() {
    let mut client = in_hall(|hall| hall["entities"][0]["ready"] = false.into());
    client.assert_banner("Waiting for Bo. W hurries them.");
    assert_eq!(client.keys("W").sent(), [ClientMessage::Hurry]);
    assert_eq!(client.receive(hurried(ADA, BO)).press(Key::Esc).sent(), [ClientMessage::Cancel]);
}

#[test]
fn a_fallen_player_is_told_the_key_and_sees_the_countdown() {
    let mut client = in_hall(|hall| hall["entities"][0]["state"] = "down".into());
    client.assert_banner("[.] hurries a silent friend.");

    assert_eq!(client.keys(".").sent(), [ClientMessage::Hurry]);
    client.receive(hurried(ADA, BO)).after(5_000).assert_banner("Hurrying Bo (15s).");
}

#[test]
fn a_player_whom_a_fallen_friend_hurries_is_alerted_and_answers_with_any_key() {
    let mut client = in_hall(|hall| {
        (hall["entities"][1]["state"], hall["entities"][0]["fight"]) = ("down".into(), Value::Null);
    });
    client.receive(hurried(BO, ADA)).run_for(4_000);
    client.assert_banner("!!! Bo is down. Are you there? Press any key (16s).");
    assert_eq!(client.keys("x").sent(), [ClientMessage::Alive]);
}

#[test]
fn a_player_who_is_ready_at_the_hearth_can_hurry_the_others() {
    let mut client = in_hall(|hall| {
        (hall["party"]["role"], hall["party"]["call"]) =
            ("hearth".into(), json!({"by": ADA, "accepted": [ADA]}));
    });
    client.assert_banner("You are ready. Waiting for Bo. W hurries them.");
    assert_eq!(client.keys("W").sent(), [ClientMessage::Hurry]);
}

#[test]
fn a_player_on_the_stairs_of_the_flight_home_can_hurry_only_a_straggler() {
    for (bo_x, sent) in [(8, vec![ClientMessage::Hurry]), (9, vec![])] {
        let mut client = in_hall(|hall| {
            hall["party"]["role"] = "flight".into();
            (hall["entities"][0]["x"], hall["entities"][0]["y"]) = (11.into(), 5.into());
            hall["entities"][1]["x"] = bo_x.into();
        });
        assert_eq!(client.banner().contains("Waiting for Bo. W hurries them."), !sent.is_empty());
        assert_eq!(client.keys("W").sent(), sent);
    }
}

#[test]
fn an_older_server_is_sent_no_hurry() {
    let mut client = Client::in_hall(|hall| hall["entities"][0]["ready"] = false.into());
    client.assert_hides("hurries");
    assert_eq!(client.keys("W").sent(), []);
    client.assert_logged("too old");
}

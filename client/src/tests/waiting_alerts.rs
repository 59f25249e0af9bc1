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
fn the_bell_rings_once_when_friends_wait_unless_the_player_has_pressed_a_key() {
    let mut client = Client::in_room();
    assert!(!client.receive_diff(bo_has_moved()).run_for(3_000).has_rung());
    assert!(client.run_for(1_000).has_rung() && client.banner().contains("!!! Your move"));
    assert!(!client.after(60_000).has_rung() && client.app.deadline().is_none());
    assert!(!client.keys("x").banner().contains("!!!"));
    assert!(!Client::in_room().receive_diff(bo_has_moved()).keys("x").run_for(9_000).has_rung());
}

#[test]
fn patience_is_changed_from_the_menu_and_everyone_is_told() {
    let mut client = Client::in_room();
    client.receive(json!({"type": "table", "patience_ms": 20_000})).press(Key::Esc);
    let sent = client.click_on("Patience: 20 seconds").click_on("1 minute").sent();
    assert_eq!(sent, [ClientMessage::Patience { ms: Some(60_000) }]);
    client.receive(json!({"type": "table", "patience_ms": 60_000})).assert_logged("now 1 minute.");
}

#[test]
fn the_banner_reports_a_silent_server_after_two_seconds() {
    let mut client = Client::in_room();
    assert_eq!(client.app.deadline(), None);
    client.keys(".").after(1_900).assert_hides("Waiting for the server");
    assert_eq!(client.app.deadline(), Some(client.now + Duration::from_millis(100)));
    client.after(100).assert_shows("Waiting for the server");
    assert_eq!(client.app.deadline(), None);
    client.receive(json!({"type": "held", "seq": 1, "waiting_for": [BO]}));
    client.after(9_000).assert_hides("Waiting for the server");
}

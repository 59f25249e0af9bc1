use super::*;

#[test]
fn a_spectator_follows_any_hero_and_sends_no_act() {
    let mut client = Client::spectating(TRUE_COLOUR);
    client.assert_shows("Watching Ada");
    client.press(Key::Tab).assert_shows("Watching Bo");
    assert_eq!(client.keys("lq.>").sent(), []);
}

#[test]
fn a_player_can_mute_spectators_and_still_hears_friends() {
    let said = |text, spectator| json!({"type": "chat", "from": "Bo", "text": text, "spectator": spectator});
    let mut client = Client::in_room();
    client.receive(json!({"type": "table", "spectators": 1})).receive(said("boo", true)).assert_shows("boo");
    client.press(Key::Esc).click_on("Mute");
    let screen = client.receive(said("hiss", true)).receive(said("behind you", false)).screen();
    assert!(!screen.contains("hiss") && screen.contains("behind you"), "{screen}");
}

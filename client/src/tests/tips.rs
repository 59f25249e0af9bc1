use super::*;

#[test]
fn a_tip_shows_when_it_first_applies_and_never_again_in_any_run() {
    let mut client = Client::with_tips(TRUE_COLOUR).joined(long_hall());
    assert!(client.screen().contains("Tip: Find the stairs"));
    client.receive_diff(json!({"entities": [monster(ORC, "orc", (9, 2), "foe")]}));
    assert!(client.screen().contains("Tip: A foe!"));
    client.receive_diff(json!({"entities": [ada_at(1, 1)]}));
    assert!(client.screen().contains("Tip: A foe!"));
    assert!(!client.receive_diff(json!({"entities": [ada_at(1, 4)]})).screen().contains("Tip: A foe!"));

    let mut again = long_hall();
    again["entities"].as_array_mut().unwrap().push(monster(ORC, "orc", (9, 2), "foe"));
    client.keys("Qtca").handle(Event::Connected(None)).welcome(again);
    assert!(client.screen().contains("In sight") && !client.screen().contains("Tip: A foe!"));
}

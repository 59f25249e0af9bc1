use super::*;

#[test]
fn every_screen_is_complete_at_80x24() {
    for (name, client) in every_screen(TRUE_COLOUR, &room()) {
        let screen = client.screen().replace(env!("CARGO_PKG_VERSION"), "X.Y.Z");
        insta::assert_snapshot!(name.replace(' ', "_"), screen);
    }
}

#[test]
fn a_held_act_shows_whom_it_waits_for_and_counts_down() {
    let mut client = Client::in_room();
    let mut ada = hero(ADA, "Ada");
    (ada["ready"], ada["last_seq"]) = (false.into(), 1.into());
    let blow = json!({"kind": "attack", "by": ADA, "target": ORC, "damage": 4});
    client.keys("l").receive_diff(json!({"entities": [ada], "events": [blow]}));
    client.receive(bo_says("One moment, there is someone at the door."));
    client.keys("l").receive(json!({"type": "held", "seq": 2, "waiting_for": [BO]}));
    client.receive(json!({"type": "table", "holding": [ADA], "awaited": [{"hero": BO, "ms": 20_000}]}));
    insta::assert_snapshot!("fight", client.after(3_000).screen());
    assert!(client.app.deadline().is_some());
}

#[test]
fn help_keeps_its_sentences_whole_in_the_smallest_window() {
    let text = text_of(&Client::in_room().keys("?").render(60, 18));
    assert!(text.contains("to swap places.") && text.contains("are marked X."), "{text}");
}

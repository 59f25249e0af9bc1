use super::*;

#[test]
fn a_tip_shows_when_it_first_applies_and_never_again_in_any_run() {
    let mut client = Client::with_tips(TRUE_COLOUR).joined(long_hall());
    client.assert_shows("Tip: You are the @");
    client.click_on("Tip: ").assert_shows("Tip: Find the stairs");
    client.receive_entities(json!([monster(ORC, "orc", (9, 2), "foe")]));
    client.assert_shows("Tip: A foe!");
    client.receive_entities(json!([ada_at(1, 1)]));
    client.assert_shows("Tip: A foe!");
    client.receive_entities(json!([ada_at(1, 4)])).assert_hides("Tip: A foe!");

    let mut again = long_hall();
    entities(&mut again).push(monster(ORC, "orc", (9, 2), "foe"));
    client.keys("Qtca").handle(Event::Connected(None)).welcome(again);
    assert!(client.screen().contains("In sight") && !client.screen().contains("Tip: A foe!"));
}

#[test]
fn a_fork_an_event_an_elite_and_a_secret_each_have_a_tip() {
    for (snapshot, tip) in [
        (routes_and_forks::at_a_fork(), "Tip: These stairs lead two ways"),
        (changed_hall(events_and_secrets::with_event), "Tip: An event"),
        (changed_hall(elites_and_moods::with_elite), "Tip: A highlighted foe"),
        (changed_hall(events_and_secrets::with_secret), "Tip: An odd wall"),
    ] {
        let mut client = Client::with_tips(TRUE_COLOUR).joined(snapshot);
        while !client.screen().contains(tip) {
            client.click_on("Tip: ");
        }
    }
}

#[test]
fn a_newcomer_in_a_veterans_fight_gets_tips_that_hold_no_key_back_and_send_nothing() {
    let mut client = Client::with_tips(TRUE_COLOUR).joining();
    client.sent();
    assert_eq!(client.receive(welcome("r", ADA)).receive(hall()).sent(), []);
    client.assert_shows("Tip: ");
    assert_eq!(client.keys(".").acts(), [Action::Wait]);
}

use protocol::{Id, Pos};

use super::*;

const WELL: u32 = 30;
const RED_CUP: u32 = 31;
const GOLD_CUP: u32 = 32;

/// A calm hall with an event next to Ada. Its first choice is for a friend, and she cannot pay for its second.
pub(super) fn with_event(hall: &mut Value) {
    calm(hall);
    let look = |name, about, choice| json!({"name": name, "glyph": "Ω", "ascii": "8", "about": about, "choice": choice});
    hall["legend"]["well"] = look("red well", "Two cups hang on its chain.", Value::Null);
    hall["legend"]["red"] =
        look("red cup", "You lose 4 health. A friend gains 8.", json!({"for_friend": true}));
    hall["legend"]["gold"] = look("gold cup", "The party buys an ember.", json!({"price": {"gold": 140}}));
    let prop = |id, name, look| json!({"kind": "prop", "id": id, "name": name, "look": look, "x": 5, "y": 2});
    let choice = |id, name, look| {
        let mut choice = prop(id, name, look);
        (choice["used_by"], choice["choice_of"]) = (json!([]), WELL.into());
        choice
    };
    let props = [
        prop(WELL, "red well", "well"),
        choice(RED_CUP, "red cup", "red"),
        choice(GOLD_CUP, "gold cup", "gold"),
    ];
    entities(hall).extend(props);
}

pub(super) fn with_secret(hall: &mut Value) {
    calm(hall);
    hall["legend"]["crack"] =
        json!({"name": "cracked wall", "glyph": "▒", "tile": {"secret": true, "usable": true}});
    hall["tiles"].as_array_mut().unwrap().push(json!([0, 2, 1, "crack"]));
}

pub(super) fn screens(environment: &str) -> Vec<(&'static str, Client)> {
    vec![after("event", Client::playing(environment, changed_hall(with_event)), |client| client.keys("g"))]
}

#[test]
fn an_event_is_listed_and_described_as_one_thing() {
    let mut client = Client::in_hall(with_event);
    client.assert_banner("g considers the red well");
    client.assert_hides("cup");
    client.keys("T").assert_shows("red well");
    client.assert_hides("cup");
    let sidebar = client.press(Key::Esc).keys("x").sidebar();
    for words in ["red well", "Two cups", "Red cup: You lose 4", "Gold cup: The party"] {
        assert_eq!(sidebar.matches(words).count(), 1, "{words} in {sidebar}");
    }
}

#[test]
fn an_events_menu_says_what_cannot_be_paid_and_enter_leaves_it() {
    let mut client = Client::in_hall(with_event);
    client.keys("g").assert_shows("Gold cup (needs 140 gold)");
    assert_eq!(client.press(Key::Enter).acts(), []);
    client.assert_hides("Leave it");
}

#[test]
fn a_choice_for_a_friend_asks_which_only_if_several_are_in_sight() {
    let gift = |friend, y| Action::UseAt { item: Id(RED_CUP), at: Pos::new(4, y), target: Some(Id(friend)) };
    assert_eq!(Client::in_hall(with_event).keys("ga").acts(), [gift(BO, 3)]);

    let mut client = Client::in_hall(with_event);
    client.receive_entities(json!([hero(3, "Cy")])).keys("ga").assert_shows("For whom?");
    assert_eq!(client.keys("b").acts(), [gift(3, 4)]);

    let mut alone = Client::in_hall(with_event);
    alone.receive_diff(json!({"gone": [BO]})).keys("g").assert_shows("Red cup (needs a friend in sight)");
}

#[test]
fn an_events_menu_closes_when_a_friend_has_chosen() {
    let mut client = Client::in_hall(with_event);
    client.keys("g").receive_diff(json!({"gone": [WELL, RED_CUP, GOLD_CUP]})).assert_hides("Esc close");
}

#[test]
fn exploring_stops_once_for_an_event_or_a_secret() {
    let notices: [(fn(&mut Value), _); 2] =
        [(with_event, "You find the red well"), (with_secret, "You notice a cracked wall to the west.")];
    for (change, notice) in notices {
        let mut client = Client::in_hall(change);
        client.keys("o").run_for(2000).assert_banner(notice);
        client.keys("o").run_for(2000).assert_banner("All is explored");
    }
}

#[test]
fn travel_goes_to_a_secret_and_the_top_line_says_how_to_open_it() {
    let mut client = Client::in_hall(with_secret);
    client.keys("T").click_on("cracked wall").after(1);
    assert!(client.acts_json()[0]["dir"].as_str().unwrap().ends_with('w'));
    let mut beside = Client::in_hall(with_secret);
    beside.receive_entities(json!([ada_at(1, 0)])).assert_banner("g opens the cracked wall");
}

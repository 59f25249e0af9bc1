use protocol::Id;

use super::*;

const FIND: u32 = 30;

fn subclasses_on_offer(hall: &mut Value) {
    let subclass = |name, about, ability| json!({"name": name, "about": about, "subclass": true, "traits": {"abilities": [ability]}});
    hall["legend"]["sniper"] = subclass("Sniper", "Waits to aim.", "flare");
    hall["legend"]["herder"] = subclass("Herder", "Hunts with a dog.", "roar");
    hall["party"]["sheets"][0]["offer"] = json!(["sniper", "herder"]);
}

fn beside_a_curse(hall: &mut Value) {
    calm(hall);
    let curse = json!({"gain": "You are fast.", "price": "You are frail."});
    hall["legend"]["haste"] = json!({"name": "Curse of Haste", "glyph": "†", "ascii": "t", "curse": curse});
    let prop = json!({"kind": "prop", "id": FIND, "name": "Curse of Haste", "look": "haste", "x": 5, "y": 2, "used_by": []});
    entities(hall).push(prop);
}

fn on_a_relic(hall: &mut Value) {
    calm(hall);
    hall["legend"]["yoke"] =
        json!({"name": "yoke", "glyph": "&", "about": "You guard friends.", "item": {"group": "relic"}});
    entities(hall).push(item(FIND, "yoke", json!({"x": 4, "y": 2})));
}

fn at_a_hearth_with_rungs(environment: &str, top_rung: u32) -> Client {
    let hall = changed_hall(|hall| {
        at_the_hearth(hall);
        for (number, name) in [(1, "Patrols"), (2, "Scars"), (3, "Last Light")] {
            hall["legend"][name] =
                json!({"name": name, "about": "It is harder.", "rung": {"number": number}});
        }
        hall["legend"]["grim"] = json!({"name": "Grim", "difficulty": {"like": "hard"}});
    });
    let mut client = Client::playing(environment, hall);
    client.receive(json!({"type": "table", "top_rung": top_rung}));
    client
}

pub(super) fn screens(environment: &str) -> Vec<(&'static str, Client)> {
    let in_hall = |change: fn(&mut Value)| Client::playing(environment, changed_hall(change));
    vec![
        after("subclasses", in_hall(subclasses_on_offer), |client| client.keys("+")),
        after("curse", in_hall(beside_a_curse), |client| client.keys("g")),
        after("ladder", at_a_hearth_with_rungs(environment, 2), |client| client.keys("R")),
    ]
}

#[test]
fn a_subclass_is_offered_with_its_ability_and_chosen_like_a_perk() {
    let mut client = Client::in_hall(subclasses_on_offer);
    client.assert_sidebar("choose your subclass");
    client.keys("+").assert_shows("Scares foes.");
    assert_eq!(client.keys("b").acts(), [Action::Learn { perk: "herder".into() }]);
}

#[test]
fn a_curse_shows_both_sides_and_enter_leaves_it() {
    let mut client = Client::in_hall(beside_a_curse);
    client.keys("g").assert_shows("Gain: You are fast.");
    client.assert_shows("Price: You are frail.");
    assert_eq!(client.press(Key::Enter).acts(), []);
    assert_eq!(client.keys("gt").acts(), [Action::Use { item: Id(FIND) }]);
}

#[test]
fn a_relic_is_described_before_it_is_taken() {
    let mut client = Client::in_hall(on_a_relic);
    assert_eq!(client.keys("g").acts(), []);
    client.assert_shows("You guard friends.");
    assert_eq!(client.keys("g").acts(), [Action::PickUp { item: Some(Id(FIND)) }]);
}

#[test]
fn the_hearth_offers_the_ladder_once_someone_has_opened_it() {
    at_a_hearth_with_rungs(TRUE_COLOUR, 0).assert_hides("Rung");
    let mut client = at_a_hearth_with_rungs(TRUE_COLOUR, 2);
    assert_eq!(client.keys("R").screen().matches("not open yet").count(), 1);
    assert_eq!(client.keys("3").acts(), []);
    assert_eq!(client.keys("2").acts(), [Action::SetChallenge { challenge: 2 }]);
    client.assert_shows("Rung");
}

#[test]
fn a_friends_change_of_rung_is_logged_and_stays_on_the_top_line() {
    let mut client = at_a_hearth_with_rungs(TRUE_COLOUR, 2);
    let mut party = changed_hall(at_the_hearth)["party"].take();
    party["rungs"] = json!(["Patrols"]);
    client
        .press(Key::Esc)
        .receive_diff(json!({"party": party}))
        .assert_logged("It will be a full run, on rung 1.");
    client.assert_banner("Rung 1");
}

#[test]
fn a_packs_difficulty_comes_after_hard() {
    let mut client = at_a_hearth_with_rungs(TRUE_COLOUR, 0);
    let mut party = changed_hall(at_the_hearth)["party"].take();
    party["difficulty"] = "hard".into();
    let acts = client.receive_diff(json!({"party": party})).press(Key::Down).press(Key::Right).acts();
    assert_eq!(acts, [Action::SetCustomDifficulty { difficulty: "grim".into() }]);
}

//! Tests of the menus for the pack, items underfoot, perks, classes and the character sheet.

use super::*;

fn standing_on(things: &[Value]) -> Client {
    let underfoot = things.iter().cloned().map(|mut thing| {
        (thing["x"], thing["y"]) = (4.into(), 2.into());
        thing
    });
    Client::in_hall(|hall| entities(hall).extend(underfoot))
}

#[test]
fn an_item_can_be_wielded_dropped_given_or_sold() {
    let mut client = Client::in_hall(|_| {});
    let expected = json!([
        {"kind": "use", "item": AXE},
        {"kind": "drop", "item": AXE},
        {"kind": "give", "item": AXE, "to": BO},
        {"kind": "give", "item": AXE, "to": PEDLAR},
    ]);
    assert_eq!(client.keys("ibuibdibaibb").acts_json(), expected);
}

#[test]
fn a_keepsake_is_never_offered_to_anyone() {
    assert_eq!(Client::in_hall(|_| {}).keys("iadab").acts(), []);
}

#[test]
fn one_thing_underfoot_is_taken_and_several_are_a_choice() {
    let things = [item(20, "axe", json!({})), item(21, "wand", json!({}))];
    assert_eq!(standing_on(&things[..1]).keys("g").acts_json(), json!([{"kind": "pick_up", "item": 20}]));
    assert_eq!(standing_on(&things).keys("gb").acts_json(), json!([{"kind": "pick_up", "item": 21}]));
}

#[test]
fn an_open_menu_keeps_its_letters_when_a_friend_takes_an_item() {
    let things =
        [item(20, "axe", json!({})), item(21, "wand", json!({})), item(22, "axe", json!({"plus": 1}))];
    let taken =
        |key| standing_on(&things).keys("g").receive_diff(json!({"gone": [20]})).keys(key).acts_json();
    let mut client = standing_on(&things);
    client.keys("g").receive_diff(json!({"gone": [20]})).receive_entities(json!([things[0]]));
    assert_eq!(client.keys("a").acts(), []);
    assert_eq!(taken("a"), json!([]));
    assert_eq!(taken("b"), standing_on(&things).keys("gb").acts_json());
}

#[test]
fn an_item_with_a_price_or_a_pick_is_shown_before_it_is_taken() {
    for (terms, advice) in
        [(json!({"price": 45}), "g buys the axe, 45 gold"), (json!({"picked_by": []}), "your one pick")]
    {
        let mut client = standing_on(&[item(20, "axe", terms)]);
        client.assert_banner(advice);
        assert_eq!(client.keys("g").acts(), []);
        client.assert_shows("Stronger than your bow");
        assert_eq!(client.press(Key::Enter).acts_json(), json!([{"kind": "pick_up", "item": 20}]));
    }
}

#[test]
fn a_shrine_says_what_it_does_before_it_is_used_from_next_to_it() {
    let mut client = Client::in_hall(|hall| hall["entities"][0]["x"] = 8.into());
    client.assert_banner("g uses the shrine");
    assert_eq!(client.keys("g").acts(), []);
    client.assert_shows("It mends.");
    assert_eq!(client.keys("g").acts_json(), json!([{"kind": "use", "item": SHRINE}]));
}

#[test]
fn a_sale_names_its_price_first() {
    let mut client = Client::in_hall(|_| {});
    client.receive_entities(json!([item(AXE, "axe", json!({"holder": ADA, "resale": 22}))]));
    client.keys("ib").assert_shows("Sell to the pedlar for 22 gold");
}

#[test]
fn the_perk_menu_opens_only_on_request() {
    let (mut client, mut party) = (Client::in_hall(|_| {}), hall()["party"].take());
    party["sheets"][0]["offer"] = json!(["keen", "tough"]);
    assert_eq!(client.receive_diff(json!({"party": party})).keys("b").acts_json()[0]["kind"], "move");
    client.assert_banner("+ chooses a perk");
    assert_eq!(client.keys("+b").acts_json(), json!([{"kind": "learn", "perk": "tough"}]));
}

#[test]
fn a_late_joiner_is_offered_a_class_once_and_in_a_fight_only_on_the_top_line() {
    let may_choose = |hall: &mut Value| hall["party"]["sheets"][0]["may_change_class"] = true.into();
    let mut client = Client::in_hall(|hall| {
        calm(hall);
        may_choose(hall);
    });
    client.assert_shows("Choose your class");
    client.press(Key::Esc).receive_diff(json!({})).assert_hides("Choose your class");
    Client::in_hall(calm).assert_hides("Choose your class");
    let fighting = Client::in_hall(may_choose);
    fighting.assert_hides("Choose your class");
    fighting.assert_banner("C changes your class");
}

#[test]
fn an_open_pack_lists_what_a_friend_gives() {
    let mut client = Client::in_hall(calm);
    client.keys("i").assert_shows("healing potion ×2");
    let potion =
        json!({"kind": "item", "id": 40, "name": "healing potion", "look": "healing", "holder": ADA});
    client.receive_entities(json!([potion])).assert_shows("healing potion ×3");
}

#[test]
fn quick_slots_go_to_the_server_and_come_back_with_a_new_connection() {
    let mut client = Client::on_current_server(TRUE_COLOUR, hall());
    let sent = client.keys("i").click_on("healing potion").keys("s@").sent();
    let [ClientMessage::QuickSlots { slots }] = &sent[..] else { panic!("{sent:?}") };
    let (mut reloaded, mut welcome) = (Client::at_title(TRUE_COLOUR).joining(), welcome("r", ADA));
    welcome["quick_slots"] = json!(slots);
    reloaded.receive(welcome).receive(hall()).sent();
    assert_eq!(reloaded.keys("@").acts_json(), json!([{"kind": "use", "item": 4}]));
}

#[test]
fn the_pack_opens_on_armour_that_is_unworn() {
    let mut client = Client::in_hall(|hall| hall["legend"]["axe"]["item"]["group"] = "armour".into());
    let screen = client.keys("i").press(Key::Enter).screen();
    assert!(screen.contains("Wear"), "{screen}");
}

#[test]
fn a_wand_fills_a_quick_slot_automatically_and_an_assigned_potion_refills_its_slot() {
    let mut client = Client::in_hall(|_| {});
    assert_eq!(client.keys("!!").acts_json()[0]["item"], WAND);
    client.keys("i").click_on("healing potion").keys("s@").receive_diff(json!({"gone": [4]}));
    assert_eq!(client.keys("@").acts_json(), json!([{"kind": "use", "item": 5}]));
    assert_eq!(client.receive_diff(json!({"gone": [5]})).keys("@").acts(), []);
}

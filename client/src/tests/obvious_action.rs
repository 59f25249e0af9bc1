//! Tests of the one key that does whatever the top line says.

use super::*;

/// Checks the words on the top line and the bottom line, and returns what the key then sends.
#[track_caller]
fn press_in(change: impl FnOnce(&mut Value), top: &str, bottom: &str) -> Value {
    let mut client = Client::in_hall(|hall| {
        calm(hall);
        change(hall);
    });
    client.assert_banner(&format!("g {top}"));
    assert!(client.screen().lines().last().unwrap().contains(&format!("g {bottom}")), "{}", client.screen());
    let first = client.keys("g").run_for(0).acts_json()[0].clone();
    if first.is_null() { client.keys("g").acts_json()[0].clone() } else { first }
}

fn with_tile(tile: Value) -> impl FnOnce(&mut Value) {
    |hall| hall["tiles"].as_array_mut().unwrap().push(tile)
}

fn with_entity(entity: Value) -> impl FnOnce(&mut Value) {
    |hall| entities(hall).push(entity)
}

#[test]
fn it_takes_and_buys() {
    let axe = |price| with_entity(item(30, "axe", json!({"x": 4, "y": 2, "price": price})));
    let pick_up = json!({"kind": "pick_up", "item": 30});
    assert_eq!(press_in(axe(None), "picks up the axe", "take"), pick_up);
    assert_eq!(press_in(axe(Some(45)), "buys the axe, 45 gold", "buy"), pick_up);
}

#[test]
fn it_opens_a_chest_and_a_lock() {
    let chest = |hall: &mut Value| {
        hall["legend"]["chest"] = json!({"name": "chest", "chest": true});
        entities(hall).push(json!({"kind": "prop", "id": 30, "name": "chest", "look": "chest", "x": 5, "y": 2, "used_by": []}));
    };
    assert_eq!(press_in(chest, "opens the chest", "open"), json!({"kind": "use", "item": 30}));
    let lock = |hall: &mut Value| hall["legend"]["lock"]["tile"]["locked"] = true.into();
    assert_eq!(press_in(lock, "unlocks the locked door, for a key", "unlock")["dir"], "ne");
}

#[test]
fn it_lifts_and_talks() {
    let fallen = |hall: &mut Value| hall["entities"][1]["state"] = "down".into();
    assert_eq!(press_in(fallen, "lifts Bo", "lift"), json!({"kind": "lift", "target": BO}));
    let pedlar = with_entity(monster(PEDLAR, "pedlar", (4, 1), "neutral"));
    assert_eq!(press_in(pedlar, "talks to the pedlar", "talk")["target"], PEDLAR);
}

#[test]
fn it_walks_to_the_stairs_and_takes_them() {
    assert_eq!(press_in(with_tile(json!([5, 1, 1, "wall"])), "goes to the stairs", "stairs")["kind"], "move");
    assert_eq!(
        press_in(with_tile(json!([4, 2, 1, "stairs"])), "takes the stairs", "stairs")["kind"],
        "descend"
    );
}

#[test]
fn it_never_walks_away_from_a_fight_and_says_when_there_is_nothing_to_do() {
    let mut client = Client::in_hall(with_tile(json!([5, 1, 1, "wall"])));
    assert_eq!(client.keys("g").run_for(500).acts(), []);
    client.assert_logged("There is nothing here to take or use.");
}

#[test]
fn held_down_it_does_one_thing_and_not_the_next() {
    let mut client = Client::in_hall(|hall| {
        calm(hall);
        with_tile(json!([5, 1, 1, "wall"]))(hall);
        with_entity(item(30, "axe", json!({"x": 4, "y": 2})))(hall);
    });
    assert_eq!(client.keys("g").acts().len(), 1);
    let mut ada = ada_at(4, 1);
    ada["y"] = 2.into();
    client.receive_diff(json!({"entities": [ada], "gone": [30]}));
    assert_eq!(client.after(30).keys("g").run_for(200).acts(), []);
}

#[test]
fn it_waits_for_a_foe_who_is_round_a_corner_and_at_a_shut_gate_on_the_way_home() {
    let in_danger = |hall: &mut Value| {
        (hall["entities"][0]["x"], hall["entities"][0]["danger"]) = (2.into(), true.into())
    };
    assert_eq!(press_in(in_danger, "waits for the foe to show itself", "wait")["kind"], "wait");
    let at_the_gate = |hall: &mut Value| {
        (hall["party"]["role"], hall["entities"][0]["x"], hall["entities"][0]["y"]) =
            ("flight".into(), 7.into(), 5.into());
        (1..6).for_each(|y| with_tile(json!([8, y, 1, "wall"]))(hall));
    };
    assert_eq!(press_in(at_the_gate, "holds on, until the way opens", "wait")["kind"], "wait");
}

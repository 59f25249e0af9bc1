use super::*;

#[test]
fn the_banner_advises_lifting_a_friend_healing_and_wearing_armour() {
    let banner = |change: fn(&mut Value)| Client::in_hall(change).banner();
    assert_eq!(banner(|_| {}).trim(), "Floor 1 · The Gatehouse · Your move");
    let far_and_down = |hall: &mut Value| {
        (hall["entities"][1]["state"], hall["entities"][1]["x"]) = ("down".into(), 9.into())
    };
    assert!(banner(far_and_down).contains("r goes to lift Bo"));
    assert!(banner(|hall| hall["entities"][0]["hp"] = 9.into()).contains("q heals you"));
    assert!(
        banner(|hall| hall["legend"]["axe"]["item"]["group"] = "armour".into()).contains("i to wear the axe")
    );
}

#[test]
fn a_call_to_the_stairs_counts_only_what_the_hero_could_still_take() {
    let client = Client::in_hall(|hall| {
        hall["party"]["call"] = json!({"by": BO, "accepted": [BO]});
        let terms = [
            json!({"x": 1, "y": 1}),
            json!({"x": 1, "y": 1, "price": 5}),
            json!({"x": 1, "y": 1, "picked_by": [ADA]}),
        ];
        let things = (20..).zip(terms).map(|(id, terms)| item(id, "axe", terms));
        entities(hall).extend(things);
    });
    client.assert_banner("Items left: 1.");
}

#[test]
fn a_long_name_does_not_push_the_keys_off_the_banner() {
    let mut snapshot = room();
    snapshot["entities"][1] = hero(BO, &"龍".repeat(32));
    snapshot["party"]["call"] = json!({"by": BO, "accepted": [BO]});
    let mut client = Client::playing(TRUE_COLOUR, snapshot);
    client.assert_shows("> go, < stay");
    client.receive(json!({"type": "claim", "hero": BO, "open": true})).assert_shows("R refuses");
}

#[test]
fn the_banner_offers_a_lift_in_danger_only_while_there_is_an_ember() {
    for (embers, advice) in [(1, "r lifts Bo, for an ember"), (0, "No embers")] {
        let client = Client::in_hall(|hall| {
            (hall["entities"][1]["state"], hall["party"]["embers"]) = ("down".into(), embers.into());
        });
        client.assert_banner(advice);
    }
}

#[test]
fn lag_is_shown_only_when_it_is_noticeable() {
    for (milliseconds, shown) in [(40, false), (230, true)] {
        let mut client = Client::in_long_hall();
        client.keys("l").after(milliseconds).receive_entities(json!([ada_at(2, 1)]));
        assert_eq!(client.banner().ends_with(&format!("lag {milliseconds} ms")), shown);
    }
}

//! What the screens look like at 80x24, and what the banner says.

use super::*;

#[test]
fn every_screen_is_complete_at_80x24() {
    for (name, client) in every_screen(TRUE_COLOUR, &room()) {
        let screen = client.screen().replace(env!("CARGO_PKG_VERSION"), "X.Y.Z");
        insta::assert_snapshot!(name.replace(' ', "_"), screen);
    }
}

#[test]
fn a_busy_round_takes_a_line_for_each_thing_that_happened() {
    let burnt = |target: u32| {
        [
            json!({"kind": "hurt", "target": target, "damage": 3, "cause": "fire"}),
            json!({"kind": "afflicted", "target": target, "look": "burning"}),
        ]
    };
    let mut client = Client::in_hall(|_| {});
    let events = [ORC, BO, ADA].map(burnt).concat();
    let log = client.receive_diff(json!({"events": events})).sidebar();
    assert!(log.contains("Fire: you 3, Bo 3 and the orc 3. You, Bo and the orc are burning."), "{log}");
}

#[test]
fn the_first_of_each_kind_of_foe_is_introduced_once() {
    let bat = |id| json!({"kind": "monster", "id": id, "name": "bat", "look": "bat", "x": 6, "y": 4});
    let legend = json!({"bat": {"name": "bat", "glyph": "v", "about": "Stand still."}});
    let mut client = Client::in_room();
    client.receive_diff(json!({"legend": legend, "entities": [bat(20), bat(21)]})).keys("+");
    assert_eq!(
        client.receive_diff(json!({"entities": [bat(22)]})).sidebar().matches("Bat: Stand still.").count(),
        1
    );
}

#[test]
fn the_log_says_who_did_the_harm_and_nothing_of_what_ails_the_dead() {
    let events = json!([
        {"kind": "hurt", "target": ORC, "damage": 9, "cause": "Ada"},
        {"kind": "afflicted", "target": ORC, "look": "burning"},
        {"kind": "died", "target": ORC},
    ]);
    let log = Client::in_hall(|_| {}).receive_diff(json!({"events": events, "gone": [ORC]})).sidebar();
    assert!(log.contains("The orc takes 9 from you. The orc dies."), "{log}");
}

#[test]
fn the_pack_opens_on_armour_that_is_unworn() {
    let mut client = Client::in_hall(|hall| hall["legend"]["axe"]["item"]["group"] = "armour".into());
    let screen = client.keys("i").press(Key::Enter).screen();
    assert!(screen.contains("Wear"), "{screen}");
}

#[test]
fn the_banner_tells_of_a_fallen_friend_of_a_potion_in_need_and_of_armour_unworn() {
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
        let things = (20..).zip(terms).map(|(id, terms)| worlds::item(id, "axe", terms));
        hall["entities"].as_array_mut().unwrap().extend(things);
    });
    assert!(client.banner().contains("Items left: 1."), "{}", client.banner());
}

#[test]
fn a_full_party_in_a_crowd_leaves_room_for_the_log() {
    let mut client = Client::in_hall(|hall| {
        let burning = hall["entities"][1].clone();
        for id in 20..26 {
            let mut friend = burning.clone();
            friend["id"] = id.into();
            hall["entities"].as_array_mut().unwrap().push(friend);
        }
    });
    for nth in 0..5 {
        client.receive(json!({"type": "chat", "from": "Bo", "text": format!("line {nth}")}));
    }
    assert_eq!(client.screen().matches("Bo: line").count(), 5);
}

#[test]
fn a_held_act_shows_whom_it_waits_for_and_counts_down() {
    let mut client = Client::in_room();
    let mut ada = hero(ADA, "Ada");
    (ada["ready"], ada["last_seq"]) = (false.into(), 1.into());
    let blow = json!({"kind": "attack", "by": ADA, "target": ORC, "damage": 4});
    client.keys("l").receive_diff(json!({"entities": [ada], "events": [blow]}));
    client
        .receive(json!({"type": "chat", "from": "Bo", "text": "One moment, there is someone at the door."}));
    client.keys("l").receive(json!({"type": "held", "seq": 2, "waiting_for": [BO]}));
    client.receive(json!({"type": "table", "holding": [ADA], "awaited": [{"hero": BO, "ms": 20_000}]}));
    insta::assert_snapshot!("fight", client.after(3_000).screen());
    assert!(client.app.deadline().is_some());
}

#[test]
fn a_server_that_owes_an_answer_is_named_long_before_the_line_counts_as_dead() {
    let mut client = Client::in_room();
    assert_eq!(client.app.deadline(), None);
    assert!(!client.keys(".").after(1_900).screen().contains("Waiting for the server"));
    assert_eq!(client.app.deadline(), Some(client.now + Duration::from_millis(100)));
    assert!(client.after(100).screen().contains("Waiting for the server"));
    assert_eq!(client.app.deadline(), None);
    client.receive(json!({"type": "held", "seq": 1, "waiting_for": [BO]}));
    assert!(!client.after(9_000).screen().contains("Waiting for the server"));
}

#[test]
fn a_long_name_does_not_push_the_keys_off_the_banner() {
    let mut snapshot = room();
    snapshot["entities"][1] = hero(BO, &"龍".repeat(32));
    snapshot["party"]["call"] = json!({"by": BO, "accepted": [BO]});
    let mut client = Client::playing(TRUE_COLOUR, snapshot);
    assert!(client.screen().contains("> go, < stay"));
    assert!(
        client.receive(json!({"type": "claim", "hero": BO, "open": true})).screen().contains("R refuses")
    );
}

#[test]
fn help_keeps_its_sentences_whole_in_the_smallest_window() {
    let text = text_of(&Client::in_room().keys("?").render(60, 18));
    assert!(text.contains("to swap places.") && text.contains("them together."), "{text}");
}

#[test]
fn the_banner_offers_a_lift_in_danger_only_while_there_is_an_ember() {
    for (embers, advice) in [(1, "r lifts Bo, for an ember"), (0, "No embers")] {
        let client = Client::in_hall(|hall| {
            (hall["entities"][1]["state"], hall["party"]["embers"]) = ("down".into(), embers.into());
        });
        assert!(client.banner().contains(advice), "{}", client.banner());
    }
}

#[test]
fn grit_shows_in_the_party_panel_and_on_the_sheet_only_for_a_hero_who_has_it() {
    let mut client = Client::in_hall(|hall| hall["entities"][0]["grit"] = 60.into());
    assert_eq!(client.screen().matches("grit +60%").count(), 1, "{}", client.screen());
    let sheet = client.keys("c").screen();
    assert!(sheet.contains("deals 60% more damage, and takes 38% less"), "{sheet}");
    assert!(!Client::in_hall(|_| {}).keys("c").screen().to_lowercase().contains("grit"));
}

#[test]
fn the_damage_shown_for_a_foe_counts_the_ferocity_and_that_for_an_ally_does_not() {
    for (team, ferocity, shown) in [("foe", 45, "3-15"), ("foe", -45, "1-6"), ("ally", 45, "2-10")] {
        let mut client = Client::in_hall(|hall| {
            hall["legend"]["orc"]["monster"] = serde_json::json!({"damage": [2, 10], "speed": 100});
            (hall["party"]["ferocity"], hall["entities"][2]["team"]) = (ferocity.into(), team.into());
            hall["entities"].as_array_mut().unwrap().truncate(3);
        });
        let screen = client.keys("x").screen();
        assert!(screen.contains(&format!("Damage {shown},")), "{screen}");
    }
}

use super::*;

#[test]
fn the_banner_advises_lifting_a_friend_healing_and_wearing_armour() {
    let banner = |change: fn(&mut Value)| Client::in_hall(change).banner();
    assert_eq!(banner(|_| {}).trim(), "Floor 1 · The Gatehouse · Your move");
    let far_and_down = |hall: &mut Value| {
        (hall["entities"][1]["state"], hall["entities"][1]["x"]) = ("down".into(), 9.into())
    };
    assert!(banner(far_and_down).contains("g goes to lift Bo"));
    assert!(banner(|hall| hall["entities"][0]["hp"] = 9.into()).contains("q heals"));
    assert!(
        banner(|hall| {
            calm(hall);
            hall["entities"][0]["x"] = 2.into();
            hall["legend"]["axe"]["item"]["group"] = "armour".into()
        })
        .contains("g puts on the axe")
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
    client.assert_banner("Items not taken: 1.");
}

#[test]
fn a_long_name_does_not_push_the_keys_off_the_banner() {
    let mut snapshot = room();
    snapshot["entities"][1] = hero(BO, &"龍".repeat(32));
    snapshot["party"]["call"] = json!({"by": BO, "accepted": [BO]});
    let mut client = Client::playing(TRUE_COLOUR, snapshot);
    client.assert_shows("g go, < stay");
    client.receive(json!({"type": "claim", "hero": BO, "open": true})).assert_shows("R refuses");
}

#[test]
fn the_banner_offers_a_lift_in_danger_only_while_there_is_an_ember() {
    for (embers, advice) in [(1, "g lifts Bo, for an ember"), (0, "No embers")] {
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

#[test]
fn a_fallen_hero_is_told_of_no_key_that_would_be_refused() {
    let mut client = Client::with_tips(TRUE_COLOUR).joined(changed_hall(|hall| {
        (hall["entities"][0]["state"], hall["entities"][0]["hp"]) = ("down".into(), 0.into());
    }));
    client.assert_shows("Tip: You are down");
    for _ in 0..2 {
        ["q heal", "[q]", "Tab", "move, attack"].iter().for_each(|hint| client.assert_hides(hint));
        client.screen().contains("Tip:").then(|| client.click_on("Tip:"));
    }
}

#[test]
fn a_hero_who_has_just_been_raised_is_told_only_that_it_is_their_move() {
    let mut client = Client::in_hall(|hall| hall["entities"][0]["state"] = "down".into());
    client.keys("o").run_for(500);
    client.receive_diff(json!({"entities": [hero(ADA, "Ada")], "events": [{"kind": "rekindled"}]}));
    assert_eq!(client.banner().trim(), "Floor 1 · The Gatehouse · Your move");
}

#[test]
fn a_marked_hero_whose_only_way_out_is_a_diagonal_is_told_so() {
    let banner = |cells: Value| {
        Client::in_hall(|hall| {
            hall["hazards"] = json!({"marks": [{"by": ORC, "name": "a slam", "cells": cells}]})
        })
        .banner()
    };
    assert!(banner(json!([[4, 2], [3, 2]])).contains("Step off the red cells, to dodge a slam."));
    assert!(
        banner(json!([[4, 2], [3, 2], [5, 2], [4, 1]]))
            .contains("Only a diagonal gets you off the red. [/] starts")
    );
    let all_round: Vec<_> = (3..=5).flat_map(|x| (1..=3).map(move |y| [x, y])).collect();
    assert!(banner(json!(all_round)).contains("No free step avoids a slam."));
}

#[test]
fn a_countdown_says_what_happens_at_its_end() {
    let mut client = Client::in_hall(|hall| hall["entities"][1]["ready"] = false.into());
    client.assert_hides("sit out");
    client.receive(json!({"type": "table", "awaited": [{"hero": ADA, "ms": 20_000}]}));
    client.assert_banner("Your move (20s). Bo waits for you. At 0, you sit out.");
}

#[test]
fn the_only_friend_is_offered_as_a_leader_once_they_are_far_off() {
    let mut client = Client::in_hall(calm);
    client.assert_hides("e follows");
    client.receive_entities(
        json!([{"kind": "hero", "id": BO, "name": "Bo", "x": 11, "y": 1, "hp": 9, "ready": true}]),
    );
    client.assert_banner("e follows Bo");
    client.keys("e").assert_hides("e follows");
}

#[test]
fn a_marked_hero_who_cannot_move_is_not_told_to() {
    for (flag, words) in
        [("rooted", "No free step avoids a slam. Fight on, or wait."), ("stunned", "[.] waits until")]
    {
        let client = Client::in_hall(|hall| {
            hall["hazards"] = json!({"marks": [{"by": ORC, "name": "a slam", "cells": [[4, 2]]}]});
            hall["legend"]["held"] = json!({"name": "held", "traits": {"flags": [flag]}});
            hall["entities"][0]["conditions"] = json!([{"look": "held", "rounds": 2}]);
        });
        client.assert_banner(words);
    }
}

#[test]
fn a_sentry_that_cannot_be_hurt_is_not_offered_as_a_fight() {
    let mut client = Client::in_hall(|hall| {
        calm(hall);
        hall["legend"]["orc"]["traits"] = json!({"flags": ["invulnerable"]});
        hall["entities"][0]["danger"] = true.into();
        entities(hall).push(monster(ORC, "orc", (9, 2), "foe"));
    });
    client.assert_shows("o explore");
    client.press(Key::Tab).run_for(0).assert_banner("No foe in sight can be hurt now");
}

#[test]
fn a_hero_who_is_held_after_the_fight_is_told_to_wait() {
    let client = Client::in_hall(|hall| {
        calm(hall);
        hall["legend"]["snared"] = json!({"name": "snared", "traits": {"flags": ["rooted"]}});
        hall["entities"][0]["conditions"] = json!([{"look": "snared", "rounds": 2}]);
    });
    assert!(client.banner().ends_with("[.] waits until you can move"), "{}", client.banner());
}

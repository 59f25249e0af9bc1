use protocol::Pos;

use super::*;

fn shot(at: [i16; 2], target: u32) -> Value {
    json!([{"kind": "shoot", "at": at, "target": target}])
}

#[test]
fn a_shot_starts_on_the_nearest_foe_and_its_own_key_confirms() {
    let mut client = Client::in_hall(|_| {});
    assert_eq!(client.keys("f").acts(), []);
    assert_eq!(client.keys("f").acts_json(), shot([7, 2], ORC));
}

#[test]
fn a_summons_starts_on_a_free_cell_towards_the_nearest_foe_even_if_that_is_out_of_range() {
    let mut client = Client::in_hall(|hall| {
        hall["legend"]["flare"]["ability"]["aim"] = json!({"range": 2});
        hall["legend"]["flare"]["outcomes"] =
            json!([{"when": "used", "effect": {"kind": "summon", "rounds": 9}}]);
    });
    assert_eq!(client.keys("aa").acts_json(), json!([{"kind": "ability", "ability": "flare", "at": [5, 2]}]));
}

#[test]
fn tab_selects_the_next_foe_and_later_shots_start_on_it() {
    let mut client = Client::in_hall(|_| {});
    assert_eq!(client.keys("f").press(Key::Tab).press(Key::Enter).acts_json(), shot([10, 4], ARCHER));
    assert_eq!(client.keys("ff").acts_json(), shot([10, 4], ARCHER));
}

#[test]
fn the_aim_follows_a_target_that_moves() {
    let mut client = Client::in_hall(|_| {});
    client.keys("f").receive_entities(json!([monster(ORC, "orc", (6, 3), "foe")]));
    assert_eq!(client.keys("f").acts_json(), shot([6, 3], ORC));
}

#[test]
fn nothing_is_fired_at_a_target_that_has_just_died() {
    let mut client = Client::in_hall(|_| {});
    assert_eq!(client.keys("a").receive_diff(json!({"gone": [ORC]})).keys("a").acts(), []);
    assert_eq!(client.keys("a").acts_json()[0]["target"], ARCHER);
}

#[test]
fn a_helpful_aim_starts_on_the_most_hurt_friend() {
    let mut client = Client::in_hall(|_| {});
    assert_eq!(
        client.keys("ss").acts_json(),
        json!([{"kind": "ability", "ability": "mend", "at": [4, 3], "target": BO}])
    );
    assert_eq!(
        client.keys("vv").acts_json(),
        json!([{"kind": "throw", "item": 4, "at": [4, 3], "target": BO}])
    );
}

#[test]
fn move_keys_steer_the_aim_but_not_past_its_range() {
    let mut client = Client::in_hall(|_| {});
    assert_eq!(client.keys("zllllz").acts(), []);
    client.assert_banner("out of range");
    assert_eq!(client.keys("hz").acts_json(), json!([{"kind": "use_at", "item": WAND, "at": [10, 2]}]));
}

#[test]
fn a_double_tap_with_no_foe_in_reach_says_why_and_closes_the_cursor() {
    let mut client = Client::in_hall(|hall| hall["legend"]["flare"]["ability"]["aim"]["range"] = 2.into());
    assert_eq!(client.keys("aal").acts_json()[0]["kind"], "move");
    client.assert_logged("out of range");
    client.receive_diff(json!({"gone": [ORC, ARCHER]}));
    client.keys("aa").assert_logged("nothing to aim at");
}

#[test]
fn an_aim_does_not_hide_a_marked_cell() {
    let mark = json!({"marks": [{"by": ORC, "name": "slam", "cells": [[6, 2]]}]});
    Client::in_hall(|hall| hall["hazards"] = mark).keys("z").assert_shows("@*Xo");
}

#[test]
fn an_ability_without_range_needs_its_sparks_and_no_cell() {
    Client::in_hall(|_| {}).keys("d").assert_logged("too few sparks");
    let mut client = Client::in_hall(|hall| hall["entities"][0]["sparks"] = 3.into());
    assert_eq!(client.keys("dld").acts_json(), json!([{"kind": "ability", "ability": "roar"}]));
}

#[test]
fn the_fire_goes_to_the_friend_nearest_the_stairs() {
    let mut client = Client::in_hall(|hall| {
        let mut cy = hero(BO, "Cy");
        (cy["id"], cy["x"], cy["seat"]) = (20.into(), 9.into(), 2.into());
        entities(hall).push(cy);
        hall["party"]["bearer"] = ADA.into();
    });
    client.assert_banner("F throws the fire to Cy");
    assert_eq!(client.keys("F").acts_json(), json!([{"kind": "pass_fire", "to": 20}]));
    assert_eq!(
        client.keys("f").press(Key::Tab).keys("f").acts_json(),
        json!([{"kind": "pass_fire", "to": BO}])
    );
}

#[test]
fn a_hero_who_is_down_can_look_and_ping_but_not_aim() {
    let mut client = Client::in_hall(|hall| hall["entities"][0]["state"] = "down".into());
    assert_eq!(client.keys("ffxjp").sent(), [ClientMessage::Ping { at: Pos::new(7, 3) }]);
}

#[test]
fn a_power_for_foes_and_friends_is_not_spent_on_an_unhurt_friend_when_the_foe_is_out_of_range() {
    let with_bo_at = |hp: u32| {
        Client::in_hall(|hall| {
            hall["legend"]["flare"]["ability"]["aim"] = json!({"range": 2, "affects": "all"});
            (hall["entities"][0]["hp"], hall["entities"][1]["hp"]) = (30.into(), hp.into());
        })
    };
    let mut client = with_bo_at(30);
    assert_eq!(client.keys("aa").acts(), []);
    client.assert_logged("That is out of range.");
    assert_eq!(with_bo_at(9).keys("aa").acts_json()[0]["target"], BO);
}

#[test]
fn healing_is_not_spent_while_no_one_in_reach_is_hurt() {
    let mut client = Client::in_hall(|hall| {
        hall["legend"]["mend"]["outcomes"] =
            json!([{"when": "used", "effect": {"kind": "mend", "amount": 5}}]);
        (hall["entities"][0]["hp"], hall["entities"][1]["hp"]) = (30.into(), 30.into());
    });
    assert_eq!(client.keys("ss").acts(), []);
    client.assert_logged("No one in reach needs it.");
}

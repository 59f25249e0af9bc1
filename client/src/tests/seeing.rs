//! Light, arrows to friends, the overview, the forecast and the bestiary.

use ratatui::style::Color;

use super::worlds::{hall, item, monster};
use super::*;

const CLEO: u32 = 20;

/// A full floor of nine rooms, all known. Ada is in the middle one, with an orc. Bo fights in the
/// north-east, and Cleo is down in the west.
fn floor() -> Value {
    let mut floor = hall();
    let mut tiles: Vec<Value> = (0..45).map(|y| json!([0, y, 80, "wall"])).collect();
    for (left, top) in [1, 29, 57].into_iter().flat_map(|left| [1, 17, 33].map(|top| (left, top))) {
        tiles.extend((top..top + 11).map(|y| json!([left, y, 22, "floor"])));
    }
    tiles.extend([6, 22, 39].map(|y| json!([1, y, 78, "floor"])));
    tiles.extend((1..44).map(|y| json!([40, y, 1, "floor"])));
    tiles.extend([json!([70, 41, 1, "stairs"]), json!([25, 39, 1, "lock"]), json!([8, 4, 3, "trap"])]);
    let placed = |mut hero: Value, x: i16, y: i16, seat: u8| {
        (hero["x"], hero["y"], hero["seat"]) = (x.into(), y.into(), seat.into());
        hero
    };
    let mut cleo = placed(hero(3, "Cleo"), 5, 24, 2);
    (cleo["id"], cleo["state"], cleo["hp"]) = (CLEO.into(), "down".into(), 0.into());
    (floor["width"], floor["height"], floor["tiles"]) = (80.into(), 45.into(), tiles.into());
    floor["shown"] = (16..29).map(|y| json!([30, y, 21])).collect();
    floor["legend"]["wall"]["tile"]["remembered"] = "#4c4e62".into();
    floor["legend"]["floor"]["tile"]["remembered"] = "#3c3e50".into();
    floor["entities"] = json!([
        placed(hero(ADA, "Ada"), 40, 22, 0),
        placed(hero(BO, "Bo"), 70, 3, 1),
        monster(ORC, "orc", (45, 19), "foe"),
        item(9, "axe", json!({"x": 12, "y": 36})),
        {"kind": "prop", "id": 11, "name": "shrine of mending", "look": "shrine", "x": 34, "y": 4, "used_by": []},
        cleo,
    ]);
    floor
}

/// The hall, with an orc that has much to tell and a bat that is out of sight.
fn menagerie() -> Value {
    let mut hall = hall();
    let orc = &mut hall["legend"]["orc"];
    orc["about"] = "It hits hard from behind a shield, so come at it from two sides, or leave it to a friend who has fire.".into();
    orc["monster"] = json!({"damage": [3, 8], "accuracy": 75, "speed": 100, "habits": [{"kind": "blocks"}]});
    orc["traits"] = json!({"flags": ["anchored"], "immune": ["burning"]});
    orc["outcomes"] = json!([{"when": "hit", "effect": {"kind": "status", "look": "burning", "rounds": 2}}]);
    hall["legend"]["bat"] = json!({"name": "bat", "glyph": "v", "monster": {"damage": [1, 2], "speed": 200}});
    hall["entities"][5]["after"] = ADA.into();
    hall
}

pub(super) fn screens(environment: &str) -> Vec<(&'static str, Client)> {
    let screen = |name, snapshot, keys| {
        let mut client = Client::playing(environment, snapshot);
        client.keys(keys);
        (name, client)
    };
    vec![
        screen("friend_arrows", floor(), ""),
        screen("overview", floor(), "m"),
        screen("forecast", menagerie(), "x"),
        screen("bestiary", menagerie(), "X"),
    ]
}

#[test]
fn the_overview_reads_in_ascii_without_colour_and_shows_pings() {
    let mut client = Client::playing("NO_COLOR=1 LANG=C", floor());
    client.receive(json!({"type": "ping", "by": BO, "at": [64, 22]}));
    insta::assert_snapshot!("plain_overview", client.keys("m").screen());
}

#[test]
fn the_overview_is_full_size_where_there_is_room() {
    let text = text_of(&Client::playing(TRUE_COLOUR, floor()).keys("m").render(160, 50));
    assert_eq!(text.matches(&"#".repeat(80)).count(), 2, "{text}");
}

#[test]
fn the_overview_keeps_its_landmarks_in_the_smallest_window() {
    let text = text_of(&Client::playing("NO_COLOR=1 LANG=C.UTF-8", floor()).keys("m").render(60, 18));
    let chart: String = text.lines().filter(|line| line.contains('░')).collect();
    assert!("@2&o>_)".chars().all(|sign| chart.contains(sign)), "{text}");
}

#[test]
fn torchlight_is_warm_and_falls_off_and_memory_is_cool() {
    let picture = Client::playing(TRUE_COLOUR, floor()).render(80, 24);
    let ada =
        picture.area.positions().find(|&at| at.x < 40 && at.y > 0 && picture[at].symbol() == "@").unwrap();
    let warmth = |east: u16| match picture[(ada.x + east, ada.y)].bg {
        Color::Rgb(red, _, blue) => i32::from(red) - i32::from(blue),
        other => panic!("{other:?}"),
    };
    let warmths = [1, 4, 9, 14].map(warmth);
    assert!(warmths.is_sorted_by(|near, far| near > far) && warmths[2] > 0 && warmths[3] < 0, "{warmths:?}");
}

#[test]
fn arrows_to_friends_in_one_place_do_not_cover_each_other_and_have_numbers_without_colour() {
    let mut floor = floor();
    (floor["entities"][5]["x"], floor["entities"][5]["y"]) = (71.into(), 3.into());
    let screen = Client::playing("NO_COLOR=1 LANG=C.UTF-8", floor).screen();
    assert!(screen.contains("2 Bo! ↗") && screen.contains("Cleo DOWN ↗"), "{screen}");
}

#[test]
fn a_friend_who_is_away_or_on_the_screen_has_no_arrow() {
    for change in [json!({"state": "away"}), json!({"x": 44, "y": 22})] {
        let mut floor = floor();
        floor["entities"][1].as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        assert!(!Client::playing(TRUE_COLOUR, floor).screen().contains("Bo!"));
    }
}

#[test]
fn inspection_says_whom_a_foe_is_after() {
    for (after, words) in [(json!(ADA), "after you"), (json!(BO), "after Bo"), (Value::Null, "after no one")]
    {
        let sidebar = Client::in_hall(|hall| hall["entities"][2]["after"] = after).keys("x").sidebar();
        assert!(sidebar.contains(&format!("orc 5/9, {words}")), "{sidebar}");
    }
}

#[test]
fn the_whole_forecast_shows_at_80x24_while_aiming() {
    let screen = Client::playing(TRUE_COLOUR, menagerie()).keys("a").screen();
    assert!(
        screen.contains("Flare ─") && screen.contains("You hit 85%") && screen.contains("more foe."),
        "{screen}"
    );
}

#[test]
fn a_foe_that_cannot_be_hurt_is_said_to_be_so() {
    let mut client =
        Client::in_hall(|hall| hall["legend"]["orc"]["traits"] = json!({"flags": ["invulnerable"]}));
    let sidebar = client.keys("x").sidebar();
    assert!(sidebar.contains("Your blows cannot hurt it.") && !sidebar.contains("You hit"), "{sidebar}");
}

#[test]
fn absurd_numbers_and_places_are_survived() {
    let (mut floor, most) = (floor(), u32::MAX);
    floor["legend"]["orc"]["monster"] = json!({"damage": [most, 1], "accuracy": most, "speed": most});
    floor["legend"]["orc"]["traits"] = json!({"damage": i32::MAX, "frailty": i32::MAX, "armour": i32::MAX});
    floor["legend"]["orc"]["light"] = most.into();
    (floor["party"]["ferocity"], floor["party"]["sheets"][0]["damage"]) = (i32::MAX.into(), json!([0, most]));
    (floor["entities"][0]["hp"], floor["entities"][2]["hp"]) = (most.into(), most.into());
    (floor["entities"][1]["x"], floor["entities"][1]["y"]) = (i16::MIN.into(), i16::MAX.into());
    for (keys, words) in [("", "↙ Bo"), ("x", "Not counting"), ("X", "Against you"), ("m", "stairs")] {
        let screen = Client::playing(TRUE_COLOUR, floor.clone()).keys(keys).screen();
        assert!(screen.contains(words), "{screen}");
    }
}

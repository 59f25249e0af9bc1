//! Light, arrows to friends who are off screen, and the overview.

use ratatui::style::Color;

use super::*;

#[test]
fn the_overview_reads_in_ascii_without_colour_and_shows_pings() {
    let mut client = Client::playing("NO_COLOR=1 LANG=C", large_floor());
    client.receive(json!({"type": "ping", "by": BO, "at": [64, 22]}));
    insta::assert_snapshot!("plain_overview", client.keys("m").screen());
}

#[test]
fn the_overview_is_full_size_where_there_is_room() {
    let text = text_of(&Client::playing(TRUE_COLOUR, large_floor()).keys("m").render(160, 50));
    assert_eq!(text.matches(&"#".repeat(80)).count(), 2, "{text}");
}

#[test]
fn the_overview_keeps_its_landmarks_in_the_smallest_window() {
    let text = text_of(&Client::playing("NO_COLOR=1 LANG=C.UTF-8", large_floor()).keys("m").render(60, 18));
    let chart: String = text.lines().filter(|line| line.contains('░')).collect();
    assert!("@2&o>_)".chars().all(|sign| chart.contains(sign)), "{text}");
}

#[test]
fn torchlight_is_warm_and_fades_with_distance_and_remembered_cells_are_cool() {
    let buffer = Client::playing(TRUE_COLOUR, large_floor()).render(80, 24);
    let ada =
        buffer.area.positions().find(|&at| at.x < 40 && at.y > 0 && buffer[at].symbol() == "@").unwrap();
    let warmth = |east: u16| match buffer[(ada.x + east, ada.y)].bg {
        Color::Rgb(red, _, blue) => i32::from(red) - i32::from(blue),
        other => panic!("{other:?}"),
    };
    let warmths = [1, 4, 9, 14].map(warmth);
    assert!(warmths.is_sorted_by(|near, far| near > far) && warmths[2] > 0 && warmths[3] < 0, "{warmths:?}");
}

#[test]
fn arrows_to_friends_in_one_place_do_not_cover_each_other_and_have_numbers_without_colour() {
    let mut floor = large_floor();
    (floor["entities"][5]["x"], floor["entities"][5]["y"]) = (71.into(), 3.into());
    let screen = Client::playing("NO_COLOR=1 LANG=C.UTF-8", floor).screen();
    assert!(screen.contains("2 Bo! ↗") && screen.contains("Cleo DOWN ↗"), "{screen}");
}

#[test]
fn a_friend_who_is_away_or_on_the_screen_has_no_arrow() {
    for change in [json!({"state": "away"}), json!({"x": 44, "y": 22})] {
        let mut floor = large_floor();
        floor["entities"][1].as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        assert!(!Client::playing(TRUE_COLOUR, floor).screen().contains("Bo!"));
    }
}

#[test]
fn absurd_numbers_and_positions_cause_no_panic() {
    let (mut floor, most) = (large_floor(), u32::MAX);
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

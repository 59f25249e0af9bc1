//! Tests of how the map draws light, pings, arrows to off-screen friends, and the floor overview.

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
        Client::playing(TRUE_COLOUR, floor).assert_hides("Bo!");
    }
}

#[test]
fn absurd_numbers_and_positions_cause_no_panic() {
    let (mut floor, max) = (large_floor(), u32::MAX);
    floor["legend"]["orc"]["monster"] = json!({"damage": [max, 1], "accuracy": max, "speed": max});
    floor["legend"]["orc"]["traits"] = json!({"damage": i32::MAX, "frailty": i32::MAX, "armour": i32::MAX});
    floor["legend"]["orc"]["light"] = max.into();
    (floor["party"]["ferocity"], floor["party"]["sheets"][0]["damage"]) = (i32::MAX.into(), json!([0, max]));
    (floor["entities"][0]["hp"], floor["entities"][2]["hp"]) = (max.into(), max.into());
    (floor["entities"][1]["x"], floor["entities"][1]["y"]) = (i16::MIN.into(), i16::MAX.into());
    for (keys, words) in [("", "↙ Bo"), ("x", "Not counting"), ("X", "Against you"), ("m", "stairs")] {
        let screen = Client::playing(TRUE_COLOUR, floor.clone()).keys(keys).screen();
        assert!(screen.contains(words), "{screen}");
    }
}

#[test]
fn a_ping_shows_for_a_few_seconds_and_the_log_says_which_way() {
    let mut client = Client::in_hall(|_| {});
    client.receive(json!({"type": "ping", "by": BO, "at": [7, 2]}));
    client.assert_logged("Bo: Look, the orc! (3 steps east)");
    client.after(3_900).assert_shows("{o}");
    assert_eq!(client.app.deadline(), Some(client.now + Duration::from_millis(100)));
    client.after(100).assert_hides("{o}");
}

#[test]
fn a_ping_beyond_the_screen_is_an_arrow_on_its_edge() {
    let mut client = Client::in_hall(|hall| hall["width"] = 80.into());
    client.receive(json!({"type": "ping", "by": BO, "at": [70, 2]})).assert_shows("→│");
}

#[test]
fn gear_sheds_its_light_only_while_it_is_worn() {
    let ground = |light: u32, worn: bool| {
        let mut client = Client::in_hall(|_| {});
        let axe = item(AXE, "axe", json!({"holder": ADA, "worn": worn}));
        client.receive_diff(json!({"entities": [axe], "legend": {"axe": {"name": "axe", "color": "#ff9040", "light": light}}}));
        client.render(80, 24).content.iter().map(|cell| cell.bg).collect::<Vec<_>>()
    };
    assert!(ground(3, true) != ground(0, true) && ground(3, false) == ground(0, false));
}

#[test]
fn a_frame_looks_the_same_whether_or_not_earlier_ones_were_drawn() {
    let messages = [
        json!({"entities": [ada_at(2, 0)]}),
        json!({"tiles": [[4, 1, 1, "wall"], [4, 2, 1, "wall"]]}),
        json!({"events": [{"kind": "note", "text": "A bell rings."}]}),
        json!({"gone": [ORC]}),
    ];
    let start = || Client::with_tips(TRUE_COLOUR).joined(hall());
    let mut watched = start();
    for (index, message) in messages.iter().enumerate() {
        let (before, mut fresh) = (watched.render(80, 24), start());
        messages[..=index].iter().for_each(|it| _ = fresh.receive_diff(it.clone()));
        let after = watched.receive_diff(message.clone()).render(80, 24);
        assert!(after == fresh.render(80, 24) && after != before, "{message}");
    }
}

//! Tests of how the map and the panels share a window of each size.

use ratatui::layout::Position;

use super::*;

const SIZES: [(u16, u16); 4] = [(60, 18), (80, 24), (120, 38), (200, 55)];
const NO_COLOUR: &str = "NO_COLOR=1 LANG=C.UTF-8";
const FOES: [char; 6] = ['G', 'J', 'K', 'Q', 'Y', 'Z'];

/// The `large_floor`, where `heroes` heroes face six foes, each with a glyph of its own.
fn crowded_fight(heroes: u32) -> Value {
    let mut floor = large_floor();
    let hero = |nth: u32| {
        let mut hero = hero(ADA, &format!("Hero{nth}"));
        (hero["id"], hero["seat"], hero["x"], hero["y"]) =
            ((1 + 40 * nth).into(), nth.into(), (40 - nth % 3).into(), (22 - nth / 3).into());
        hero["conditions"] = json!([{"look": "burning", "rounds": 2}]);
        hero
    };
    floor["entities"] = (0..heroes).map(hero).collect();
    for (glyph, nth) in FOES.map(String::from).into_iter().zip(0..) {
        floor["legend"][&glyph] = json!({"name": "foe", "glyph": glyph});
        let mut foe = monster(500 + nth as u32, "foe", (42 + nth % 3, 21 + nth / 3), "foe");
        (foe["look"], foe["after"]) = (glyph.into(), ADA.into());
        entities(&mut floor).push(foe);
    }
    floor
}

/// The cells with this symbol, left of the sidebar and of any menu.
fn on_map(screen: &Buffer, symbol: &str) -> Vec<Position> {
    let is_border = |&x: &u16| (1..screen.area.height).any(|y| screen[(x, y)].symbol() == "│");
    let edge = (0..screen.area.width).find(is_border).unwrap_or(screen.area.width);
    screen.area.positions().filter(|&at| at.x < edge && at.y > 0 && screen[at].symbol() == symbol).collect()
}

#[test]
fn every_foe_is_on_the_map_beside_any_party_a_tip_and_a_menu() {
    for (heroes, keys) in
        [1, 4, 8].into_iter().flat_map(|heroes| ["", "i", "O", "x"].map(|keys| (heroes, keys)))
    {
        let mut client = Client::with_tips(NO_COLOUR).joined(crowded_fight(heroes));
        client.assert_shows("Tip: ");
        client.keys(keys);
        for screen in SIZES.map(|(width, height)| client.render(width, height)) {
            assert!(
                FOES.iter().all(|foe| !on_map(&screen, &foe.to_string()).is_empty()),
                "{}",
                text_of(&screen)
            );
        }
    }
}

#[test]
fn the_sidebar_has_all_of_eight_heroes_their_abilities_and_the_nearest_foes() {
    let client = Client::with_tips(TRUE_COLOUR).joined(crowded_fight(8));
    for ((width, height), listed_foes) in SIZES.into_iter().zip([3, 4, 6, 6]) {
        let screen = text_of(&client.render(width, height));
        let sidebar: String = screen.lines().filter_map(|line| Some(line.split_once('│')?.1)).collect();
        assert!(sidebar.matches("Hero").count() == 8 && sidebar.contains("Flare"), "{screen}");
        assert!(sidebar.matches("→you").count() >= listed_foes, "{screen}");
    }
}

#[test]
fn at_80x24_the_map_has_most_of_the_screen() {
    let screen = Client::playing(NO_COLOUR, large_floor()).render(80, 24);
    let map_cells = on_map(&screen, "#").len() + on_map(&screen, "·").len();
    assert!(map_cells > 80 * 24 / 2, "{map_cells}");
}

#[test]
fn a_large_window_has_square_cells_unless_they_are_switched_off() {
    let columns_to_the_orc = |client: Client, width| {
        let screen = client.joined(large_floor()).render(width, 38);
        let ada = on_map(&screen, "@")[0];
        on_map(&screen, "o").iter().find(|at| at.y == ada.y - 3).unwrap().x - ada.x
    };
    let switched_off = Client::with_settings(NO_COLOUR, |settings| settings.square_cells = false);
    assert_eq!(columns_to_the_orc(Client::at_title(NO_COLOUR), 120), 10);
    assert_eq!(columns_to_the_orc(Client::at_title(NO_COLOUR), 100), 5);
    assert_eq!(columns_to_the_orc(switched_off, 120), 5);
}

#[test]
fn a_click_on_either_column_of_a_square_cell_is_a_click_on_that_cell() {
    for (columns, dir) in [(-2, "w"), (-1, "w"), (2, "e"), (3, "e")] {
        let mut client = Client::playing(NO_COLOUR, large_floor());
        let ada = on_map(&client.render(120, 38), "@")[0];
        client.input(UserInput::Mouse(Gesture::Click, (ada.x.saturating_add_signed(columns), ada.y).into()));
        assert_eq!(client.acts_json()[0]["dir"], dir);
    }
}

#[test]
fn a_large_window_has_a_wide_log() {
    let line = "and so on ".repeat(14) + "to the end";
    let screen = text_of(&Client::in_room().receive(bo_says(&line)).render(200, 55));
    assert!(screen.contains(&line), "{screen}");
}

#[test]
fn the_camera_centres_what_is_known_if_it_fits_wherever_that_is_on_the_floor() {
    let screen_of = |size: u16| {
        let hall = changed_hall(|hall| (hall["width"], hall["height"]) = (size.into(), size.into()));
        Client::playing(NO_COLOUR, hall).render(120, 38)
    };
    let ada = on_map(&screen_of(200), "@")[0];
    assert_eq!(on_map(&screen_of(13), "@")[0], ada);
    assert!((30..50).contains(&ada.x) && (10..20).contains(&ada.y), "{ada}");
}

#[test]
fn the_camera_keeps_the_heros_sight_on_screen_and_shows_nothing_beyond_the_known() {
    for (x, y) in [(6_i16, 6_i16), (73, 38), (40, 22)] {
        let mut floor = large_floor();
        floor["entities"] = json!([
            ada_at(x, 0),
            monster(ORC, "orc", (x + (41 - x).signum() * 9, y + (23 - y).signum() * 4), "foe")
        ]);
        floor["entities"][0]["y"] = y.into();
        floor["shown"] = (0..45).map(|y| json!([0, y, 80])).collect();
        let screen = Client::playing(NO_COLOUR, floor).render(80, 24);
        let is_map_row = |at: &Position| at.y < 20;
        assert_eq!(on_map(&screen, "o").into_iter().filter(is_map_row).count(), 1, "{}", text_of(&screen));
        assert_eq!(on_map(&screen, " ").into_iter().filter(is_map_row).count(), 0, "{}", text_of(&screen));
    }
}

#[test]
fn a_foe_and_a_mark_that_do_not_fit_show_at_the_edge() {
    let mut floor = large_floor();
    floor["entities"] = json!([
        floor["entities"][0],
        monster(ORC, "orc", (40, 13), "foe"),
        monster(ARCHER, "orc", (40, 31), "foe")
    ]);
    floor["shown"] = (10..35).map(|y| json!([30, y, 21])).collect();
    floor["hazards"] = json!({"marks": [{"by": ORC, "name": "slam", "cells": [[40, 14], [40, 30]]}]});
    let screen = text_of(&Client::playing(NO_COLOUR, floor).render(60, 18));
    assert!(
        screen.contains("↑o") && screen.contains("↓o") && (screen.contains("↑X") || screen.contains("↓X")),
        "{screen}"
    );
}

use super::*;

/// Ada's Flare sets foes alight, and Bo's Roar needs a burning foe.
fn hall_with_combination(name: Option<&str>) -> Value {
    changed_hall(|hall| {
        let burn = json!({"kind": "status", "look": "burning", "rounds": 2});
        let blast = json!({"kind": "damage", "least": 5, "most": 5});
        hall["legend"]["flare"]["outcomes"] = json!([{"when": "used", "effect": burn}]);
        hall["legend"]["roar"]["outcomes"] =
            json!([{"when": "used", "effect": blast, "needs": "burning", "combination": name}]);
        hall["legend"]["roar"]["ability"] = json!({"cost": 1, "aim": {"radius": 4}});
    })
}

#[test]
fn an_aim_names_the_combination_that_it_sets_up_with_the_friend_and_their_ability() {
    let mut client = Client::playing(TRUE_COLOUR, hall_with_combination(Some("Bellows")));
    client.keys("a").assert_banner("Sets up Bellows.");
    client.assert_shows("Sets up Bellows: Bo's Roar.");
    client.keys("jjj").assert_hides("Bellows");
    Client::playing(TRUE_COLOUR, hall_with_combination(None)).keys("a").assert_shows("Sets up Bo's Roar.");
}

#[test]
fn an_aim_names_the_combination_that_it_finishes() {
    for (name, words) in
        [(Some("Bellows"), "Finishes Bellows: the orc is burning."), (None, "since the orc is burning")]
    {
        let mut hall = hall_with_combination(name);
        assert!(!Client::playing(TRUE_COLOUR, hall.clone()).keys("d").sidebar().contains(words));
        hall["entities"][2]["conditions"] = json!([{"look": "burning", "rounds": 2}]);
        Client::playing(TRUE_COLOUR, hall).keys("d").assert_sidebar(words);
    }
}

#[test]
fn the_sheet_lists_an_abilitys_combinations_with_the_party() {
    let mut client = Client::playing(TRUE_COLOUR, hall_with_combination(Some("Bellows")));
    client.keys("c").assert_shows("Sets up Bellows: Bo's Roar.");
    client.press(Key::Down).press(Key::Down).assert_shows("Finishes Bellows after Bo's Flare.");
}

#[test]
fn a_long_description_pushes_neither_a_combination_nor_a_friend_off_the_screen() {
    let mut hall = hall_with_combination(Some("Bellows"));
    hall["legend"]["flare"]["about"] = "It burns. ".repeat(30).into();
    let mut client = Client::playing(TRUE_COLOUR, hall);
    client.keys("a").assert_shows("Sets up Bellows: Bo's Roar.");
    client.assert_shows("@ Bo");
}

#[test]
fn an_aimed_shot_names_the_foe_in_its_way_and_not_the_one_under_the_cursor() {
    let hall = changed_hall(|hall| hall["entities"][5]["y"] = 2.into());
    Client::playing(TRUE_COLOUR, hall).keys("flll").assert_banner("Shoot → orc.");
}

#[test]
fn the_lesson_tells_a_player_to_set_a_combination_up_and_then_to_finish_it() {
    let mut hall = hall_with_combination(Some("Bellows"));
    hall["party"]["lesson_step"] = json!({"number": 1, "of": 2, "title": "T", "text": "{combination}"});
    Client::playing(TRUE_COLOUR, hall.clone())
        .assert_shows("Use your Flare on it with [a] [a], and Bo's Roar can follow.");
    hall["entities"][2]["conditions"] = json!([{"look": "burning", "rounds": 2}]);
    Client::playing(TRUE_COLOUR, hall)
        .assert_shows("It is burning now, so use your Roar on it with [d] [d].");
}

//! Tests of the hearth's screen, and of what a first game starts with.

use protocol::Difficulty;

use super::*;

/// A hearth with every choice on offer. Bo is there too.
pub(super) fn full_hearth() -> Value {
    changed_hall(|hall| {
        calm(hall);
        at_the_hearth(hall);
        (hall["depth"], hall["party"]["place"]) = (0.into(), "The Hall".into());
        hall["party"]["lessons"] = json!([{"id": "basics", "name": "The Cellar", "about": "It teaches."}]);
        hall["route"] = json!({"length": "full", "lengths": [{"id": "full", "name": "Full run"}, {"id": "short", "name": "Short run"}]});
        hall["legend"]["patrols"] = json!({"name": "Patrols", "rung": {"number": 1}});
    })
}

fn alone_at_the_hearth() -> Value {
    let mut hearth = full_hearth();
    entities(&mut hearth).remove(1);
    hearth
}

/// The acts that a client sends by itself on joining.
fn sets_up(client: Client, snapshot: Value) -> Vec<Action> {
    client.joining().receive(welcome("r", ADA)).receive(snapshot).acts()
}

#[test]
fn the_party_every_choice_and_the_invitation_are_on_one_screen_of_any_size() {
    let mut client = Client::playing(TRUE_COLOUR, full_hearth());
    client.receive(json!({"type": "table", "top_rung": 1}));
    for (width, height) in [(60, 18), (80, 24), (120, 38), (200, 55)] {
        let screen = text_of(&client.render(width, height));
        let parts = [
            "Ada",
            "Bo",
            "[Ranger]",
            "[normal]",
            "[full run]",
            "Rung",
            "Lesson",
            "example.org",
            "I am ready",
        ];
        assert!(parts.iter().all(|part| screen.contains(part)) && !screen.contains('╭'), "{screen}");
    }
}

#[test]
fn arrows_and_enter_reach_every_choice() {
    let mut client = Client::playing(TRUE_COLOUR, full_hearth());
    let keys = [
        Key::Left,
        Key::Down,
        Key::Right,
        Key::Down,
        Key::Right,
        Key::Down,
        Key::Right,
        Key::Enter,
        Key::Enter,
    ];
    let expected = json!([
        {"kind": "become", "class": "warden"},
        {"kind": "set_difficulty", "difficulty": "hard"},
        {"kind": "set_length", "length": "short"},
        {"kind": "set_lesson", "lesson": "basics"},
        {"kind": "descend"},
    ]);
    assert_eq!(keys.into_iter().fold(&mut client, Client::press).acts_json(), expected);
}

#[test]
fn the_released_keys_and_clicks_make_the_same_choices() {
    let expected = json!([
        {"kind": "become", "class": "warden"},
        {"kind": "set_difficulty", "difficulty": "easy"},
        {"kind": "descend"},
    ]);
    let client = || Client::playing(TRUE_COLOUR, full_hearth());
    assert_eq!(client().keys("aD>").acts_json(), expected);
    assert_eq!(client().click_on("Warden [").acts_json()[0], expected[0]);
    assert_eq!(
        client().click_on("easy").click_on("I am ready").acts_json(),
        json!([expected[1], expected[2]])
    );
}

#[test]
fn the_screen_follows_friends_choices_and_gives_a_classs_health_at_the_partys_level() {
    let mut hearth = full_hearth();
    hearth["legend"]["ranger"]["class"]["hp_per_level"] = 5.into();
    let mut client = Client::playing(TRUE_COLOUR, hearth.clone());
    client.assert_shows("Ranger, with 34 health");
    (hearth["party"]["difficulty"], hearth["party"]["call"]) =
        ("hard".into(), json!({"by": BO, "accepted": [BO]}));
    client.receive_diff(json!({"party": hearth["party"]})).assert_shows("[hard]");
    client.assert_shows("Warden     ready");
}

#[test]
fn esc_puts_the_screen_away_and_the_obvious_key_brings_it_back() {
    let mut hearth = full_hearth();
    hearth["tiles"].as_array_mut().unwrap().push(json!([5, 1, 1, "wall"]));
    let mut client = Client::playing(TRUE_COLOUR, hearth);
    assert_eq!(client.press(Key::Esc).press(Key::Left).acts_json()[0]["dir"], "w");
    client.keys("g").assert_shows("Who is here");
}

#[test]
fn at_a_practice_hearth_the_key_that_is_shown_for_perks_opens_them() {
    let mut hearth = full_hearth();
    hearth["party"]["sheets"][0]["offer"] = json!(["keen", "tough"]);
    let mut client = Client::playing(TRUE_COLOUR, hearth);
    client.assert_shows("+ Perks");
    client.assert_hides("+ Companions");
    client.keys("+").assert_shows("You hit more often.");
}

#[test]
fn a_first_game_is_easy_and_short_and_begins_with_the_lesson() {
    let expected = [
        Action::SetDifficulty { difficulty: Difficulty::Easy },
        Action::SetLength { length: "short".into() },
        Action::SetLesson { lesson: Some("basics".into()) },
    ];
    assert_eq!(sets_up(Client::with_tips(TRUE_COLOUR), alone_at_the_hearth()), expected);
}

#[test]
fn nothing_is_chosen_for_a_player_who_has_played_or_in_a_friends_game() {
    assert_eq!(sets_up(Client::with_tips(TRUE_COLOUR), full_hearth()), []);
    let mut veteran = Client::with_tips(TRUE_COLOUR).joined(long_hall());
    veteran.click_on("Tip: ").click_on("Tip: ").keys("Qt");
    assert_eq!(sets_up(veteran, alone_at_the_hearth()), []);
}

#[test]
fn a_letter_chooses_a_class_only_on_that_row_and_never_in_place_of_a_move() {
    assert_eq!(Client::playing(TRUE_COLOUR, full_hearth()).press(Key::Down).keys("a").acts(), []);
    let mut wasd = Client::in_hall(calm);
    wasd.keys("Op").press(Key::Esc).receive(full_hearth());
    assert_eq!(wasd.keys("sa").acts(), [Action::SetDifficulty { difficulty: Difficulty::Easy }]);
}

#[test]
fn no_more_rungs_are_offered_than_the_legend_has() {
    let mut client = Client::playing(TRUE_COLOUR, full_hearth());
    client.receive(json!({"type": "table", "top_rung": u32::MAX})).assert_shows("[none] 1\n");
}

#[test]
fn a_run_that_is_continued_is_not_set_up_as_a_first_game() {
    let mut client = Client::with_tips(TRUE_COLOUR).joined(alone_at_the_hearth());
    client.keys("Qtca").handle(Event::Connected(None));
    assert_eq!(client.receive(welcome("r", ADA)).receive(alone_at_the_hearth()).acts(), []);
}

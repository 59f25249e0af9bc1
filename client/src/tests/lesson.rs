use super::*;

pub(super) fn in_the_lesson() -> Value {
    changed_hall(|hall| {
        let text = "Walk with {move}, and fight with {fight}. {unknown} stays as it is.";
        hall["party"]["lesson_step"] = json!({"number": 4, "of": 9, "title": "Fighting", "text": text});
    })
}

#[test]
fn a_step_is_shown_with_the_players_own_keys_and_in_place_of_any_tip() {
    let client = Client::with_tips(TRUE_COLOUR).joined(in_the_lesson());
    client.assert_shows("Fighting (4/9): Walk with [←↑↓→], and fight with [Tab]. {unknown} stays");
    client.assert_banner("Lesson · ");
    client.assert_hides("Tip:");
}

#[test]
fn the_menu_skips_a_step_or_ends_the_lesson() {
    let mut client = Client::playing(TRUE_COLOUR, in_the_lesson());
    client.assert_shows("Esc menu, skip");
    assert_eq!(client.press(Key::Esc).keys("n").acts(), [Action::SkipStep]);
    assert_eq!(client.press(Key::Esc).keys("e").acts(), [Action::SetLesson { lesson: None }]);
    Client::in_hall(calm).press(Key::Esc).assert_hides("lesson");
}

#[test]
fn back_at_the_hearth_the_top_line_says_why_and_enter_gets_ready() {
    let (mut client, mut hearth) = (Client::playing(TRUE_COLOUR, in_the_lesson()), hearth::full_hearth());
    hearth["events"] = json!([{"kind": "arrived", "depth": 0}]);
    client.receive(hearth).assert_banner("The lesson is over.");
    assert_eq!(client.press(Key::Enter).acts(), [Action::Descend]);
}

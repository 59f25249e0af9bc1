//! What a page is sent, and what its taps do.

use protocol::{Id, Pos};

use super::*;
use crate::guest::WebDiffer;
use crate::input::{ClickTarget, Point};

impl Client {
    fn in_browser(snapshot: Value) -> Self {
        let mut client =
            Self::with_settings(TRUE_COLOUR, |settings| *settings = Settings::for_browser()).joined(snapshot);
        client.app.set_touch(true);
        client
    }

    fn point(&mut self, gesture: Gesture, target: ClickTarget) -> &mut Self {
        self.input(UserInput::Mouse(gesture, Point::Target(target)))
    }

    fn tap(&mut self, x: i16, y: i16) -> &mut Self {
        self.point(Gesture::Tap, ClickTarget::Cell(Pos::new(x, y)))
    }

    fn changes(&self, differ: &mut WebDiffer) -> Value {
        serde_json::to_value(differ.changes(&self.app)).unwrap()
    }

    fn page(&self) -> Value {
        self.changes(&mut WebDiffer::default())
    }
}

#[test]
fn a_frame_has_only_what_has_changed_and_each_animation_once() {
    let (mut client, mut differ) = (Client::in_browser(hall()), WebDiffer::default());
    assert!(client.changes(&mut differ)["tiles"]["strips"].as_array().unwrap().len() > 5);
    assert_eq!(client.changes(&mut differ), json!({}));
    client.after(10).receive_diff(json!({"tiles": [[6, 1, 2, "trap"]], "events": [{"kind": "attack", "by": BO, "target": ADA, "damage": 2}]}));
    let changes = client.changes(&mut differ);
    assert_eq!(changes["tiles"]["strips"], json!([[[6, 1], 2, "trap"]]));
    assert_eq!(
        changes["animations"].as_array().unwrap().iter().map(|it| &it["type"]).collect::<Vec<_>>(),
        ["lunge", "health"]
    );
    assert_eq!(changes["log"].as_array().unwrap().iter().filter(|it| !it[1].is_null()).count(), 1);
    assert!(changes.get("looks").is_none() && changes.get("controls").is_none(), "{changes}");
    assert_eq!(client.after(10).changes(&mut differ), json!({}));
    assert_eq!(client.app.deadline(), None, "the page animates by itself");
}

#[test]
fn only_plain_steps_may_be_drawn_ahead() {
    let mut client = Client::in_browser(hall());
    let safe = client.page()["steps"]["safe"].take();
    let is_safe = |x, y| safe.as_array().unwrap().contains(&json!([x, y]));
    assert!(is_safe(5, 2) && is_safe(3, 2));
    for (what, x, y) in
        [("a trap", 3, 1), ("a lock", 5, 1), ("a friend", 4, 3), ("a foe", 7, 2), ("a wall", 4, 0)]
    {
        assert!(!is_safe(x, y), "{what}");
    }
    assert_eq!(client.keys("t").page()["steps"], Value::Null);
}

#[test]
fn a_tap_onto_a_hazard_is_asked_about_in_words_for_a_finger() {
    let mut client = Client::in_browser(hall());
    assert_eq!(client.tap(3, 1).acts(), []);
    assert_eq!(client.page()["banner"]["pieces"], json!(["Step into the spike trap? Tap it again."]));
    assert_eq!(client.tap(3, 1).acts().len(), 1);
}

#[test]
fn a_tap_elsewhere_ends_an_inspection_and_moves_no_one() {
    let mut client = Client::in_browser(hall());
    client.point(Gesture::Hold, ClickTarget::Cell(Pos::new(7, 2)));
    assert!(client.page()["details"].to_string().contains("It hits hard."));
    assert_eq!(client.tap(5, 2).after(100).acts(), []);
    assert_eq!(client.page()["details"], json!([]));
}

#[test]
fn a_phones_lesson_names_buttons_and_no_glyph() {
    let mut snapshot = lesson::in_the_lesson();
    snapshot["party"]["lesson_step"]["touch_text"] = "Tap {wait} by the rat (r), not (yet) by the @.".into();
    let pieces = Client::in_browser(snapshot).page()["guide"]["pieces"].take();
    assert_eq!((&pieces[0], &pieces[1]["label"]), (&json!("Tap "), &json!("Wait")));
    assert_eq!(pieces[2], " by the rat, not (yet) by the hero with a ring at your feet.");
}

#[test]
fn every_screen_has_a_page_and_survives_any_target_that_a_page_could_send() {
    let far = [usize::MAX, 1_000, 0];
    let cells = [Pos::new(i16::MIN, i16::MAX), Pos::new(-1, 0)].map(ClickTarget::Cell);
    let indexed = far.into_iter().flat_map(|it| {
        [
            ClickTarget::Choice(0, it),
            ClickTarget::Choice(it, it),
            ClickTarget::Tab(it),
            ClickTarget::Step(it),
            ClickTarget::Row(it),
        ]
    });
    let targets: Vec<_> = cells.into_iter().chain([ClickTarget::Entity(Id(9_999))]).chain(indexed).collect();
    for (name, mut client) in every_screen(TRUE_COLOUR, &hall()) {
        let page = client.page();
        assert!(["dialog", "figures"].iter().any(|part| !page[part].is_null()), "{name}");
        client.input(UserInput::Edit { row: usize::MAX, text: "\x1b[2J".repeat(999), is_pasted: true });
        for &target in &targets {
            for gesture in [Gesture::Hover, Gesture::Hold, Gesture::Tap, Gesture::Click] {
                client.point(gesture, target);
            }
        }
        assert!(!client.page().to_string().contains("\\u001b"), "{name}");
    }
}

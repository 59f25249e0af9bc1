use protocol::Question;

use super::games_scores_replays::card;
use super::*;

fn find(kind: &str, id: &str, name: &str) -> Value {
    json!({"kind": kind, "id": id, "name": name, "about": "It is rare."})
}

/// Ada has just won the run `r` with Bo, and lost an earlier one alone.
fn record() -> Value {
    let (badge, relic) = (find("badge", "home", "Home Together"), find("relic", "yoke", "Ox Yoke"));
    let won = json!({
        "card": card("r", &["Ada", "Bo\u{1b}[2J"], json!({"status": "victory", "points": 2175, "challenge": 1})),
        "you": 0, "together": true, "has_replay": true, "route": ["The Gatehouse", "The Cistern"],
        "builds": [{"subclass": "Bastion", "perks": ["Hardy"], "gear": ["axe +1"], "relics": ["Ox Yoke"]}, {}],
        "news": [find("rung", "2", "Patrols"), badge, relic],
    });
    let lost =
        json!({"card": card("old", &["Ada"], json!({"status": "defeat"})), "you": 0, "felled_by": "troll"});
    json!({
        "type": "record", "runs": 3, "wins": 1, "top_rung": 2, "history": [won, lost],
        "bestiary": {"found": [find("monster", "orc", "orc")], "size": 90},
        "relics": {"found": [relic], "size": 28},
        "badges": {"found": [badge], "size": 2}, "badges_left": [find("badge", "top", "Top of the Ladder")],
    })
}

fn at_the_record(environment: &str) -> Client {
    let mut client = Client::at_title(environment);
    client.keys("y").answer(record());
    client
}

fn after_a_win(environment: &str) -> Client {
    let mut client = Client::on_current_server(environment, hall());
    let sent = client.receive_diff(json!({"status": "victory"})).sent();
    assert_eq!(sent, [ClientMessage::Record { run: "r".into(), skip: 0 }]);
    client.receive(record());
    client
}

pub(super) fn screens(environment: &str) -> Vec<(&'static str, Client)> {
    vec![
        ("record", at_the_record(environment)),
        after("past runs", at_the_record(environment), |client| client.keys("h")),
        after("past run", at_the_record(environment), |client| client.keys("h").press(Key::Enter)),
        after("badges", at_the_record(environment), |client| client.keys("b")),
        ("news", after_a_win(environment)),
        after("chat lines", after_a_win(environment), |client| client.keys("c")),
    ]
}

#[test]
fn the_end_screen_says_what_was_new_and_copies_plain_lines() {
    let mut client = after_a_win(TRUE_COLOUR);
    ["Rung 2 is open: Patrols.", "New badges: Home Together.", "New to your relics: Ox Yoke."]
        .iter()
        .for_each(|line| client.assert_shows(line));
    let lines = [
        "Torchbound, 2026-03-14: full run, rung 1, 2175 points",
        "Brought the fire home at level 2.",
        "Ada the warden (Bastion): Ox Yoke",
        "Bo[2J the warden",
    ];
    assert_eq!(client.keys("cc").app.take_copied(), Some(lines.join("\n")));
    client.assert_logged("on your clipboard");
}

#[test]
fn the_smallest_end_screen_has_room_for_the_news() {
    let screen = text_of(&after_a_win(TRUE_COLOUR).render(60, 18));
    assert!(screen.contains("New to your relics"), "{screen}");
}

#[test]
fn a_server_with_no_records_is_not_asked_for_one() {
    let mut client = Client::in_room();
    assert_eq!(client.receive_diff(json!({"status": "victory"})).sent(), []);
    client.assert_hides("Your record");
}

#[test]
fn a_party_sees_only_its_shared_runs_together() {
    let mut client = after_a_win(TRUE_COLOUR);
    client.keys("y").receive(record()).keys("t").assert_shows("with Bo");
    client.assert_hides("alone");
    client.press(Key::Esc).keys("h").assert_shows("alone");
}

#[test]
fn the_history_fetches_older_runs_and_replays_with_the_players_token() {
    let mut client = at_the_record(TRUE_COLOUR);
    assert_eq!(client.keys("ho").asks().question, Question::Record { skip: 2 });
    let oldest = json!({"card": card("oldest", &["Ada", "Cy"], json!({"status": "defeat"})), "you": 0});
    client
        .receive(json!({"type": "record", "runs": 3, "skip": 2, "history": [oldest]}))
        .assert_shows("with Cy");
    client.assert_hides("Older runs");

    let ask = client.click_on("with Bo").keys("w").asks();
    assert_eq!((ask.question, ask.player_token.is_some()), (Question::Replay { run: "r".into() }, true));
}

#[test]
fn a_private_run_is_not_called_ranked_and_its_players_can_watch_it() {
    for (invite, words) in [(json!("a1"), "private and on no board"), (Value::Null, ", ranked")] {
        let (mut client, mut welcome) = (Client::at_title(TRUE_COLOUR).joining(), welcome("r", ADA));
        (welcome["invite"], welcome["accepts"]) = (invite, json!(["record"]));
        client.receive(welcome).receive(hall()).receive(json!({"type": "table", "ranking": "ranked"}));
        client.receive_diff(json!({"status": "victory"})).receive(record()).assert_shows(words);
        let ask = client.after(1000).keys("w").asks();
        assert_eq!((ask.question, ask.player_token.is_some()), (Question::Replay { run: "r".into() }, true));
    }
}

use super::*;

/// For each screen, its name and a client that shows it. Most in-game screens use the game in `snapshot`.
pub(super) fn every_screen(environment: &str, snapshot: &Value) -> Vec<(&'static str, Client)> {
    let title = || Client::at_title(environment);
    let playing = |snapshot| Client::playing(environment, snapshot);
    let (game, in_hall) = (|| playing(snapshot.clone()), || playing(hall()));
    let in_hall_with = |change: fn(&mut Value)| playing(changed_hall(change));
    let mut screens = vec![
        ("title", title()),
        after("name form", title(), |client| client.keys("p")),
        after("join form", title(), |client| client.keys("j").press(Key::Tab).keys("example.org:4747")),
        after("continue", game(), |client| client.keys("Qtc")),
        after("forget", game(), |client| client.keys("Qtc").press(Key::Delete)),
        ("joining", title().joining()),
        ("play", game()),
        after("chat", game(), |client| client.keys("tbehind you")),
        after("help", game(), |client| client.keys("?")),
        after("options", game(), |client| client.keys("O")),
        after("pack", game(), |client| client.keys("i")),
        after("item", game(), |client| client.keys("ia")),
        after("menu", game(), |client| client.press(Key::Esc)),
        after("invite", game(), |client| client.press(Key::Esc).keys("i")),
        after("quit", game(), |client| client.keys("Q")),
        after("reconnecting", game(), |client| {
            client.handle(Event::Disconnected("The connection was lost.".into()))
        }),
        after("victory", game(), |client| client.receive_diff(json!({"status": "victory"}))),
        after("game over", game(), |client| client.receive_diff(json!({"status": "defeat"}))),
        after("aiming", in_hall(), |client| client.keys("a")),
        after("look", in_hall(), |client| client.keys("x")),
        after("gear", in_hall(), |client| client.keys("ij")),
        after("weapon", in_hall(), |client| client.keys("ib")),
        after("travel", in_hall(), |client| client.keys("T")),
        after("phrases", in_hall(), |client| client.keys("S")),
        after("history", in_hall(), |client| client.keys("++M")),
        after("actions", in_hall(), |client| client.press(Key::Esc).keys("a")),
        after("patience", in_hall(), |client| client.press(Key::Esc).keys("p")),
        after("slots", in_hall(), |client| client.keys("ibs")),
        after("hover", in_hall(), |client| client.mouse(Gesture::Hover, 31, 8)),
        after("sheet", in_hall_with(ada_has_a_perk), |client| client.keys("c")),
        after("perks", in_hall_with(perks_on_offer), |client| client.keys("+")),
        ("hearth", playing(bo_ready_at_the_hearth())),
        ("lesson", playing(lesson::in_the_lesson())),
        after("diagonal", in_hall(), |client| client.keys("/")),
        ("boss", in_hall_with(boss_fight)),
        ("summary", in_hall_with(defeat)),
        ("tip", Client::with_tips(environment).joined(hall())),
        ("friend_arrows", playing(large_floor())),
        after("overview", playing(large_floor()), |client| client.keys("m")),
        after("forecast", playing(hall_with_traits()), |client| client.keys("x")),
        after("bestiary", playing(hall_with_traits()), |client| client.keys("X")),
        ("watching", Client::spectating(environment)),
    ];
    screens.extend(games_scores_replays::screens(environment));
    screens.extend(routes_and_forks::screens(environment));
    screens.extend(events_and_secrets::screens(environment));
    screens.extend(replays::screens(environment));
    screens.extend(subclasses_relics_and_rungs::screens(environment));
    screens.extend(player_record::screens(environment));
    screens
}

pub(super) fn after(name: &str, mut client: Client, steps: fn(&mut Client) -> &mut Client) -> (&str, Client) {
    steps(&mut client);
    (name, client)
}

fn ada_has_a_perk(hall: &mut Value) {
    hall["party"]["sheets"][0]["perks"] = json!(["keen"]);
}

fn perks_on_offer(hall: &mut Value) {
    hall["party"]["sheets"][0]["offer"] = json!(["keen", "tough"]);
}

fn bo_ready_at_the_hearth() -> Value {
    let mut hearth = hearth::full_hearth();
    hearth["party"]["call"] = json!({"by": BO, "accepted": [BO]});
    hearth
}

fn boss_fight(hall: &mut Value) {
    hall["legend"]["orc"]["monster"]["boss"] = true.into();
    hall["hazards"] = json!({"clouds": [[[8, 4], "gas"], [[9, 4], "gas"]],
        "marks": [{"by": ORC, "name": "chain sweep", "cells": [[4, 2], [5, 2], [6, 2], [6, 3]]}]});
}

fn defeat(hall: &mut Value) {
    (hall["status"], hall["party"]["seed"]) = ("defeat".into(), "acorn".into());
    let sheets = &mut hall["party"]["sheets"];
    sheets[0]["tally"] = json!({"kills": 12, "dealt": 140, "falls": 1, "felled_by": "troll"});
    sheets[1]["tally"] = json!({"kills": 3, "taken": 96, "lifts": 2, "felled_by": "fire"});
}

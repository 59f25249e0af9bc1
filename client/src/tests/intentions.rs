use protocol::{Intend, Pos};

use super::*;

const NO_COLOUR: &str = "NO_COLOR=1 LANG=C.UTF-8";

impl Client {
    fn intends(&mut self) -> Vec<Intend> {
        let intend = |message| if let ClientMessage::Intend(intend) = message { Some(intend) } else { None };
        self.sent().into_iter().filter_map(intend).collect()
    }

    fn bo_intends(&mut self, mut intention: Value) -> &mut Self {
        intention["hero"] = BO.into();
        self.receive(json!({"type": "intentions", "heroes": [intention]}))
    }
}

fn flare_at_orc() -> Value {
    json!({"kind": "ability", "ability": "flare", "at": [7, 2], "target": ORC})
}

#[test]
fn a_friends_aim_shows_without_colour_and_hides_no_mark_or_actor() {
    let mark = json!({"marks": [{"by": ORC, "name": "slam", "cells": [[8, 3]]}]});
    let mut client = Client::on_current_server(NO_COLOUR, changed_hall(|hall| hall["hazards"] = mark));
    insta::assert_snapshot!("friend_aiming", client.bo_intends(json!({"aim": flare_at_orc()})).screen());
    client.receive(json!({"type": "intentions"})).assert_hides("aims");
    client.assert_hides("*");
}

#[test]
fn a_friends_held_action_is_named_and_drawn() {
    let mut client = Client::on_current_server(TRUE_COLOUR, hall());
    client.bo_intends(json!({"held": {"kind": "shoot", "at": [7, 2], "target": ORC}}));
    client.assert_sidebar("next: attack orc");
    client.assert_shows("(o)");
    client.bo_intends(json!({"held": {"kind": "move", "dir": "e"}})).assert_sidebar("next: step east");
    client.assert_shows("@•");
}

#[test]
fn a_friends_path_shortens_as_they_walk() {
    let (mut client, mut bo) = (Client::on_current_server(TRUE_COLOUR, hall()), hero(BO, "Bo"));
    client.bo_intends(json!({"path": [[5, 3], [6, 3], [7, 3], [8, 3]]})).assert_shows("@••••·");
    client.assert_sidebar("heading east");
    bo["x"] = 6.into();
    client.receive_entities(json!([bo])).assert_shows("··@••·");
}

#[test]
fn a_spectator_sees_the_intention_of_the_hero_that_they_follow() {
    let intentions = json!({"type": "intentions", "heroes": [{"hero": ADA, "held": {"kind": "wait"}}]});
    Client::spectating(TRUE_COLOUR).receive(intentions.clone()).assert_sidebar("next: wait");
    Client::in_room().receive(intentions).assert_hides("next: wait");
}

#[test]
fn intentions_do_not_outlast_the_connection() {
    let mut client = Client::on_current_server(TRUE_COLOUR, hall());
    client.bo_intends(json!({"aim": flare_at_orc()})).handle(Event::Disconnected("lost".into()));
    client.assert_hides("aims");
}

#[test]
fn only_the_latest_aim_is_sent_and_closing_the_cursor_clears_it() {
    let mut client = Client::on_current_server(TRUE_COLOUR, hall());
    let sent = client.keys("ajkjkjk").run_for(1_000).intends();
    assert_eq!(json!(sent), json!([{"aim": flare_at_orc()}]));
    assert_eq!(client.press(Key::Esc).run_for(1_000).intends(), [Intend::default()]);
}

#[test]
fn a_double_tap_sends_only_the_act() {
    let mut client = Client::on_current_server(TRUE_COLOUR, hall());
    assert_eq!(client.keys("a").run_for(80).keys("a").run_for(1_000).intends(), []);
}

#[test]
fn a_path_is_sent_once_for_a_whole_walk() {
    let mut hall = long_hall();
    entities(&mut hall)
        .push(json!({"kind": "hero", "id": BO, "name": "Bo", "x": 1, "y": 1, "hp": 9, "seat": 1}));
    let mut client = Client::on_current_server(TRUE_COLOUR, hall);
    client.keys(">");
    for step in 1..25 {
        client.receive_entities(json!([ada_at(1 + step, step as u64)])).run_for(25);
    }
    let ends: Vec<_> = client.intends().iter().map(|intend| intend.path.last().copied()).collect();
    assert_eq!(ends, [Some(Pos::new(30, 2))]);
}

#[test]
fn nothing_is_sent_to_an_older_server_or_with_no_one_to_see_it() {
    assert_eq!(Client::in_hall(|_| {}).keys("a").run_for(1_000).sent(), []);
    let mut client = Client::on_current_server(TRUE_COLOUR, hall());
    assert_eq!(
        client.receive(json!({"type": "table", "companions": [BO]})).keys("a").run_for(1_000).sent(),
        []
    );
    client.receive(json!({"type": "table", "companions": [BO], "spectators": 1}));
    assert_eq!(client.run_for(1_000).intends().len(), 1);
}

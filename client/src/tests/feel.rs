//! Effects act out a round over the true picture, and then end.

use std::sync::LazyLock;

use ratatui::buffer::Cell;
use ratatui::style::Modifier;

use super::worlds::{ARCHER, hall};
use super::*;

const NO_COLOUR: &str = "NO_COLOR=1 LANG=C.UTF-8";

/// Where the hall's first cell is at 80x24.
static CORNER: LazyLock<(u16, u16)> = LazyLock::new(|| {
    let screen = Client::playing(NO_COLOUR, hall()).screen();
    screen.lines().zip(0..).find_map(|(line, y)| Some((line.find("#############")? as u16, y))).unwrap()
});

impl Client {
    fn without_colour() -> Self {
        Self::playing(NO_COLOUR, hall())
    }

    fn keeping_still() -> Self {
        let mut client = Self::at_title(NO_COLOUR);
        let mut settings = client.app.settings().clone();
        settings.reduced_motion = true;
        client.app = App::with_store(Box::new(Profile::default()), settings, "Ada").unwrap();
        client.app.join_directly(JoinTarget::remote("example.org".parse().unwrap(), "Ada", None, None));
        let welcome = json!({"type": "welcome", "protocol": 1, "game": "dungeon", "run": "r", "you": ADA, "token": "t"});
        client.handle(Event::Connected(None)).receive(welcome).receive(hall());
        client
    }

    fn witness(&mut self, events: Value) -> &mut Self {
        self.receive_diff(json!({"events": events}))
    }

    fn hall_cell(&self, x: u16, y: u16) -> Cell {
        let (left, top) = *CORNER;
        self.render(80, 24)[(left + x, top + y)].clone()
    }

    fn hall_row(&self, y: u16) -> String {
        let ((left, top), picture) = (*CORNER, self.render(80, 24));
        (0..13).map(|x| picture[(left + x, top + y)].symbol()).collect()
    }

    fn is_reversed(&self, x: u16, y: u16) -> bool {
        self.hall_cell(x, y).modifier.contains(Modifier::REVERSED)
    }

    /// What changes from frame to frame, until the client asks to be woken no more.
    fn film<T: PartialEq>(&mut self, shoot: impl Fn(&Self) -> T) -> Vec<T> {
        let (mut frames, start) = (vec![shoot(self)], self.now);
        while let Some(deadline) = self.app.deadline() {
            assert!(deadline > self.now && deadline < start + Duration::from_secs(2), "it never rests");
            self.now = deadline;
            frames.push(shoot(self.handle(Event::Tick)));
        }
        frames.dedup();
        frames
    }
}

fn attack(by: u32, target: u32, damage: u32) -> Value {
    json!({"kind": "attack", "by": by, "target": target, "damage": damage})
}

fn orc_dies() -> Value {
    json!({"events": [attack(ADA, ORC, 5), {"kind": "died", "target": ORC}], "gone": [ORC]})
}

fn bo_is_warded() -> Value {
    let mut bo = hero(BO, "Bo");
    bo["conditions"] = json!([{"look": "ward", "rounds": 3}]);
    json!({"entities": [bo], "legend": {"ward": {"name": "warded", "traits": {"flags": ["invulnerable"]}}}})
}

#[test]
fn a_shot_flies_from_cell_to_cell_and_a_swing_does_not() {
    let film = Client::without_colour().witness(json!([attack(ADA, ORC, 0)])).film(|it| it.hall_row(2));
    assert_eq!(film, ["#···@-·o····#", "#···@--o····#", "#···@··o····#"]);
    let mut stepped_back = hall()["entities"][2].clone();
    stepped_back["x"] = 6.into();
    let swing = json!({"events": [attack(ADA, ORC, 0)], "entities": [stepped_back]});
    assert_eq!(Client::playing(NO_COLOUR, room()).receive_diff(swing).app.deadline(), None);
}

#[test]
fn a_thrown_thing_flies_as_itself_and_then_bursts() {
    let throw = json!([{"kind": "threw", "by": BO, "look": "healing", "at": [9, 3]}]);
    let film = Client::without_colour().witness(throw).film(|it| it.hall_row(3));
    assert_eq!(film[..2], ["#···2!······#", "#···2-!·····#"]);
    assert!(film.contains(&"#···2···***·#".into()), "{film:#?}");
}

#[test]
fn a_wand_sends_a_bolt_to_its_first_victim() {
    let zap = json!([{"kind": "used", "by": ADA, "look": "wand"}, {"kind": "hurt", "target": ORC, "damage": 2, "cause": "wand"}]);
    assert_eq!(Client::without_colour().witness(zap).hall_row(2), "#···@*·o····#");
}

#[test]
fn a_hit_flashes_when_the_shot_arrives_and_shows_its_damage() {
    let mut client = Client::without_colour();
    assert_eq!(
        client.witness(json!([attack(ADA, ORC, 1)])).film(|it| it.is_reversed(7, 2)),
        [false, true, false]
    );
    client.witness(json!([attack(ADA, ORC, 1), attack(BO, ORC, 2)])).after(150);
    assert_eq!(client.hall_row(1), "#··^·+-3·_··#");
}

#[test]
fn without_colour_a_hero_who_is_in_reverse_flashes_dark() {
    let burn = json!([{"kind": "hurt", "target": ADA, "damage": 1, "cause": "fire"}]);
    assert_eq!(Client::without_colour().witness(burn).film(|it| it.is_reversed(4, 2)), [false, true]);
}

#[test]
fn a_death_plays_out_but_never_over_whoever_has_taken_the_cell() {
    let sign = |client: &Client| client.hall_cell(7, 2).symbol().to_owned();
    assert_eq!(Client::without_colour().receive_diff(orc_dies()).film(sign), ["o", "*", "†", "·"]);
    let (mut diff, mut bo) = (orc_dies(), hero(BO, "Bo"));
    (bo["x"], bo["y"]) = (7.into(), 2.into());
    diff["entities"] = json!([bo]);
    assert_eq!(Client::without_colour().receive_diff(diff).film(sign), ["2"]);
}

#[test]
fn no_effect_hides_a_marked_cell() {
    let mut diff = orc_dies();
    diff["hazards"] = json!({"marks": [{"by": ARCHER, "name": "volley", "cells": [[5, 2], [6, 2], [7, 2]]}]});
    assert_eq!(Client::without_colour().receive_diff(diff).film(|it| it.hall_row(2)), ["#···@XXX····#"]);
}

#[test]
fn only_a_heavy_blow_on_you_or_a_bosss_blow_shakes_the_map() {
    let shakes = |boss: bool, target, damage| {
        let mut client = Client::in_hall(|hall| hall["legend"]["orc"]["monster"]["boss"] = boss.into());
        let film = client.witness(json!([attack(ORC, target, damage)])).film(|it| it.hall_row(6));
        assert_eq!(film.last().unwrap(), "#############");
        film.len() > 1
    };
    assert!(shakes(false, ADA, 8) && shakes(true, BO, 1));
    assert!(!shakes(false, ADA, 7) && !shakes(false, BO, 8) && !shakes(true, ADA, 0));
}

#[test]
fn invulnerability_strobes_and_settles_into_a_steady_sign() {
    let mut client = Client::without_colour();
    let film = client.receive_diff(bo_is_warded()).film(|it| it.is_reversed(4, 3));
    assert_eq!(film, [true, false].repeat(4));
    assert_eq!(client.hall_row(3), "#··(2)······#");
    assert_eq!(client.receive_diff(json!({"entities": [hero(BO, "Bo")]})).hall_row(3), "#···2·······#");
}

#[test]
fn with_reduced_motion_one_still_picture_tells_it_all() {
    let rows = |client: &Client| [2, 3, 6].map(|y| client.hall_row(y)).join(" ");
    let film = |diff| Client::keeping_still().receive_diff(diff).film(rows);
    assert_eq!(
        film(orc_dies()),
        ["#···@--†····# #···2·······# #############", "#···@·······# #···2·······# #############"]
    );
    assert_eq!(
        film(json!({"events": [{"kind": "hurt", "target": ADA, "damage": 9, "cause": "fire"}]})),
        ["#-9!@··o····# #···2·······# #############", "#···@··o····# #···2·······# #############"]
    );
    assert_eq!(Client::keeping_still().receive_diff(bo_is_warded()).film(|it| it.hall_cell(4, 3)).len(), 1);
}

#[test]
fn a_key_is_sent_at_once_while_effects_play() {
    let mut client = Client::without_colour();
    assert_eq!(client.receive_diff(orc_dies()).keys(".").acts(), [Action::Wait]);
}

#[test]
fn absurd_events_are_survived_and_end_too() {
    let far = json!([[-32768, 32767], [32767, -32768], [5, 2]]);
    let events = json!([
        attack(ORC, ADA, u32::MAX), attack(ORC, ADA, u32::MAX), attack(99, 98, 1), attack(ADA, ADA, 1),
        {"kind": "cast", "by": ORC, "name": "", "cells": far}, {"kind": "cast", "by": 99, "name": "", "cells": []},
        {"kind": "threw", "by": ADA, "look": "healing", "at": far[0]}, {"kind": "died", "target": 99},
    ]);
    let film = Client::without_colour().witness(events).film(|it| it.hall_row(2));
    assert_eq!(film.last().unwrap(), "#···@··o····#");
}

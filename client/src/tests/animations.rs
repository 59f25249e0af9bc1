use std::sync::LazyLock;

use ratatui::buffer::Cell;
use ratatui::style::Modifier;

use super::*;

const NO_COLOUR: &str = "NO_COLOR=1 LANG=C.UTF-8";

/// Where the top left cell of the `hall` fixture's map is drawn on an 80x24 screen.
static MAP_CORNER: LazyLock<(u16, u16)> = LazyLock::new(|| {
    let screen = Client::playing(NO_COLOUR, hall()).screen();
    screen.lines().zip(0..).find_map(|(line, y)| Some((line.find("#############")? as u16, y))).unwrap()
});

impl Client {
    fn without_colour() -> Self {
        Self::playing(NO_COLOUR, hall())
    }

    fn with_reduced_motion() -> Self {
        Self::with_settings(NO_COLOUR, |settings| settings.reduced_motion = true).joined(hall())
    }

    fn hall_cell(&self, x: u16, y: u16) -> Cell {
        let (left, top) = *MAP_CORNER;
        self.render(80, 24)[(left + x, top + y)].clone()
    }

    fn hall_row(&self, y: u16) -> String {
        let ((left, top), buffer) = (*MAP_CORNER, self.render(80, 24));
        (0..13).map(|x| buffer[(left + x, top + y)].symbol()).collect()
    }

    fn is_reversed(&self, x: u16, y: u16) -> bool {
        self.hall_cell(x, y).modifier.contains(Modifier::REVERSED)
    }

    /// Runs the clock until all animation ends. Returns each different result of `capture` along the way.
    fn distinct_frames<T: PartialEq>(&mut self, capture: impl Fn(&Self) -> T) -> Vec<T> {
        let (mut frames, start) = (vec![capture(self)], self.now);
        while let Some(deadline) = self.app.deadline() {
            assert!(deadline > self.now && deadline < start + Duration::from_secs(2), "it never rests");
            self.now = deadline;
            frames.push(capture(self.handle(Event::Tick)));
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
fn a_shot_flies_from_cell_to_cell_and_a_melee_blow_does_not() {
    let frames = Client::without_colour()
        .receive_events(json!([attack(ADA, ORC, 0)]))
        .distinct_frames(|it| it.hall_row(2));
    assert_eq!(frames, ["#···@-·o····#", "#···@--o····#", "#···@··o····#"]);
    let mut stepped_back = hall()["entities"][2].clone();
    stepped_back["x"] = 6.into();
    let swing = json!({"events": [attack(ADA, ORC, 0)], "entities": [stepped_back]});
    assert_eq!(Client::playing(NO_COLOUR, room()).receive_diff(swing).app.deadline(), None);
}

#[test]
fn a_thrown_thing_flies_as_itself_and_then_bursts() {
    let throw = json!([{"kind": "threw", "by": BO, "look": "healing", "at": [9, 3]}]);
    let frames = Client::without_colour().receive_events(throw).distinct_frames(|it| it.hall_row(3));
    assert_eq!(frames[..2], ["#···2!······#", "#···2-!·····#"]);
    assert!(frames.contains(&"#···2···***·#".into()), "{frames:#?}");
}

#[test]
fn a_wand_sends_a_bolt_to_its_first_victim() {
    let zap = json!([{"kind": "used", "by": ADA, "look": "wand"}, {"kind": "hurt", "target": ORC, "damage": 2, "cause": "wand"}]);
    assert_eq!(Client::without_colour().receive_events(zap).hall_row(2), "#···@*·o····#");
}

#[test]
fn a_hit_flashes_when_the_shot_arrives_and_shows_its_damage() {
    let mut client = Client::without_colour();
    assert_eq!(
        client.receive_events(json!([attack(ADA, ORC, 1)])).distinct_frames(|it| it.is_reversed(7, 2)),
        [false, true, false]
    );
    client.receive_events(json!([attack(ADA, ORC, 1), attack(BO, ORC, 2)])).after(150);
    assert_eq!(client.hall_row(1), "#··^·+-3·_··#");
}

#[test]
fn without_colour_a_hero_who_is_in_reverse_flashes_dark() {
    let burn = json!([{"kind": "hurt", "target": ADA, "damage": 1, "cause": "fire"}]);
    assert_eq!(
        Client::without_colour().receive_events(burn).distinct_frames(|it| it.is_reversed(4, 2)),
        [false, true]
    );
}

#[test]
fn a_death_is_not_animated_over_an_actor_who_has_taken_the_cell() {
    let glyph = |client: &Client| client.hall_cell(7, 2).symbol().to_owned();
    assert_eq!(
        Client::without_colour().receive_diff(orc_dies()).distinct_frames(glyph),
        ["o", "*", "†", "·"]
    );
    let (mut diff, mut bo) = (orc_dies(), hero(BO, "Bo"));
    (bo["x"], bo["y"]) = (7.into(), 2.into());
    diff["entities"] = json!([bo]);
    assert_eq!(Client::without_colour().receive_diff(diff).distinct_frames(glyph), ["2"]);
}

#[test]
fn no_animation_hides_a_marked_cell() {
    let mut diff = orc_dies();
    diff["hazards"] = json!({"marks": [{"by": ARCHER, "name": "volley", "cells": [[5, 2], [6, 2], [7, 2]]}]});
    assert_eq!(
        Client::without_colour().receive_diff(diff).distinct_frames(|it| it.hall_row(2)),
        ["#···@XXX····#"]
    );
}

#[test]
fn only_a_heavy_blow_on_you_or_a_bosss_blow_shakes_the_map() {
    let shakes = |boss: bool, target, damage| {
        let mut client = Client::in_hall(|hall| hall["legend"]["orc"]["monster"]["boss"] = boss.into());
        let frames =
            client.receive_events(json!([attack(ORC, target, damage)])).distinct_frames(|it| it.hall_row(6));
        assert_eq!(frames.last().unwrap(), "#############");
        frames.len() > 1
    };
    assert!(shakes(false, ADA, 8) && shakes(true, BO, 1));
    assert!(!shakes(false, ADA, 7) && !shakes(false, BO, 8) && !shakes(true, ADA, 0));
}

#[test]
fn invulnerability_blinks_and_then_stays_marked() {
    let mut client = Client::without_colour();
    let frames = client.receive_diff(bo_is_warded()).distinct_frames(|it| it.is_reversed(4, 3));
    assert_eq!(frames, [true, false].repeat(4));
    assert_eq!(client.hall_row(3), "#··(2)······#");
    assert_eq!(client.receive_entities(json!([hero(BO, "Bo")])).hall_row(3), "#···2·······#");
}

#[test]
fn with_reduced_motion_an_animation_is_one_still_frame() {
    let rows = |client: &Client| [2, 3, 6].map(|y| client.hall_row(y)).join(" ");
    let frames = |diff| Client::with_reduced_motion().receive_diff(diff).distinct_frames(rows);
    assert_eq!(
        frames(orc_dies()),
        ["#···@--†····# #···2·······# #############", "#···@·······# #···2·······# #############"]
    );
    assert_eq!(
        frames(json!({"events": [{"kind": "hurt", "target": ADA, "damage": 9, "cause": "fire"}]})),
        ["#-9!@··o····# #···2·······# #############", "#···@··o····# #···2·······# #############"]
    );
    assert_eq!(
        Client::with_reduced_motion()
            .receive_diff(bo_is_warded())
            .distinct_frames(|it| it.hall_cell(4, 3))
            .len(),
        1
    );
}

#[test]
fn a_key_is_sent_at_once_during_an_animation() {
    let mut client = Client::without_colour();
    assert_eq!(client.receive_diff(orc_dies()).keys(".").acts(), [Action::Wait]);
}

#[test]
fn absurd_events_cause_no_panic_or_endless_animation() {
    let far = json!([[-32768, 32767], [32767, -32768], [5, 2]]);
    let events = json!([
        attack(ORC, ADA, u32::MAX), attack(ORC, ADA, u32::MAX), attack(99, 98, 1), attack(ADA, ADA, 1),
        {"kind": "cast", "by": ORC, "name": "", "cells": far}, {"kind": "cast", "by": 99, "name": "", "cells": []},
        {"kind": "threw", "by": ADA, "look": "healing", "at": far[0]}, {"kind": "died", "target": 99},
    ]);
    let frames = Client::without_colour().receive_events(events).distinct_frames(|it| it.hall_row(2));
    assert_eq!(frames.last().unwrap(), "#···@··o····#");
}

#[test]
fn a_cast_flashes_its_cells_for_a_moment() {
    let mut client = Client::in_hall(|_| {});
    client.receive_events(json!([{"kind": "cast", "by": ADA, "name": "Flare", "cells": [[5, 2], [6, 2]]}]));
    client.assert_shows("@**o");
    client.after(300).assert_shows("@··o");
}

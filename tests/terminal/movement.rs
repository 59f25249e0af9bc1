//! Getting about through a slow line, and with nothing but a mouse.

use std::thread;
use std::time::Duration;

use super::*;
use crate::rig::flaky_proxy::{Line, Proxy};

const ROUND_TRIP: Duration = Duration::from_millis(200);
const KEY_REPEAT: Duration = Duration::from_millis(20);
const LEFT: u8 = 0;
const RIGHT: u8 = 2;
/// The orc comes into sight from ten cells off, after 17 steps.
const PASSAGE: &str = r#"
map = """
##################################
#1..........................o....#
##################################
"""
hero_hp = 500
[legend]
o = { monster = "orc", hp = 500 }
"#;
const FLOOR: &str = r#"
map = """
##############
#1.!..o...>..#
##############
"""
hero_hp = 500
[legend]
o = { monster = "orc", hp = 1, awake = true }
"!" = { item = "healing" }
"#;

/// The column and row at which the map shows a sign.
fn place_of(text: &str, sign: char) -> Option<(usize, usize)> {
    let map_rows = text.lines().enumerate().filter(|(_, line)| line.contains("#·") || line.contains("#@"));
    map_rows
        .into_iter()
        .find_map(|(y, line)| Some((line.split('│').next()?.chars().position(|it| it == sign)?, y)))
}

fn steps_from_the_start(text: &str) -> Option<usize> {
    Some(place_of(text, '@')?.0 - place_of(text, '#')?.0 - 1)
}

impl Pty {
    #[track_caller]
    fn clicks_on(&mut self, button: u8, sign: char, wall: usize) -> &mut Self {
        let text = self.until("the sign", |text| place_of(text, sign).is_some()).text();
        // A blow shakes the map sideways, and a click is taken to mean the map at rest.
        let (x, y) = place_of(&text, sign).unwrap();
        let x = x - place_of(&text, '#').unwrap().0 + wall;
        self.keys(&format!("\x1b[<{button};{0};{1}M\x1b[<{button};{0};{1}m", x + 1, y + 1))
    }
}

#[test]
fn a_step_is_on_the_screen_before_the_answer_and_a_poor_round_trip_is_shown() {
    let server = Served::start(Some(PASSAGE), &[]);
    let (proxy, ada) = (Proxy::start(&server.address, ROUND_TRIP), Person::new("Ada"));
    let mut ada = ada.joins(&proxy.address);
    ada.keys("l").sees(" ms");
    proxy.set(Line::OneWay);
    ada.keys("ll").until("both steps, with no answer", |text| steps_from_the_start(text) == Some(3));
}

#[test]
fn a_held_key_and_exploring_both_stop_at_the_first_monster_through_a_slow_line() {
    for key in ["l", "o"] {
        let server = Served::start(Some(PASSAGE), &[]);
        let (proxy, ada) = (Proxy::start(&server.address, ROUND_TRIP), Person::new("Ada"));
        let mut ada = ada.joins(&proxy.address);
        // Enough repeats to walk the whole passage twice.
        for _ in 0..80 {
            ada.keys(key);
            thread::sleep(KEY_REPEAT);
        }
        ada.sees("You see an orc").says("that is all");
        assert_eq!(steps_from_the_start(&ada.text()), Some(17), "{key}:\n{}", ada.text());
    }
}

#[test]
fn a_floor_is_played_with_the_mouse_alone() {
    let (server, ada) = (Served::start(Some(FLOOR), &[]), Person::new("Ada"));
    let mut ada = ada.joins(&server.address);
    let (wall, _) = place_of(&ada.text(), '#').unwrap();
    ada.clicks_on(LEFT, '!', wall).sees("You pick up a healing potion");
    while !ada.text().contains("The orc dies") {
        let before = ada.text();
        ada.clicks_on(LEFT, 'o', wall).until("a round", |text| text != before);
    }
    ada.clicks_on(LEFT, '>', wall).sees("takes the stairs");
    // The last step is drawn before it is answered. The ping's echo comes after that answer.
    ada.clicks_on(RIGHT, '@', wall).sees("Over here").clicks_on(LEFT, '@', wall).sees("Victory");
}

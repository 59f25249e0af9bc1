//! Moving under network lag, and with the mouse.

use std::thread;
use std::time::Duration;

use super::*;

const ROUND_TRIP: Duration = Duration::from_millis(200);
const KEY_REPEAT: Duration = Duration::from_millis(20);
const LEFT: u8 = 0;
const RIGHT: u8 = 2;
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

/// The screen column and row of a glyph on the map.
fn glyph_pos(text: &str, glyph: char) -> Option<(usize, usize)> {
    let map_rows = text.lines().enumerate().filter(|(_, line)| line.contains("#·") || line.contains("#@"));
    map_rows
        .into_iter()
        .find_map(|(y, line)| Some((line.split('│').next()?.chars().position(|it| it == glyph)?, y)))
}

fn steps_taken(text: &str) -> Option<usize> {
    Some(glyph_pos(text, '@')?.0 - glyph_pos(text, '#')?.0 - 1)
}

impl Pty {
    #[track_caller]
    fn click_glyph(&mut self, button: u8, glyph: char) -> &mut Self {
        let text = self.wait_until("the sign", |text| glyph_pos(text, glyph).is_some()).text();
        let (x, y) = glyph_pos(&text, glyph).unwrap();

        self.send(&format!("\x1b[<{button};{0};{1}M\x1b[<{button};{0};{1}m", x + 1, y + 1))
    }
}

#[test]
fn a_step_is_drawn_before_the_reply_and_high_latency_is_shown() {
    let server = Server::start(Some(PASSAGE), &[]);
    let (proxy, ada) = (Proxy::start(&server.address, ROUND_TRIP), Person::new("Ada"));
    let mut ada = ada.join(&proxy.address);
    ada.send("l").wait_for(" ms");
    proxy.set(ProxyMode::HoldReplies);
    ada.send("ll").wait_until("both steps, with no answer", |text| steps_taken(text) == Some(3));
}

#[test]
fn a_held_key_and_exploring_stop_at_the_first_monster_despite_lag() {
    for key in ["l", "o"] {
        let server = Server::start(Some(PASSAGE), &[]);
        let (proxy, ada) = (Proxy::start(&server.address, ROUND_TRIP), Person::new("Ada"));
        let mut ada = ada.join(&proxy.address);
        // Simulates a held key, with more than enough repeats to walk the whole corridor.
        for _ in 0..80 {
            ada.send(key);
            thread::sleep(KEY_REPEAT);
        }
        ada.wait_for("o orc").chat("that is all");
        assert_eq!(steps_taken(&ada.text()), Some(17), "{key}:\n{}", ada.text());
    }
}

#[test]
fn a_floor_is_played_with_the_mouse_alone() {
    // Otherwise the map shakes after a hit, and a glyph is not where a click on it must go.
    let (server, ada) = (Server::start(Some(FLOOR), &[]), Person::with_settings("reduced_motion = true"));
    let mut ada = ada.join(&server.address);

    ada.click_glyph(LEFT, '!').wait_for("You pick up a healing potion");
    while !ada.text().contains("You kill the orc") {
        let before = ada.text();
        ada.click_glyph(LEFT, 'o').wait_until("a round", |text| text != before);
    }
    ada.click_glyph(LEFT, '>').wait_for("takes the stairs");
    // Right-click to ping the map. Once "Over here" appears, the server has also confirmed Ada's last step.
    ada.click_glyph(RIGHT, '@').wait_for("Over here").click_glyph(LEFT, '@').wait_for("Victory");
}

//! Runs axe-core on each kind of screen.

use std::fs;

use super::*;

/// `.ci/install` puts it there.
const AXE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/lint/node_modules/axe-core/axe.min.js");
const SERIOUS_FAULTS: &str =
    "(await axe.run()).violations.filter((it) => ['serious', 'critical'].includes(it.impact))
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))";
/// Each screen's name, the keys that lead to it from the last, and words on it.
const TOUR: [(&str, &str, &str); 13] = [
    ("the lobby", "", "New game"),
    ("a form", "n", "Game name"),
    ("the hearth", "Ada\r", "I am ready"),
    ("a story", "N>", "Skip"),
    ("the map", "\x1b", "Tip:"),
    ("aiming", "s", "Confirm"),
    ("the pack", "\x1bi", "sword"),
    ("the chat", "\x1bt", "Send"),
    ("the route", "\x1bm", "Floor map"),
    ("the help", "\x1b?", "Signs"),
    ("the invitation", "\x1b\x1bi", "Send this link"),
    ("the options in the light theme", "\x1bOgg", "light"),
    ("the map in the light theme", "\x1b", "Explore"),
];

fn assert_tour_is_accessible(page: &mut impl Page) {
    let Ok(axe) = fs::read_to_string(AXE) else { return prerequisites::skip("axe-core") };
    page.wait_for("New game");
    page.evaluate(&format!("(() => {{ {axe}\n }})()"));
    for (screen, keys, words) in TOUR {
        keys.chars().for_each(|key| page.settle().send_keys(&key.to_string()));
        page.wait_for(words);
        assert_eq!(page.settle().ask(SERIOUS_FAULTS), json!([]), "on {screen}");
    }
    assert_eq!(page.errors(), [""; 0]);
}

#[test]
fn nothing_serious_is_found_on_a_desktop_in_chromium() {
    if Browser::is_installed() {
        let server = Server::start(None, &[]);
        assert_tour_is_accessible(&mut Browser::open(&format!("http://{}/", server.address)));
    }
}

#[test]
fn nothing_serious_is_found_on_a_desktop_in_firefox() {
    if Firefox::is_installed() {
        let server = Server::start(None, &[]);
        assert_tour_is_accessible(&mut Firefox::open(&format!("http://{}/", server.address)));
    }
}

#[test]
fn nothing_serious_is_found_on_a_phone() {
    let server = Server::start(None, &[]);
    if let Some(mut phone) = phone(UPRIGHT, &format!("http://{}/", server.address)) {
        assert_tour_is_accessible(&mut phone);
    }
}

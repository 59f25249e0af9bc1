//! The page by itself.

use std::net::TcpStream;

use protocol::{Action, Dir};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message};

use super::*;
use crate::rig::server::get;
use crate::rig::ws_client::Player;

const DUEL: &str = r#"
map = "\n#####\n#1o.#\n#####\n"
hero_hp = 500
legend.o = { monster = "orc", hp = 500, awake = true }
"#;

#[test]
fn the_page_and_its_files_come_from_the_binary_under_a_strict_policy() {
    let server = Served::start(None, &[]);
    for path in ["/", "/join/crypt/a1b2", "/page/main.js", "/join/crypt/page/style.css"] {
        let response = get(&server.address, path);
        assert!(response.starts_with("HTTP/1.1 200"), "{path}: {response}");
        assert!(
            response.contains("content-security-policy: default-src 'none'; script-src 'self';"),
            "{path}"
        );
        assert!(!response.contains("unsafe-") && !response.contains("https://"), "{path}");
    }
}

#[test]
fn a_reload_and_a_crash_of_the_server_both_come_back_as_the_same_hero() {
    if !Browser::is_installed() {
        return;
    }
    let mut server = Served::start(Some(LANES), &[]);
    let mut cy = found(Browser::open(&link(&server.address)), "Cy");
    cy.types("ltthere\r");
    cy.shows("Cy: there");
    cy.go_to("about:blank").go_to(&link(&server.address));
    sees_heroes_at(&mut cy, &[1]);
    server.kill();
    cy.shows("Reconnecting");
    server.restart();
    cy.comes_to("the game again", &|text| !text.contains("Reconnecting") && places(text) == [1]);
    cy.types("l");
    sees_heroes_at(&mut cy, &[2]);
}

#[test]
fn it_follows_the_window_and_takes_taps_and_text_in_any_script() {
    if !Browser::is_installed() {
        return;
    }
    let server = Served::start(Some(LANES), &[]);
    let mut cy = found(Browser::open(&link(&server.address)), "Cy");
    let rows = cy.last_screen().lines().count();
    cy.resize(844, 390)
        .comes_to("a lower screen", &|text| text.lines().count() < rows && text.contains(ON_THE_MAP));
    cy.tap("·#");
    sees_heroes_at(&mut cy, &[5]);
    cy.press("t").insert("火の用心 привет").press("Enter").shows("Cy: 火の用心 привет");
    assert_eq!(cy.faults, [""; 0]);
}

#[test]
fn a_blow_is_heard_until_the_sound_is_muted() {
    if !Browser::is_installed() {
        return;
    }
    let server = Served::start(Some(DUEL), &[]);
    let mut cy = found(
        Browser::open_with(&["--autoplay-policy=no-user-gesture-required"], &link(&server.address)),
        "Cy",
    );
    cy.evaluate(
        "{ window.tones = 0; const start = AudioScheduledSourceNode.prototype.start;
           AudioScheduledSourceNode.prototype.start = function (at) { tones++; start.call(this, at) } }",
    );
    let mut tones_after = |keys: [&str; 2], mark: &str| {
        cy.press(keys[0]).press(keys[1]).types(&format!("l6l6l6l6l6l6t{mark}\r"));
        cy.shows(&format!("Cy: {mark}"));
        cy.evaluate("tones").as_u64().unwrap()
    };
    let heard = tones_after(["l", "6"], "loud");
    assert!(heard > 0);
    assert_eq!(tones_after(["F8", "6"], "quiet"), heard);
}

#[test]
fn a_viewer_who_paints_nothing_is_sent_little_and_then_the_latest() {
    let server = Served::start(Some(LANES), &["--max-actions-per-second", "0"]);
    let mut ada = Player::join(&server.address, "Ada", "dungeon");
    let tcp = TcpStream::connect(&server.address).unwrap();
    let (mut page, _) = tungstenite::client(format!("ws://{}/screen", server.address), tcp).unwrap();
    let opening = json!({"link": link(&server.address), "secret": "s".repeat(32), "columns": 80, "rows": 24});
    let keys = ["C", "Enter"].map(|name| json!({"type": "key", "name": name, "seen": 0}));
    for message in [opening].into_iter().chain(keys) {
        page.send(Message::text(message.to_string())).unwrap();
    }
    ada.until(|ada| ada.view.heroes().count() == 2);
    // Each of these takes a commit, so together they outlast many frames.
    for dir in [Dir::E, Dir::W].into_iter().cycle().take(600) {
        ada.act(Action::step(dir));
    }
    for count in 1.. {
        let frame = std::iter::repeat_with(|| page.read().unwrap()).find_map(|message| {
            serde_json::from_str(message.to_text().ok()?).ok().filter(|it: &Value| it["type"] == "frame")
        });
        if frame.unwrap()["rev"] == ada.view.rev {
            return;
        }
        assert!(count < 20, "old pictures have piled up");
        page.send(Message::text(json!({"type": "painted", "count": count}).to_string())).unwrap();
    }
}

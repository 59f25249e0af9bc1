use std::net::TcpStream;

use protocol::{Action, Dir};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message};

use super::*;

const DUEL: &str = r#"
map = "\n#####\n#1o.#\n#####\n"
hero_hp = 500
legend.o = { monster = "orc", hp = 500, awake = true }
"#;

#[test]
fn the_page_and_its_files_come_from_the_binary_under_a_strict_policy() {
    let server = Server::start(None, &[]);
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
    let mut server = Server::start(Some(LANES), &[]);
    let mut cy = create_game(Browser::open(&link(&server.address)), "Cy");
    cy.send_keys("ltthere\r");
    cy.wait_for("Cy: there");
    cy.go_to("about:blank").go_to(&link(&server.address));
    wait_for_heroes_at(&mut cy, &[1]);
    server.kill();
    cy.wait_for("Reconnecting");
    server.restart();
    cy.wait_until("the game again", &|text| !text.contains("Reconnecting") && hero_columns(text) == [1]);
    cy.send_keys("l");
    wait_for_heroes_at(&mut cy, &[2]);
}

#[test]
fn the_page_handles_resizes_taps_and_non_latin_text() {
    if !Browser::is_installed() {
        return;
    }
    let server = Server::start(Some(LANES), &[]);
    let mut cy = create_game(Browser::open(&link(&server.address)), "Cy");
    let rows = cy.last_screen().lines().count();
    cy.resize(844, 390)
        .wait_until("a lower screen", &|text| text.lines().count() < rows && text.contains(ON_THE_MAP));
    cy.tap("·#");
    wait_for_heroes_at(&mut cy, &[5]);
    cy.press("t").insert_text("火の用心 привет").press("Enter").wait_for("Cy: 火の用心 привет");
    assert_eq!(cy.errors, [""; 0]);
}

#[test]
fn a_blow_is_heard_until_the_sound_is_muted() {
    if !Browser::is_installed() {
        return;
    }
    let server = Server::start(Some(DUEL), &[]);
    let mut cy = create_game(
        Browser::open_with(&["--autoplay-policy=no-user-gesture-required"], &link(&server.address)),
        "Cy",
    );
    cy.evaluate(
        "{ window.tones = 0; const start = AudioScheduledSourceNode.prototype.start;
           AudioScheduledSourceNode.prototype.start = function (at) { tones++; start.call(this, at) } }",
    );
    let mut tones_after = |keys: [&str; 2], mark: &str| {
        cy.press(keys[0]).press(keys[1]).send_keys(&format!("l6l6l6l6l6l6t{mark}\r"));
        cy.wait_for(&format!("Cy: {mark}"));
        cy.evaluate("tones").as_u64().unwrap()
    };
    let heard = tones_after(["l", "6"], "loud");
    assert!(heard > 0);
    assert_eq!(tones_after(["F8", "6"], "quiet"), heard);
}

#[test]
fn a_page_that_stops_painting_skips_to_the_latest_frame() {
    let server = Server::start(Some(LANES), &["--max-actions-per-second", "0"]);
    let mut ada = server.join("Ada", "dungeon");
    let tcp = TcpStream::connect(&server.address).unwrap();
    let (mut page, _) = tungstenite::client(format!("ws://{}/screen", server.address), tcp).unwrap();
    let opening = json!({"link": link(&server.address), "secret": "s".repeat(32), "columns": 80, "rows": 24});
    let keys = ["C", "Enter"].map(|name| json!({"type": "key", "name": name, "seen": 0}));
    for message in [opening].into_iter().chain(keys) {
        page.send(Message::text(message.to_string())).unwrap();
    }
    ada.wait_until(|ada| ada.view.heroes().count() == 2);
    // Take 600 steps while the web page reads nothing. Each step could queue one more frame for the page.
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
        assert!(count < 20, "old frames piled up");
        page.send(Message::text(json!({"type": "painted", "count": count}).to_string())).unwrap();
    }
}

use std::net::TcpStream;

use protocol::{Action, Dir, HeroState};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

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
fn a_blow_is_heard_until_the_sound_is_muted() {
    if !Browser::is_installed() {
        return;
    }
    let server = Server::start(Some(DUEL), &[]);
    let mut cy = create_game(
        Browser::open_with(&["--autoplay-policy=no-user-gesture-required"], &link(&server.address)),
        "Cy",
    );
    // Sounds are played from buffers, and music is not.
    cy.evaluate(
        "{ window.tones = 0; const start = AudioBufferSourceNode.prototype.start;
           AudioBufferSourceNode.prototype.start = function (at) { tones++; start.call(this, at) } }",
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

/// A page without a browser: it speaks the messages of `/screen` itself.
struct RawPage(WebSocket<TcpStream>);

impl RawPage {
    fn open(server: &Server, hello: Value) -> Self {
        let tcp = TcpStream::connect(&server.address).unwrap();
        let mut page = Self(tungstenite::client(format!("ws://{}/screen", server.address), tcp).unwrap().0);
        page.queue(hello);
        page
    }

    /// Joins `friend`'s game under the name "C".
    fn join(server: &Server, friend: &mut Player) -> Self {
        let hello = json!({"page_url": link(&server.address), "secret": "s".repeat(32), "prefs": {},
            "is_auto_reconnect": false, "is_reconnect": false, "is_touch": false});
        let mut page = Self::open(server, hello);
        ["C", "Enter"].into_iter().for_each(|name| page.queue_key(name, 0));
        page.0.flush().unwrap();
        friend.wait_until(|friend| friend.view.heroes().count() == 2);
        page
    }

    fn queue(&mut self, message: Value) {
        self.0.write(Message::text(message.to_string())).unwrap();
    }

    fn queue_key(&mut self, name: &str, seen: u64) {
        self.queue(
            json!({"type": "input", "number": 0, "seen": seen, "key": {"name": name, "is_held": false}}),
        );
    }

    /// Paints frames until one shows revision `rev`, and returns how many that took.
    fn paint_until(&mut self, rev: u64) -> u32 {
        let mut count = 0;
        loop {
            let message = self.0.read().unwrap().into_text().ok().and_then(|it| it.parse::<Value>().ok());
            let Some(frame) = message.filter(|it| it["type"] == "frame") else { continue };
            count += 1;
            if frame["rev"] == rev {
                return count;
            }
            self.queue(json!({"type": "painted", "count": count}));
            self.0.flush().unwrap();
        }
    }
}

#[test]
fn a_page_that_stops_painting_skips_to_the_latest_frame() {
    let server = Server::start(Some(LANES), &["--max-actions-per-second", "0"]);
    let mut ada = server.join("Ada", "dungeon");
    let mut page = RawPage::join(&server, &mut ada);
    // Take 600 steps while the web page reads nothing. Each step could queue one more frame for the page.
    for dir in [Dir::E, Dir::W].into_iter().cycle().take(600) {
        ada.act(Action::step(dir));
        // A suspended tab still sends pongs. Without them, a slow machine would time the page out.
        page.0.send(Message::Pong(Default::default())).unwrap();
    }
    assert!(page.paint_until(ada.view.rev) <= 20, "old frames piled up");
}

#[test]
fn a_page_that_closes_has_its_last_keys_played_and_its_hero_sent_away() {
    let server = Server::start(Some(LANES), &[]);
    let mut ada = server.join("Ada", "dungeon");
    let mut page = RawPage::join(&server, &mut ada);
    page.paint_until(ada.view.rev);
    // After an idle spell, the first key makes a frame due at once, with the other keys still queued.
    while !page.0.read().unwrap().is_ping() {}
    // Send the pong now, so that the keys and the Close go out in one write.
    page.0.flush().unwrap();
    (0..10).for_each(|_| page.queue_key(".", ada.view.rev));
    page.0.close(None).unwrap();
    ada.wait_until(|ada| !ada.table.offline.is_empty());
    let guest = ada.view.hero(ada.table.offline[0]).unwrap();
    assert_eq!((guest.last_seq, guest.state), (10, HeroState::Away));
}

#[test]
fn a_tab_that_was_opened_before_an_upgrade_is_told_to_reload() {
    let server = Server::start(Some(LANES), &[]);
    let hello = json!({"link": link(&server.address), "secret": "s".repeat(32), "columns": 80, "rows": 24});
    let mut page = RawPage::open(&server, hello);
    page.0.flush().unwrap();
    let answer: Value = page.0.read().unwrap().into_text().unwrap().parse().unwrap();
    assert_eq!((&answer["type"], &answer["retry"]), (&json!("end"), &json!(false)));
    assert!(answer["words"].as_str().unwrap().contains("Reload"));
}

#[test]
fn a_tap_on_a_row_that_has_changed_since_does_nothing() {
    let server = Server::start(Some(LANES), &[]);
    let mut ada = server.join("Ada", "dungeon");
    let mut page = RawPage::join(&server, &mut ada);
    page.paint_until(ada.view.rev);
    page.queue_key("S", ada.view.rev);
    for (row, label) in [(0, "Return to the game"), (1, "Help!")] {
        let point = json!({"gesture": "click", "target": {"row": row}, "label": label});
        page.queue(json!({"type": "input", "number": 0, "seen": ada.view.rev, "point": point}));
    }
    page.0.flush().unwrap();
    let said = std::iter::from_fn(|| ada.recv()).find_map(|message| match message {
        protocol::ServerMessage::Chat(chat) => Some(chat.text),
        _ => None,
    });
    assert_eq!(said.unwrap(), "Help!");
}

//! A newcomer's first game, from a link to the first boss, beside a friend in a terminal.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::*;

const PLAYER: &str = include_str!("player.js");
const TIME_LIMIT: Duration = Duration::from_secs(900);
const FINGER_ERROR: f64 = 12.0;
/// What the log must have said by the end.
const MILESTONES: [&str; 4] =
    ["Cy: good luck", "finished the step \"Combinations\"", "You vote for", "The stairs mend the party"];

type Pointer<P> = Box<dyn FnMut(&mut P, Point)>;

/// How Cy plays. `point` presses a place on the screen, or is `None` if only keys are used.
struct Hands<P> {
    point: Option<Pointer<P>>,
    type_text: fn(&mut P, &str),
    /// Called once, in the middle of a fight on a real floor.
    interrupt_fight: Box<dyn FnMut(&mut P)>,
}

impl<P: Page> Hands<P> {
    fn press(&mut self, page: &mut P, button: &str, key: &str) {
        let place = page.settle().button_point(button);
        match &mut self.point {
            Some(point) => point(page, place),
            None => _ = page.press(key),
        }
        page.settle();
    }
}

fn keys<P: Page>() -> Hands<P> {
    Hands { point: None, type_text: |page, text| page.send_keys(text), interrupt_fight: Box::new(|_| {}) }
}

fn mouse<P: Page>() -> Hands<P> {
    Hands { point: Some(Box::new(|page, point| _ = page.click_at(point))), ..keys() }
}

/// Each tap is as far off as it may be, in a new direction. In the fight, the phone is turned to `other_way`.
fn sloppy_fingers(other_way: (u32, u32)) -> Hands<Browser> {
    let mut angle = 0.0_f64;
    let tap = move |phone: &mut Browser, (x, y): Point| {
        angle += 2.4;
        phone.tap_at((x + FINGER_ERROR * angle.cos(), y + FINGER_ERROR * angle.sin()));
    };
    Hands {
        point: Some(Box::new(tap)),
        type_text: |phone, text| _ = phone.insert_text(text),
        interrupt_fight: Box::new(move |phone| _ = phone.become_phone(other_way).settle()),
    }
}

/// Ada follows Cy, fights beside them, lifts them, and goes wherever the party goes.
fn play_terminal(ada: &mut Pty, turn: usize) {
    let screen = ada.latest_text();
    let (top, has) = (screen.lines().next().unwrap_or_default(), |words| screen.contains(words));
    ada.send(match () {
        () if has("Esc skip") || has("Esc close") && !has("Go with the party") => "\x1b",
        () if has("I am ready to") || has("Go with the party") || top.contains("calls") => ">",
        () if has("I am not ready") || top.contains("Esc stops") && !top.contains("Following") => "",
        () if top.contains("is down") || has("g lift") => ["r", "\t", "."][turn % 3],
        () if top.contains("our move")
            || top.contains("Move")
            || has("to move")
            || top.contains("Look first")
            || top.contains("Stopped") && has("→you") =>
        {
            ["\t", "."][turn % 2]
        }
        () if top.contains("Following") || top.contains("Waiting") || top.contains("Going") => "",
        () => "e",
    });
}

fn play_first_game<P: Page>(open: impl FnOnce(&str) -> Option<P>, mut hands: Hands<P>) {
    let (server, home) = (Server::start(None, &[]), tempfile::tempdir().unwrap());
    let mut ada = Pty::run(home.path(), &["join", &server.address, "--name", "Ada", "--seed", "first"]);
    ada.wait_for("start the lesson");
    let Some(mut cy) = open(&link(&server.address)) else { return };
    cy.wait_for("Your name");
    (hands.type_text)(cy.settle(), "Cy");
    hands.press(&mut cy, "Go", "Enter");
    cy.wait_for("I am ready");
    hands.press(&mut cy, "Chat", "t");
    (hands.type_text)(&mut cy, "good luck");
    hands.press(&mut cy, "Send", "Enter");
    ada.wait_for("Cy: good luck");

    let (start, player) = (Instant::now(), PLAYER.replace("export ", ""));
    let (mut reached, mut scenes, mut stuck_for, mut was_interrupted) =
        (BTreeSet::new(), BTreeSet::new(), 0, false);
    for turn in 0.. {
        let ask = |cy: &mut P, call: &str| {
            cy.settle().ask(&format!("await (async () => {{ {player} return {call}; }})()"))
        };
        let (progress, text) = (ask(&mut cy, "progress()"), cy.text());
        reached.extend(MILESTONES.into_iter().filter(|words| text.contains(words)));
        assert!(
            start.elapsed() < TIME_LIMIT && stuck_for < 60,
            "Cy is stuck:\n{text}\nAda sees:\n{}",
            ada.text()
        );
        if progress["hasHurtBoss"] == true {
            break;
        }
        if progress["isFighting"] == true
            && text.contains("Floor ")
            && !std::mem::replace(&mut was_interrupted, true)
        {
            (hands.interrupt_fight)(&mut cy);
        }
        stuck_for = if scenes.insert(progress["scene"].to_string()) { 0 } else { stuck_for + 1 };
        let input = ask(&mut cy, &format!("nextInput({}, {stuck_for})", hands.point.is_none()));
        match (input["key"].as_str(), serde_json::from_value(input["point"].clone()), &mut hands.point) {
            (Some(key), ..) => _ = cy.press(key),
            (_, Ok(place), Some(point)) => point(&mut cy, place),
            _ => _ = cy.next_text(&text),
        }
        play_terminal(&mut ada, turn);
    }
    assert_eq!((reached, was_interrupted), (MILESTONES.into(), true));
    assert_eq!(cy.errors(), [""; 0]);
    println!("Cy reached the boss in {:?}", start.elapsed());
}

fn chromium(url: &str) -> Option<Browser> {
    Browser::is_installed().then(|| Browser::open(url))
}

fn firefox(url: &str) -> Option<Firefox> {
    Firefox::is_installed().then(|| Firefox::open(url))
}

#[test]
#[ignore = "takes minutes"]
fn by_touch_on_an_upright_phone() {
    play_first_game(|url| phone(UPRIGHT, url), sloppy_fingers(SIDEWAYS));
}

#[test]
#[ignore = "takes minutes"]
fn by_touch_on_a_sideways_phone() {
    play_first_game(|url| phone(SIDEWAYS, url), sloppy_fingers(UPRIGHT));
}

#[test]
#[ignore = "takes minutes"]
fn by_mouse_in_chromium() {
    play_first_game(chromium, mouse());
}

#[test]
#[ignore = "takes minutes"]
fn by_keys_in_chromium() {
    play_first_game(chromium, keys());
}

#[test]
#[ignore = "takes minutes"]
fn by_mouse_in_firefox() {
    play_first_game(firefox, mouse());
}

#[test]
#[ignore = "takes minutes"]
fn by_keys_in_firefox() {
    play_first_game(firefox, keys());
}

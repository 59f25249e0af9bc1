//! One game, with a player of each kind.

use std::thread;
use std::time::Duration;

use protocol::ClientMessage;

use super::*;
use crate::rig::flaky_proxy::Proxy;
use crate::rig::ws_client::Player;

const KEY_REPEAT: Duration = Duration::from_millis(20);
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

#[test]
fn a_terminal_ssh_and_a_browser_see_each_other_move_and_chat() {
    if !(Laptop::has_ssh() && Browser::is_installed()) {
        return;
    }
    let (server, laptops) = (Served::start(Some(LANES), &WITH_SSH), [Laptop::new(), Laptop::with_a_key()]);
    let mut ada = laptops[0].joins(&server.address, "Ada");
    let mut bo = enter(laptops[1].ssh(&server.ssh_address(), "dungeon", &[]), "Bo");
    let mut cy = enter(Browser::open(&link(&server.address)), "Cy");
    let mut party: [&mut dyn Window; 3] = [&mut ada, &mut bo, &mut cy];
    let mut wanted = [0; 3];
    for (mover, name) in ["Ada", "Bo", "Cy"].into_iter().enumerate() {
        party[mover].types("ltthis way\r");
        wanted[mover] = 1;
        for window in &mut party {
            sees_heroes_at(*window, &wanted);
            window.shows(&format!("{name}: this way"));
        }
    }
    assert_eq!(cy.faults, [""; 0]);
}

#[test]
fn markup_quotes_and_escape_codes_stay_text_for_all_three() {
    if !(Laptop::has_ssh() && Browser::is_installed()) {
        return;
    }
    let (server, laptops) = (Served::start(Some(LANES), &WITH_SSH), [Laptop::new(), Laptop::new()]);
    let mut ada = laptops[0].joins(&server.address, "Ada");
    let mut bo = enter(laptops[1].ssh(&server.ssh_address(), "dungeon", &[]), "Bo");
    let mut cy = enter(Browser::open(&link(&server.address)), "<i>'\"&lt;");
    let mut stranger = Player::join(&server.address, "<b>x", "dungeon");
    for text in ["<img src=x onerror=f()>", "'\"\\`${x}`", "a\x1b[2Jb\u{9b}2Jc\x07d"] {
        stranger.socket.send(&ClientMessage::Chat { text: text.into() });
    }
    stranger.say("done");
    for window in [&mut ada as &mut dyn Window, &mut bo, &mut cy] {
        let text = window.shows("<b>x: done");
        for kept in ["<i>'\"&lt;", "<img src=x onerror=f()>", "'\"\\`${x}`", "[2Jb", "2Jc", ON_THE_MAP] {
            assert!(text.contains(kept), "no {kept:?} on\n{text}");
        }
        assert!(!text.contains(['\x1b', '\u{9b}', '\x07']));
    }
    assert_eq!(cy.evaluate("document.querySelectorAll('img, b, i').length"), 0);
    assert_eq!(cy.faults, [""; 0]);
}

fn hold_a_key(window: &mut dyn Window) {
    window.types("l");
    // Enough repeats to walk the whole passage twice.
    for _ in 0..80 {
        window.repeats('l');
        thread::sleep(KEY_REPEAT);
    }
    window.types("tthat is all\r");
    let text = window.shows(": that is all");
    assert_eq!(places(&text), [17], "{text}");
}

#[test]
fn a_held_key_stops_at_the_first_monster_over_a_slow_ssh() {
    if Laptop::has_ssh() {
        let (server, laptop) = (Served::start(Some(PASSAGE), &WITH_SSH), Laptop::new());
        let proxy = Proxy::start(&server.ssh_address(), Duration::from_millis(200));
        hold_a_key(&mut found(laptop.ssh(&proxy.address, "dungeon", &[]), "Bo"));
    }
}

#[test]
fn a_held_key_stops_at_the_first_monster_in_a_browser_on_a_slow_line() {
    if Browser::is_installed() {
        let server = Served::start(Some(PASSAGE), &[]);
        let proxy = Proxy::start(&server.address, Duration::from_millis(200));
        hold_a_key(&mut found(Browser::open(&link(&proxy.address)), "Cy"));
    }
}

#[test]
fn a_spectator_of_each_kind_sees_the_game_and_is_heard() {
    if !(Laptop::has_ssh() && Browser::is_installed()) {
        return;
    }
    let (server, laptops) = (Served::start(Some(LANES), &WITH_SSH), [(); 3].map(|()| Laptop::new()));
    let mut ada = laptops[0].joins(&server.address, "Ada");
    let mut bo = Pty::run(laptops[1].0.path(), &["join", &server.address, "--name", "Bo", "--watch"]);
    let mut cy = laptops[2].ssh(&server.ssh_address(), "dungeon", &[]);
    let mut di = Browser::open(&link(&server.address));
    for (window, name) in [(&mut cy as &mut dyn Window, "Cy"), (&mut di, "Di")] {
        window.shows("Your name");
        window.types(&format!("{name}\t \r"));
    }
    for (steps, window) in (1..).zip([&mut bo as &mut dyn Window, &mut cy, &mut di]) {
        window.shows("next hero");
        window.types(&format!("tstep {steps}\r"));
        ada.sees(&format!("step {steps}")).keys("l");
        sees_heroes_at(window, &[steps]);
    }
}

use std::thread;
use std::time::Duration;

use protocol::ClientMessage;

use super::*;

const KEY_REPEAT: Duration = Duration::from_millis(20);

#[test]
fn a_terminal_ssh_and_a_browser_see_each_other_move_and_chat() {
    if !(UserHome::has_ssh() && Browser::is_installed()) {
        return;
    }
    let (server, homes) =
        (Server::start(Some(LANES), &WITH_SSH), [UserHome::new(), UserHome::with_ssh_key()]);
    let mut ada = homes[0].join(&server.address, "Ada");
    let mut bo = join_game(homes[1].ssh(&server.ssh_address(), "dungeon", &[]), "Bo");
    let mut cy = join_game(Browser::open(&link(&server.address)), "Cy");
    let mut party: [&mut dyn Frontend; 3] = [&mut ada, &mut bo, &mut cy];
    let mut expected = [0; 3];
    for (mover, name) in ["Ada", "Bo", "Cy"].into_iter().enumerate() {
        party[mover].send_keys("ltthis way\r");
        expected[mover] = 1;
        for frontend in &mut party {
            wait_for_heroes_at(*frontend, &expected);
            frontend.wait_for(&format!("{name}: this way"));
        }
    }
    assert_eq!(cy.errors, [""; 0]);
}

#[test]
fn markup_quotes_and_escape_codes_stay_text_for_all_three() {
    if !(UserHome::has_ssh() && Browser::is_installed()) {
        return;
    }
    let (server, homes) = (Server::start(Some(LANES), &WITH_SSH), [UserHome::new(), UserHome::new()]);
    let mut ada = homes[0].join(&server.address, "Ada");
    let mut bo = join_game(homes[1].ssh(&server.ssh_address(), "dungeon", &[]), "Bo");
    let mut cy = join_game(Browser::open(&link(&server.address)), "<i>'\"&lt;");
    let mut stranger = server.join("<b>x", "dungeon");
    for text in ["<img src=x onerror=f()>", "'\"\\`${x}`", "a\x1b[2Jb\u{9b}2Jc\x07d"] {
        stranger.socket.send(&ClientMessage::Chat { text: text.into() });
    }
    stranger.chat("done");
    for frontend in [&mut ada as &mut dyn Frontend, &mut bo, &mut cy] {
        let text = frontend.wait_for("<b>x: done");
        for kept in ["<i>'\"&lt;", "<img src=x onerror=f()>", "'\"\\`${x}`", "[2Jb", "2Jc", ON_THE_MAP] {
            assert!(text.contains(kept), "no {kept:?} on\n{text}");
        }
        assert!(!text.contains(['\x1b', '\u{9b}', '\x07']));
    }
    assert_eq!(cy.evaluate("document.querySelectorAll('img, b, i').length"), 0);
    assert_eq!(cy.errors, [""; 0]);
}

fn check_held_key_stops<F: Frontend>(frontend: &mut F, repeat_key: fn(&mut F)) {
    frontend.send_keys("l");
    // Simulates a held key, with more than enough repeats to walk the whole corridor.
    for _ in 0..80 {
        repeat_key(frontend);
        thread::sleep(KEY_REPEAT);
    }
    frontend.send_keys("tthat is all\r");
    let text = frontend.wait_for(": that is all");
    assert_eq!(hero_columns(&text), [17], "{text}");
}

#[test]
fn a_held_key_stops_at_the_first_monster_over_a_slow_ssh() {
    if UserHome::has_ssh() {
        let (server, home) = (Server::start(Some(PASSAGE), &WITH_SSH), UserHome::new());
        let proxy = Proxy::start(&server.ssh_address(), Duration::from_millis(200));
        check_held_key_stops(&mut create_game(home.ssh(&proxy.address, "dungeon", &[]), "Bo"), |pty| {
            pty.send_keys("l")
        });
    }
}

#[test]
fn a_held_key_stops_at_the_first_monster_in_a_lagging_browser() {
    if Browser::is_installed() {
        let server = Server::start(Some(PASSAGE), &[]);
        let proxy = Proxy::start(&server.address, Duration::from_millis(200));
        check_held_key_stops(&mut create_game(Browser::open(&link(&proxy.address)), "Cy"), |browser| {
            browser.repeat('l')
        });
    }
}

#[test]
fn a_spectator_on_any_client_can_watch_and_chat() {
    if !(UserHome::has_ssh() && Browser::is_installed()) {
        return;
    }
    let (server, homes) = (Server::start(Some(LANES), &WITH_SSH), [(); 3].map(|()| UserHome::new()));
    let mut ada = homes[0].join(&server.address, "Ada");
    let mut bo = Pty::run(homes[1].0.path(), &["join", &server.address, "--name", "Bo", "--watch"]);
    let mut cy = homes[2].ssh(&server.ssh_address(), "dungeon", &[]);
    let mut di = Browser::open(&link(&server.address));
    for (frontend, name) in [(&mut cy as &mut dyn Frontend, "Cy"), (&mut di, "Di")] {
        frontend.wait_for("Your name");
        frontend.send_keys(&format!("{name}\t \r"));
    }
    for (steps, frontend) in (1..).zip([&mut bo as &mut dyn Frontend, &mut cy, &mut di]) {
        frontend.wait_for("next hero");
        frontend.send_keys(&format!("tstep {steps}\r"));
        ada.wait_for(&format!("step {steps}")).send("l");
        wait_for_heroes_at(frontend, &[steps]);
    }
}

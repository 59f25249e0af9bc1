//! However the client ends, the terminal is as it was found and the run is saved.

use std::time::Duration;

use rustix::process::Signal;

use super::*;

#[test]
fn quitting_restores_the_terminal() {
    let ada = Person::new("Ada");
    let mut pty = ada.starts_a_game(PLAY_ALONE);
    assert!(!pty.is_as_found() && pty.reports_mouse());
    assert!(pty.quits().is_as_found());
}

#[test]
fn a_signal_to_end_restores_the_terminal_and_saves_the_run() {
    for signal in [Signal::TERM, Signal::INT] {
        let ada = Person::new("Ada");
        let mut pty = ada.starts_a_game(PLAY_ALONE);
        assert!(pty.keys("P").sees("Paused by Ada").signal(signal).ends().success());
        assert!(pty.sees("Your run is saved").is_as_found());
        ada.continues().sees("Paused by Ada");
    }
}

#[test]
fn ctrl_z_gives_the_terminal_back_until_fg() {
    let ada = Person::new("Ada");
    let mut pty = Pty::run_script(ada.home.path(), r#""$0"; echo at the prompt; read line; fg"#);
    assert!(pty.sees("Play alone").keys("\x1a").sees("at the prompt").is_as_found());
    pty.keys("\r").sees("Play alone").keys("j").sees("Address");
    assert!(!pty.is_as_found() && pty.reports_mouse());
    assert!(pty.keys("\x03").ends().success() && pty.is_as_found());
}

#[test]
fn a_closed_window_ends_the_client_within_two_seconds_with_the_run_saved() {
    let ada = Person::new("Ada");
    let mut pty = ada.starts_a_game(PLAY_ALONE);
    pty.keys("P").sees("Paused by Ada");
    let lingered = pty.close_window();
    assert!(lingered < Duration::from_secs(2), "{lingered:?}");
    ada.continues().sees("Paused by Ada");
}

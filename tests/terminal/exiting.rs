//! However the client exits, it restores the terminal and saves the run.

use std::time::Duration;

use rustix::process::Signal;

use super::*;

#[test]
fn quitting_restores_the_terminal() {
    let ada = Person::new("Ada");
    let mut pty = ada.start_game(PLAY_ALONE);
    assert!(!pty.is_restored() && pty.reports_mouse());
    assert!(pty.quit().is_restored());
}

#[test]
fn a_signal_to_end_restores_the_terminal_and_saves_the_run() {
    for signal in [Signal::TERM, Signal::INT, Signal::QUIT, Signal::USR1, Signal::ALARM] {
        let ada = Person::new("Ada");
        let mut pty = ada.start_game(PLAY_ALONE);
        assert!(pty.send("P").wait_for("Paused by Ada").signal(signal).wait_for_exit().success());
        assert!(pty.wait_for("Your run is saved").is_restored());
        ada.continue_run().wait_for("Paused by Ada");
    }
}

#[test]
fn ctrl_z_gives_the_terminal_back_until_fg() {
    let ada = Person::new("Ada");
    let mut pty = Pty::run_script(ada.home.path(), r#""$0"; echo at the prompt; read line; fg"#);
    assert!(pty.wait_for("Play alone").send("\x1a").wait_for("at the prompt").is_restored());
    pty.send("\r").wait_for("Play alone").send("j").wait_for("Address");
    assert!(!pty.is_restored() && pty.reports_mouse());
    assert!(pty.send("\x03").wait_for_exit().success() && pty.is_restored());
}

#[test]
fn a_closed_window_ends_the_client_within_two_seconds_with_the_run_saved() {
    let ada = Person::new("Ada");
    let mut pty = ada.start_game(PLAY_ALONE);
    pty.send("P").wait_for("Paused by Ada");
    let exit_delay = pty.close_window();
    assert!(exit_delay < Duration::from_secs(2), "{exit_delay:?}");
    ada.continue_run().wait_for("Paused by Ada");
}

#[test]
fn a_signal_ends_a_client_whose_terminal_has_stopped_reading() {
    let (server, ada) = (Server::start(Some(EMPTY_ROOM), &[]), Person::new("Ada"));
    let (mut pty, mut bo) = (ada.join(&server.address), server.join("Bo", "dungeon"));
    pty.stop_reading().send("l");
    // Once the step has reached the server, the client has a frame that it cannot write.
    bo.wait_until(|bo| bo.view.heroes().any(|hero| hero.x == 2));
    assert!(pty.signal(Signal::TERM).wait_for_exit().success() && pty.is_restored());
}
